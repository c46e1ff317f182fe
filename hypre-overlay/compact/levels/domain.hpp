// SPDX-License-Identifier: Apache-2.0 OR MIT
// A level's extent, its periods and its ghosts, whoever holds the cells. Indices start at 0.
#pragma once

#include "ep/grid/box_tree.hpp"

namespace hypre_ep::compact {

// Whether each axis is coarsened, as the number of bits by which an index is shifted.
struct Coarsening {
    int shift[3]{};

    bool is_none() const { return shift[0] + shift[1] + shift[2] == 0; }
    bool operator==(const Coarsening &other) const {
        return std::equal(shift, shift + 3, other.shift);
    }

    // The aggregates that hold any of `cells`.
    Region parents(Region cells) const {
        for (int axis = 0; axis < 3; ++axis) {
            cells.lo[axis] >>= shift[axis];
            cells.hi[axis] >>= shift[axis];
        }
        return cells;
    }

    // All cells that the aggregates could hold.
    constexpr Region children(Region cells) const {
        for (int axis = 0; axis < 3; ++axis) {
            cells.lo[axis] *= 1 << shift[axis];
            cells.hi[axis] = (cells.hi[axis] + 1) * (1 << shift[axis]) - 1;
        }
        return cells;
    }

    // The aggregates whose first cell is among `cells`.
    Region begun_in(Region cells) const {
        for (int axis = 0; axis < 3; ++axis) {
            cells.lo[axis] += (1 << shift[axis]) - 1;
        }
        return parents(cells);
    }
};

// Collective. `shares` are this rank's sums of face / diagonal along each axis.
Coarsening choose_axes(const double (&shares)[3], Comm comm);

// Takes `cut` out of each of `regions`.
void subtract(Array<Region> &regions, const Region &cut);

// What a level has in common with the next.
struct Domain {
    Comm comm{};
    Int self = 0;
    bool is_on_device = false;
    Region bounds{};
    bool periodic[3]{}; // the period is then the size of `bounds`, and at least 2
    // Of the last cell along each axis, over the others'. Coarsening an odd size makes it narrower.
    float last_width[3]{1, 1, 1};

    // Calls `visit(shift)` for each periodic image of `source` that meets `target`.
    template <class Visit>
    void for_each_image(const Region &source, const Region &target, const Visit &visit) const {
        Int first[3];
        for (int axis = 0; axis < 3; ++axis) {
            const Int gap = target.lo[axis] - source.hi[axis];
            const Int period = bounds.size(axis);
            first[axis] = periodic[axis] ? (gap + (gap > 0 ? period - 1 : 0)) / period * period : 0;
            if (first[axis] < gap || source.lo[axis] + first[axis] > target.hi[axis]) {
                return;
            }
        }
        const auto each = [&](int axis, const auto &body) {
            Int shift = first[axis];
            do {
                body(shift);
                shift += bounds.size(axis);
            } while (periodic[axis] && source.lo[axis] + shift <= target.hi[axis]);
        };
        each(2, [&](Int k) {
            each(1, [&](Int j) {
                each(0, [&](Int i) {
                    const Int shift[3] = {i, j, k};
                    visit(shift);
                });
            });
        });
    }

    // The ascending numbers of the boxes that meet `region`, or whose periodic images do.
    void find_near(const BoxTree &tree, const Region &region, Array<Int> &numbers) const {
        numbers.resize(0);
        if (!region.empty() && !tree.hull().empty()) {
            for_each_image(tree.hull(), region, [&](const Int(&shift)[3]) {
                tree.find_all(region.moved(shift, -1), numbers);
            });
        }
    }

    // Colours do not alternate across it.
    bool has_odd_period() const;
    // With deep ghosts, a pass needs one exchange and computes its neighbours' cells again.
    // Without, the nearest are exchanged after every half sweep.
    Region cells_of_a_pass(const Region &cells) const {
        return has_deep_ghosts ? with_ghosts(cells) : cells;
    }
    // The set-up needs two layers, for the blocks at a box's sides.
    Region with_ghosts(const Region &cells) const;
    Region grown(const Region &cells, Int by) const;

    bool has_deep_ghosts = true;
};

// A pass has this many stages that read neighbours.
constexpr Int ghost_depth = 6;
// The first reads none. The others read the nearest, and the last one also those two below.
constexpr int stages = ghost_depth + 1;

} // namespace hypre_ep::compact
