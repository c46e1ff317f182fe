// SPDX-License-Identifier: Apache-2.0 OR MIT
// Who owns the cells around a box.
#pragma once

#include "miniapp/geometry/box_tree.hpp"
#include "miniapp/layout/assignment.hpp"

namespace miniapp {

class Owners {
public:
    Owners(const Grid &grid, const std::vector<PatchSet> &shares)
        : bounds_(grid.bounds()), periodic_(grid.periodic), ghost_layers_(grid.ghost_layers) {
        std::vector<Box> boxes;
        for (size_t owner = 0; owner < shares.size(); ++owner) {
            for (const PatchRange &range : shares[owner]) {
                boxes.push_back(cells_of(grid, range));
                ownerships_.push_back({static_cast<int>(owner), range.block});
            }
        }
        tree_ = BoxTree(boxes);
    }

    struct Ownership {
        int owner;
        int block;
    };

    // Calls `visit(ownership, cells, shift)` for each range that reaches into `box` or the layers
    // around it. `cells` is that part, which lies beside `box` once moved by whole periods,
    // `shift`.
    template <class Visit>
    void for_each_around(const Box &box, const Visit &visit) const {
        const Box region = box.grown(ghost_layers_);
        Box periods;
        for (int axis = 0; axis < 3; ++axis) {
            periods.lower[axis] =
                periodic_[axis] && region.lower[axis] < bounds_.lower[axis] ? -1 : 0;
            periods.upper[axis] =
                periodic_[axis] && region.upper[axis] > bounds_.upper[axis] ? 1 : 0;
        }
        periods.for_each([&](const Index &period) {
            const Index shift{period[0] * bounds_.size(0), period[1] * bounds_.size(1),
                              period[2] * bounds_.size(2)};
            const Box image = region.shifted({-shift[0], -shift[1], -shift[2]});
            tree_.for_each_intersecting(image, [&](size_t number, const Box &range) {
                visit(ownerships_[number], range.intersection(image), shift);
            });
        });
    }

private:
    Box bounds_;
    std::array<bool, 3> periodic_;
    int ghost_layers_;
    std::vector<Ownership> ownerships_;
    BoxTree tree_;
};

} // namespace miniapp
