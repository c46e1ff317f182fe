// SPDX-License-Identifier: Apache-2.0 OR MIT
// Who owns the cells around a box.
#pragma once

#include "miniapp/assignment.hpp"
#include "miniapp/box_tree.hpp"

namespace miniapp {

class Owners {
public:
    Owners(const Grid &grid, const std::vector<Share> &shares)
        : bounds_(grid.bounds()), periodic_(grid.periodic) {
        std::vector<Box> boxes;
        for (size_t owner = 0; owner < shares.size(); ++owner) {
            for (const Chunk &chunk : shares[owner]) {
                boxes.push_back(cells_of(grid, chunk));
                holdings_.push_back({static_cast<int>(owner), chunk.block});
            }
        }
        tree_ = BoxTree(boxes);
    }

    struct Holding {
        int owner;
        int block;
    };

    // Calls `visit(holding, cells, shift)` for each chunk that reaches into `box` or the layer
    // around it. `cells` is that part, which lies beside `box` once moved by whole periods,
    // `shift`.
    template <class Visit>
    void for_each_around(const Box &box, const Visit &visit) const {
        const Box region = box.grown();
        Box laps;
        for (int axis = 0; axis < 3; ++axis) {
            laps.lower[axis] = periodic_[axis] && region.lower[axis] < bounds_.lower[axis] ? -1 : 0;
            laps.upper[axis] = periodic_[axis] && region.upper[axis] > bounds_.upper[axis] ? 1 : 0;
        }
        laps.for_each([&](const Index &lap) {
            const Index shift{lap[0] * bounds_.size(0), lap[1] * bounds_.size(1),
                              lap[2] * bounds_.size(2)};
            const Box image = region.shifted({-shift[0], -shift[1], -shift[2]});
            tree_.for_each_meeting(image, [&](size_t number, const Box &chunk) {
                visit(holdings_[number], chunk.meet(image), shift);
            });
        });
    }

private:
    Box bounds_;
    std::array<bool, 3> periodic_;
    std::vector<Holding> holdings_;
    BoxTree tree_;
};

} // namespace miniapp
