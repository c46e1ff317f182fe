// SPDX-License-Identifier: Apache-2.0 OR MIT
// The order in which a pass takes a box's rows. Each stage trails the one before by a plane and a
// row, so all work in place, nothing is computed twice, and the rows stay in the cache.
#pragma once

#include "ep/compact/levels/storage.hpp"
#include "ep/loops/parallel_for.hpp"

namespace hypre_ep::compact {

// Fewer cells than this fit the cache, so each stage can take them all at once.
constexpr ptrdiff_t small_box_cells = 16384;

template <int Stages>
struct StageRows {
    Region of[Stages];
};

template <int Stages, class Stage>
void run_wavefront(const StageRows<Stages> &rows, const Stage &stage) {
    // The rows of a flat box need only the second-level cache. Planes stream as quickly from the
    // third, and strips would only shorten their runs.
    const ptrdiff_t cached_cells = rows.of[0].size(2) == 1 ? 16384 : 131072;
    Region all = rows.of[0];
    for (const Region &region : rows.of) {
        all = all.hull(region);
    }
    const ptrdiff_t row_cells = ptrdiff_t{all.size(0)} * std::min<Int>(all.size(2), Stages + 1);
    const auto most = static_cast<Int>(std::max<ptrdiff_t>(cached_cells / row_cells, 8));
    const Int height = all.size(1) + Stages - 1;
    const Int strips = (height + most - 1) / most;
    const Int strip = (height + strips - 1) / strips;
    for (Int j = all.lo[1]; j < all.lo[1] + height; j += strip) {
        for (Int k = all.lo[2]; k < all.hi[2] + Stages; ++k) {
            for (int s = 0; s < Stages; ++s) {
                const Region part =
                    all.with(1, j - s, j - s + strip - 1).plane(k - s).intersection(rows.of[s]);
                if (!part.empty()) {
                    stage(s, part);
                }
            }
        }
    }
}

// Calls `stage(number, rows)`.
//
// Threads take slabs, each of which narrows from stage to stage where it meets another. The wedges
// between them are filled afterwards. No cell's arithmetic depends on the slabs.
template <int Stages, class Stage>
void run_pass(const StoredBox &box, const Stage &stage) {
    StageRows<Stages> rows{};
    for (int s = 0; s < Stages; ++s) {
        rows.of[s] = box.rows_of_stage(s, Stages);
    }
    if (box.stored.cells() <= small_box_cells) {
        for (int s = 0; s < Stages; ++s) {
            stage(s, rows.of[s]);
        }
        return;
    }
    const int axis = box.cells.size(1) > 2 * box.cells.size(2) ? 1 : 2;
    const Int slabs = std::min<Int>(loop_width(), box.cells.size(axis) / (2 * Stages + 2));
    if (slabs <= 1) {
        run_wavefront(rows, stage);
        return;
    }
    const auto cut = [&](Int slab) {
        return box.cells.lo[axis] + static_cast<Int>(1LL * box.cells.size(axis) * slab / slabs);
    };
    const auto above = [](int s) { return s + 1 == Stages ? s + 1 : s; };
    parallel_for(slabs, [&](Int begin, Int end) {
        for (Int slab = begin; slab < end; ++slab) {
            StageRows<Stages> part = rows;
            for (int s = 0; s < Stages; ++s) {
                Region &region = part.of[s];
                region.lo[axis] = slab > 0 ? cut(slab) + above(s) : region.lo[axis];
                region.hi[axis] = slab + 1 < slabs ? cut(slab + 1) - s - 1 : region.hi[axis];
            }
            run_wavefront(part, stage);
        }
    });
    parallel_for(slabs - 1, [&](Int begin, Int end) {
        for (Int wedge = begin + 1; wedge <= end; ++wedge) {
            StageRows<Stages> part = rows;
            for (int s = 0; s < Stages; ++s) {
                part.of[s] = part.of[s].with(axis, cut(wedge) - s, cut(wedge) + above(s) - 1);
            }
            run_wavefront(part, stage);
        }
    });
}

} // namespace hypre_ep::compact
