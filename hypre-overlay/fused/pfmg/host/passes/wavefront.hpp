// SPDX-License-Identifier: Apache-2.0 OR MIT
// Runs a pass's stages over part of one box, plane by plane. Each stage keeps only its last three
// planes, so nothing but the inputs and the result touches memory. Cells beside the part are
// computed again if they are in the box, and read from the stage's ghost values if they are not.
// It does not communicate, and parts are independent.
#pragma once

#include "ep/fused/pfmg/host/passes/stages.hpp"

namespace hypre_ep {

template <class T>
class Wavefront {
public:
    Wavefront(const Level<T> &level, const Pass<T> &pass, Int box, T *scratch)
        : stages_(level, pass, box), level_(level), geometry_(*level.geometry), pass_(pass),
          box_number_(box), box_(geometry_.boxes[box]),
          wraps_(PiecePlan::wraps(geometry_.grid, box_)), scratch_(scratch) {}

    // Enough for any part of `box` that has at most `rows` rows, of at most max_row_cells.
    static ptrdiff_t scratch_size(const Region &box, Int rows) {
        return (3 * max_stages + rhs_planes) *
               plane_size(std::min<Int>(box.size(0), max_row_cells + 2 * max_stages),
                          std::min<Int>(rows + 2 * max_stages, box.size(1) + 2));
    }

    // Only one stage's values, for a neighbour.
    void sample(int stage, const Region &part, const View<T> &out) {
        plan(stage, widened(part));
        for (Int k = part.lo[2]; k <= part.hi[2]; ++k) {
            advance(stage, k);
            copy(part.plane(k), ring(stage, k), out);
        }
    }

    // The whole pass. `sums` has a place for each plane of `part`, whose rows are whole if they
    // wrap.
    void run(const Region &part, CycleSums *sums) {
        const int last = pass_.last_stage();
        const int axis = geometry_.axis;
        Region wanted = part;
        if (pass_.restricts) {
            wanted.lo[axis] -= is_odd(part.lo[axis]) ? 0 : 1;
            wanted.hi[axis] += is_odd(part.hi[axis]) ? 0 : 1;
        }
        plan(last, wanted);
        own_ = part;
        sums_ = sums;
        writes_in_place_ =
            pass_.keep != nullptr && pass_.solution_stage() == last && !pass_.restricts;
        for (Int k = part.lo[2]; k <= part.hi[2]; ++k) {
            advance(last, pass_.restricts && axis == 2 && !is_odd(k) ? k + 1 : k);
            if (pass_.restricts) {
                stages_.restrict_plane(part.plane(k),
                                       {ring(last, k - 1), ring(last, k), ring(last, k + 1)});
            }
        }
    }

private:
    static constexpr ptrdiff_t line = cache_line / sizeof(T);
    static constexpr int rhs_planes = max_stages; // each stage runs a plane ahead of the next

    static ptrdiff_t row_size(Int cells) { return (cells + 2 + line - 1) / line * line; }
    static ptrdiff_t plane_size(Int cells, Int rows) { return row_size(cells) * rows + 2 * line; }

    Region widened(const Region &part) const {
        return wraps_ ? part.with(0, box_.lo[0], box_.hi[0]) : part;
    }

    // Works out which cells each stage must provide, and lays the rings out for the widest.
    void plan(int last, const Region &wanted) {
        wanted_[last] = wanted;
        for (int stage = last; stage > 0; --stage) {
            Region &before = wanted_[stage - 1] = wanted_[stage].intersection(box_);
            for (int axis = 0; axis < 3; ++axis) {
                before.lo[axis] -= geometry_.stencil.reach[axis];
                before.hi[axis] += geometry_.stencil.reach[axis];
            }
        }
        for (int stage = 0; stage <= last; ++stage) {
            next_plane_[stage] = wanted_[stage].lo[2];
        }
        const Region inside = wanted_[0].intersection(box_);
        const Int first_row = std::min(wanted_[0].lo[1], wanted.lo[1]);
        plane_size_ =
            plane_size(inside.size(0), std::max(wanted_[0].hi[1], wanted.hi[1]) - first_row + 1);
        layout_.row = row_size(inside.size(0));
        layout_.shift = line - inside.lo[0] - first_row * layout_.row;
    }

    View<T> slot(Int number) const {
        return {scratch_ + number * plane_size_, layout_.shift, layout_.row, 0};
    }
    View<T> ring(int stage, Int k) const { return slot(rhs_planes + 3 * stage + (k % 3 + 3) % 3); }
    View<T> rhs(Int k) const {
        return pass_.caller != nullptr ? slot((k % rhs_planes + rhs_planes) % rhs_planes)
                                       : level_.b[box_number_];
    }

    // Brings a stage up to plane `until`, and the stages before it as far as that needs.
    void advance(int stage, Int until) {
        for (Int &k = next_plane_[stage]; k <= until; ++k) {
            const Region wanted = wanted_[stage].plane(k);
            const Region inside = wanted.intersection(box_);
            const bool in_place = writes_in_place_ && stage == pass_.last_stage();
            const View<T> out = in_place ? (*pass_.keep)[box_number_] : ring(stage, k);
            if (!inside.empty()) {
                if (stage > 0) {
                    advance(stage - 1, k + geometry_.stencil.reach[2]);
                }
                compute(stage, inside, out);
                if (own_.spans(2, k)) {
                    stages_.store(stage, own_.plane(k), out, writes_in_place_);
                    stages_.add_sums(stage, own_.plane(k), out, sums_[k - own_.lo[2]]);
                }
            }
            if (wanted.cells() > inside.cells()) {
                fill_ghosts(stage, wanted, inside, out);
            }
        }
    }

    void compute(int stage, const Region &region, const View<T> &out) const {
        const Int k = region.lo[2];
        if (stage > 0) {
            stages_.sweep(stage, region,
                          {ring(stage - 1, k - 1), ring(stage - 1, k), ring(stage - 1, k + 1)},
                          rhs(k), out);
            return;
        }
        if (pass_.caller != nullptr) {
            stages_.convert_rhs(region, rhs(k));
        }
        stages_.source(region, rhs(k), out);
    }

    // A cell that no box holds counts as zero.
    void fill_ghosts(int stage, const Region &wanted, const Region &inside,
                     const View<T> &out) const {
        if (inside.empty()) {
            fill_zero(wanted, out);
        } else {
            fill_zero(wanted.with(1, wanted.lo[1], inside.lo[1] - 1), out);
            fill_zero(wanted.with(1, inside.hi[1] + 1, wanted.hi[1]), out);
            fill_zero(inside.with(0, wanted.lo[0], inside.lo[0] - 1), out);
            fill_zero(inside.with(0, inside.hi[0] + 1, wanted.hi[0]), out);
        }
        stages_.copy_ghosts(stage, wanted, out);
    }

    Stages<T> stages_;
    const Level<T> &level_;
    LevelGeometry &geometry_;
    const Pass<T> &pass_;
    Int box_number_;
    Region box_;
    bool wraps_;

    T *scratch_;
    View<T> layout_;
    ptrdiff_t plane_size_ = 0;
    Region wanted_[max_stages]{};
    Int next_plane_[max_stages]{};

    Region own_{{0, 0, 0}, {-1, -1, -1}};
    CycleSums *sums_ = nullptr;
    bool writes_in_place_ = false;
};

} // namespace hypre_ep
