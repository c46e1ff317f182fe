// SPDX-License-Identifier: Apache-2.0 OR MIT
// What each stage of a pass computes on one box, wherever its caller keeps the values.
#pragma once

#include "ep/fused/pfmg/host/passes/pass.hpp"

namespace hypre_ep {

template <class T>
class Stages {
public:
    Stages(const Level<T> &level, const Pass<T> &pass, Int box)
        : level_(level), geometry_(*level.geometry), pass_(pass), box_(box) {}

    // For a pass with the caller's vectors.
    void convert_rhs(const Region &region, const View<T> &b) const {
        convert(region, (*pass_.caller->b)[box_], pass_.caller->b_factor, b);
    }

    // The first stage, on part of one plane.
    void source(const Region &region, const View<T> &b, const View<T> &out) const {
        const View<T> *from = pass_.from != nullptr ? &(*pass_.from)[box_] : nullptr;
        if (pass_.source == Source::zero) {
            fill_zero(region, out);
        } else if (pass_.source == Source::load) {
            if (!pass_.corrects) {
                copy(region, *from, out);
            }
        } else {
            with_matrix([&](const auto &a, T factor) {
                const auto diagonal = a.of(geometry_.stencil.centre);
                pass_.source == Source::jacobi_from_zero
                    ? start_jacobi(region, diagonal, b, weight() * factor, out)
                    : start_gauss_seidel(region, diagonal, b, red, out, factor);
            });
        }
        if (pass_.corrects) {
            level_.with_transfer(box_, [&](const auto &transfer) {
                transfer.correct(region, level_.coarse_x[box_],
                                 pass_.source == Source::load ? *from : out, out);
            });
        }
    }

    // A later one. `x` views the stage before, on the planes below, at and above the region's.
    void sweep(int stage, const Region &region, const View<T> (&x)[3], const View<T> &b,
               const View<T> &out) const {
        with_matrix([&](const auto &a, T factor) {
            const PlaneStencil stencil(geometry_.stencil, a, x, region, factor);
            if (pass_.stages[stage] == Stage::residual) {
                stencil.residual(b, out);
            } else if (pass_.stages[stage] == Stage::jacobi) {
                stencil.jacobi(b, weight(), out);
            } else {
                stencil.gauss_seidel(b, pass_.stages[stage] == Stage::red_cells ? red : black, out);
            }
        });
    }

    void restrict_plane(const Region &region, const View<T> (&r)[3]) const {
        level_.with_transfer(box_, [&](const auto &transfer) {
            transfer.restrict_to(region, r, level_.coarse_b[box_]);
        });
    }

    // Stores x, if the pass wants it and this stage has it. `is_kept` says that it was computed in
    // its place.
    void store(int stage, const Region &region, const View<T> &values, bool is_kept) const {
        if (stage == pass_.solution_stage() && pass_.keep != nullptr && !is_kept) {
            copy(region, values, (*pass_.keep)[box_]);
        }
        if (stage == pass_.solution_stage() && pass_.exports) {
            convert(region, values, pass_.caller->x_factor, (*pass_.caller->x)[box_]);
        }
    }

    // Sums what the pass wants of a stage's values, after `store` and while they are in the cache.
    void add_sums(int stage, const Region &region, const View<T> &values, CycleSums &sums) const {
        if (stage == 0 && pass_.sums_change) {
            level_.with_transfer(box_, [&](const auto &transfer) {
                sums.correction += transfer.correction_squared(region, level_.coarse_x[box_]);
            });
            sums.corrected += dot(region, values, values);
        }
        if (stage == pass_.last_stage() && pass_.sum == Sum::last_stage_squared) {
            sums.main += dot(region, values, values);
        }
        if (stage == pass_.solution_stage() && pass_.sum == Sum::rhs_times_x) {
            sums.main += pass_.exports
                             ? dot(region, (*pass_.caller->b)[box_], (*pass_.caller->x)[box_])
                             : dot(region, level_.b[box_], values);
        }
    }

    // Copies in the ghosts of `wanted` that some box holds. The box's own cells must be there.
    void copy_ghosts(int stage, const Region &wanted, const View<T> &out) const {
        for (const Piece &ghost : pass_.ghosts_of(stage, geometry_)->ghosts_of(box_)) {
            const Region common = ghost.region.intersection(wanted);
            if (!common.empty()) {
                copy(common,
                     packed_view(level_.ghost_values[stage].data() + ghost.start, ghost.region),
                     out);
            }
        }
        if (const Region &cells = geometry_.boxes[box_]; PiecePlan::wraps(geometry_.grid, cells)) {
            wrap_rows(wanted.with(0, cells.lo[0], cells.hi[0]), out);
        }
    }

private:
    T weight() const { return static_cast<T>(geometry_.weight); }

    // Calls `use(the box's coefficients, the factor by which they are scaled)`.
    template <class Use>
    void with_matrix(const Use &use) const {
        level_.narrow_matrix.empty() ? use(level_.matrix[box_], T(1))
                                     : use(level_.narrow_matrix[box_], level_.narrow_factor);
    }

    const Level<T> &level_;
    LevelGeometry &geometry_;
    const Pass<T> &pass_;
    Int box_;
};

} // namespace hypre_ep
