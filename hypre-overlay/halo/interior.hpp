// SPDX-License-Identifier: Apache-2.0 OR MIT
// The part of a box that needs no ghosts, and so can be computed while they travel.
#pragma once

#include "ep/grid/grid.hpp"
#include "ep/runtime/context.hpp"
#include "ep/runtime/counters.hpp"

namespace hypre_ep {

class Interior {
public:
    explicit Interior(const Region &box) : box_(box), cells_(box) {}

    // A small box takes less time than a message, and longer for being cut up.
    static bool may_pay(const Region &box) {
        const Overlap mode = settings().overlap;
        return mode == Overlap::always || (mode == Overlap::automatic && box.cells() >= min_cells);
    }

    // Leaves out the `depth` layers next to a ghost. At an edge it spares the rows.
    void avoid(const Region &ghost, Int depth) {
        for (int axis = 2; axis >= 0; --axis) {
            if (ghost.hi[axis] < box_.lo[axis]) {
                cells_.lo[axis] = box_.lo[axis] + depth;
                return;
            }
            if (ghost.lo[axis] > box_.hi[axis]) {
                cells_.hi[axis] = box_.hi[axis] - depth;
                return;
            }
        }
        cells_.hi[2] = box_.lo[2] - 1;
    }

    bool cuts_rows() const { return cells_.size(0) < box_.size(0); }

    // Each cut computes `repeats` planes again, and the ends of rows are slow to compute alone.
    bool pays(int slabs, Int repeats) const {
        if (cells_.empty() || settings().overlap == Overlap::always) {
            return !cells_.empty();
        }
        int cuts = slabs - 1;
        for_each_in_border([&](const Region & /*part*/) { ++cuts; });
        return 2 * cells_.cells() >= box_.cells() &&
               box_.size(2) >= planes_per_repeat * cuts * repeats &&
               (!cuts_rows() || box_.size(0) >= min_cut_row);
    }

    // One of `count` slabs along z. It may be empty.
    Region slab(int number, int count) const {
        return cells_.with(2, cells_.lo[2] + cells_.size(2) * number / count,
                           cells_.lo[2] + cells_.size(2) * (number + 1) / count - 1);
    }

    // The rest of the box, in up to six parts.
    template <class Visit>
    void for_each_in_border(const Visit &visit) const {
        Region rest = box_;
        for (int axis = 2; axis >= 0; --axis) {
            for (const Region &part : {rest.with(axis, box_.lo[axis], cells_.lo[axis] - 1),
                                       rest.with(axis, cells_.hi[axis] + 1, box_.hi[axis])}) {
                if (!part.empty()) {
                    visit(part);
                }
            }
            rest = rest.with(axis, cells_.lo[axis], cells_.hi[axis]);
        }
    }

private:
    static constexpr ptrdiff_t min_cells = 16384;
    static constexpr Int planes_per_repeat = 10;
    static constexpr Int min_cut_row = 256;

    Region box_;
    Region cells_;
};

// For a device: all of a rank's cells, in one list for each side of an exchange's end.
struct CoreAndSurface {
    // `avoid(box, its Interior)` returns whether messages are worth hiding. Such a box is cut in
    // two; any other waits whole.
    template <class Avoid>
    void split(const Boxes &boxes, const Avoid &avoid) {
        core.resize(0);
        surface.resize(0);
        for_each_box(boxes, [&](Int box, const Region &cells) {
            Interior interior(cells);
            if (!Interior::may_pay(cells) || !avoid(box, interior) || interior.slab(0, 1).empty()) {
                surface.push_back({box, cells});
                return;
            }
            core.push_back({box, interior.slab(0, 1)});
            interior.for_each_in_border([&](const Region &part) {
                surface.push_back({box, part});
            });
        });
        counters.overlaps += static_cast<long long>(core.size());
    }

    Array<BoxPart> core;
    Array<BoxPart> surface;
};

} // namespace hypre_ep
