// SPDX-License-Identifier: Apache-2.0 OR MIT
// Cuts a region into blocks for some of the ranks, by a rule that each can follow alone. Rows are
// kept long, and cuts lie at even distances from the region's start.
#pragma once

#include "ep/grid/region.hpp"

namespace hypre_ep {

struct Bisection {
    // Calls `visit(rank, block)` for those that meet `region`.
    template <class Visit>
    void for_each_block(const Region &region, const Visit &visit) const {
        if (!region.empty()) {
            descend([&](const Part &part) { return part.cells.meets(region); }, visit);
        }
    }

    // The same for one rank's, if it has one.
    template <class Visit>
    void for_block_of(Int rank, const Visit &visit) const {
        descend(
            [&](const Part &part) {
                return rank_of(part.first) <= rank && rank <= rank_of(part.first + part.count - 1);
            },
            [&](Int owner, const Region &block) { return owner == rank ? visit(block) : void(); });
    }

    Region bounds;
    long long count; // of the blocks, unless the region is too small; at most the ranks
    Int ranks;

private:
    struct Part {
        Region cells;
        long long first;
        long long count;
    };

    // In the middle of its share of the ranks, so that fewer blocks go to other ranks than more do.
    Int rank_of(long long block) const {
        return static_cast<Int>((2 * block + 1) * ranks / (2 * count));
    }

    template <class IsWanted, class Visit>
    void descend(const IsWanted &is_wanted, const Visit &visit) const {
        descend({bounds, 0, count}, is_wanted, visit);
    }

    template <class IsWanted, class Visit>
    void descend(const Part &part, const IsWanted &is_wanted, const Visit &visit) const {
        if (!is_wanted(part)) {
            return;
        }
        const Region &cells = part.cells;
        int axis = cells.size(1) > cells.size(2) ? 1 : 2;
        axis = cells.size(0) > 2LL * cells.size(axis) ? 0 : axis;
        const long long lower = part.count / 2;
        const auto size = static_cast<Int>(cells.size(axis) * lower / part.count / 2 * 2);
        if (size == 0) {
            visit(rank_of(part.first), cells);
            return;
        }
        const Int middle = cells.lo[axis] + size;
        descend({cells.with(axis, cells.lo[axis], middle - 1), part.first, lower}, is_wanted,
                visit);
        descend({cells.with(axis, middle, cells.hi[axis]), part.first + lower, part.count - lower},
                is_wanted, visit);
    }
};

} // namespace hypre_ep
