// SPDX-License-Identifier: Apache-2.0 OR MIT
// Runs a pass's stages over part of one box, plane by plane. Each stage keeps only its last three
// planes, so nothing but the inputs and the result touches memory. Cells beside the part are
// computed again if they are in the box, and read from the stage's ghost values if they are not.
// It does not communicate, and parts are independent.
#pragma once

#include "ep/multigrid/pass.hpp"
#include "ep/multigrid/transfer.hpp"

namespace hypre_ep {

template <class T>
class Wavefront {
public:
    Wavefront(const Level<T> &level, const Pass<T> &pass, HYPRE_Int box, T *scratch)
        : level_(level), geometry_(*level.geometry), pass_(pass), box_number_(box),
          box_(geometry_.boxes[box]), wraps_(GhostPlan::wraps(geometry_.grid, box_)),
          scratch_(scratch) {}

    // Enough for any part of `box` that has at most `rows` rows.
    static ptrdiff_t scratch_size(const Region &box, HYPRE_Int rows) {
        return (3 * max_stages + rhs_planes) *
               plane_size(box.size(0), std::min<HYPRE_Int>(rows + 2 * max_stages, box.size(1) + 2));
    }

    // Only one stage's values, for a neighbour.
    void sample(int stage, const Region &part, const View<T> &out) {
        plan(stage, widened(part));
        for (HYPRE_Int k = part.lo[2]; k <= part.hi[2]; ++k) {
            advance(stage, k);
            copy(part.plane(k), ring(stage, k), out);
        }
    }

    // The whole pass. `sums` has a place for each plane of `part`, whose rows are whole if they
    // wrap.
    void run(const Region &part, Real *sums) {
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
        for (HYPRE_Int k = part.lo[2]; k <= part.hi[2]; ++k) {
            advance(last, pass_.restricts && axis == 2 && !is_odd(k) ? k + 1 : k);
            if (pass_.restricts) {
                transfer().restrict_to(part.plane(k),
                                       {ring(last, k - 1), ring(last, k), ring(last, k + 1)},
                                       level_.coarse_b[box_number_]);
            }
        }
    }

private:
    static constexpr ptrdiff_t line = cache_line / sizeof(T);
    static constexpr int rhs_planes =
        4; // the source runs up to three planes ahead of the last stage

    static ptrdiff_t row_size(HYPRE_Int cells) { return (cells + 2 + line - 1) / line * line; }
    static ptrdiff_t plane_size(HYPRE_Int cells, HYPRE_Int rows) {
        return row_size(cells) * rows + 2 * line;
    }

    Region widened(const Region &part) const {
        return wraps_ ? part.with(0, box_.lo[0], box_.hi[0]) : part;
    }

    // Works out which cells each stage must provide, and lays the rings out for the widest.
    void plan(int last, const Region &wanted) {
        wanted_[last] = wanted;
        for (int stage = last; stage > 0; --stage) {
            Region &before = wanted_[stage - 1] = wanted_[stage].meet(box_);
            for (int axis = 0; axis < 3; ++axis) {
                before.lo[axis] -= geometry_.shape.reach[axis];
                before.hi[axis] += geometry_.shape.reach[axis];
            }
        }
        for (int stage = 0; stage <= last; ++stage) {
            next_plane_[stage] = wanted_[stage].lo[2];
        }
        const Region inside = wanted_[0].meet(box_);
        const HYPRE_Int first_row = std::min(wanted_[0].lo[1], wanted.lo[1]);
        plane_size_ =
            plane_size(inside.size(0), std::max(wanted_[0].hi[1], wanted.hi[1]) - first_row + 1);
        layout_.row = row_size(inside.size(0));
        layout_.shift = line - inside.lo[0] - first_row * layout_.row;
    }

    View<T> slot(HYPRE_Int number) const {
        return {scratch_ + number * plane_size_, layout_.shift, layout_.row, 0};
    }
    View<T> ring(int stage, HYPRE_Int k) const {
        return slot(rhs_planes + 3 * stage + (k % 3 + 3) % 3);
    }
    View<T> rhs(HYPRE_Int k) const {
        return pass_.boundary != nullptr ? slot(k & (rhs_planes - 1)) : level_.b[box_number_];
    }

    Transfer<T> transfer() const {
        const Coefficients<T> &weights = level_.interpolation[box_number_];
        return {geometry_.axis, weights.of(0), weights.of(1)};
    }

    // Brings a stage up to plane `until`, and the stages before it as far as that needs.
    void advance(int stage, HYPRE_Int until) {
        for (HYPRE_Int &k = next_plane_[stage]; k <= until; ++k) {
            const Region wanted = wanted_[stage].plane(k);
            const Region inside = wanted.meet(box_);
            const bool in_place = writes_in_place_ && stage == pass_.last_stage();
            const View<T> out = in_place ? (*pass_.keep)[box_number_] : ring(stage, k);
            if (!inside.empty()) {
                if (stage > 0) {
                    advance(stage - 1, k + geometry_.shape.reach[2]);
                }
                stage == 0 ? compute_source(inside, out) : compute_sweep(stage, inside, out);
                if (own_.spans(2, k)) {
                    deliver(stage, own_.plane(k), out);
                }
            }
            if (wanted.cells() > inside.cells()) {
                fill_ghosts(stage, wanted, inside, out);
            }
        }
    }

    void compute_source(const Region &region, const View<T> &out) const {
        const View<T> b = rhs(region.lo[2]);
        const View<T> *from = pass_.from != nullptr ? &(*pass_.from)[box_number_] : nullptr;
        const View<T> diagonal = level_.matrix[box_number_].of(geometry_.shape.centre);
        if (pass_.boundary != nullptr) {
            convert(region, (*pass_.boundary->b)[box_number_], pass_.boundary->b_factor, b);
        }
        switch (pass_.source) {
        case Source::zero:
            fill_zero(region, out);
            break;
        case Source::load:
            copy(region, *from, out);
            break;
        case Source::jacobi_from_zero:
            start_jacobi(region, diagonal, b, static_cast<T>(geometry_.weight), out);
            break;
        case Source::red_from_zero:
            start_gauss_seidel(region, diagonal, b, red, from, out);
            break;
        }
        if (pass_.corrects) {
            transfer().correct(region, level_.coarse_x[box_number_], out);
        }
    }

    void compute_sweep(int stage, const Region &region, const View<T> &out) const {
        const HYPRE_Int k = region.lo[2];
        const PlaneStencil<T> stencil(
            geometry_.shape, level_.matrix[box_number_],
            {ring(stage - 1, k - 1), ring(stage - 1, k), ring(stage - 1, k + 1)}, region);
        if (pass_.stages[stage] == Stage::residual) {
            stencil.residual(rhs(k), out);
        } else if (pass_.stages[stage] == Stage::jacobi) {
            stencil.jacobi(rhs(k), static_cast<T>(geometry_.weight), out);
        } else {
            stencil.gauss_seidel(rhs(k), pass_.stages[stage] == Stage::red_cells ? red : black,
                                 out);
        }
    }

    // Stores and sums what the pass wants of a plane, while it is in the cache.
    void deliver(int stage, const Region &region, const View<T> &values) const {
        Real &sum = sums_[region.lo[2] - own_.lo[2]];
        if (stage == pass_.last_stage() && pass_.sum == Sum::last_stage_squared) {
            sum = dot(region, values, values);
        }
        if (stage != pass_.solution_stage()) {
            return;
        }
        if (pass_.keep != nullptr && !writes_in_place_) {
            copy(region, values, (*pass_.keep)[box_number_]);
        }
        if (pass_.exports) {
            convert(region, values, pass_.boundary->x_factor, (*pass_.boundary->x)[box_number_]);
        }
        if (pass_.sum == Sum::rhs_times_x) {
            sum = pass_.exports ? dot(region, (*pass_.boundary->b)[box_number_],
                                      (*pass_.boundary->x)[box_number_])
                                : dot(region, level_.b[box_number_], values);
        }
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
        for (const Piece &ghost : pass_.ghosts_of(stage, geometry_)->ghosts_of(box_number_)) {
            const Region common = ghost.region.meet(wanted);
            if (!common.empty()) {
                copy(common,
                     packed_view(level_.ghost_values[stage].data() + ghost.start, ghost.region),
                     out);
            }
        }
        if (wraps_) {
            for_each_row(
                widened(wanted),
                [](HYPRE_Int length, T *row) {
                    row[-1] = row[length - 1];
                    row[length] = row[0];
                },
                out);
        }
    }

    const Level<T> &level_;
    Geometry &geometry_;
    const Pass<T> &pass_;
    HYPRE_Int box_number_;
    Region box_;
    bool wraps_;

    T *scratch_;
    View<T> layout_;
    ptrdiff_t plane_size_ = 0;
    Region wanted_[max_stages]{};
    HYPRE_Int next_plane_[max_stages]{};

    Region own_{{0, 0, 0}, {-1, -1, -1}};
    Real *sums_ = nullptr;
    bool writes_in_place_ = false;
};

} // namespace hypre_ep
