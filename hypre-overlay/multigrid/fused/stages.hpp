// SPDX-License-Identifier: Apache-2.0 OR MIT
// What each stage of a pass computes on one box, wherever its caller keeps the values.
#pragma once

#include "ep/kernels/grid_transfer.hpp"
#include "ep/multigrid/fused/pass.hpp"

namespace hypre_ep {

template <class T>
class Stages {
public:
    Stages(const Level<T> &level, const Pass<T> &pass, HYPRE_Int box)
        : level_(level), geometry_(*level.geometry), pass_(pass), box_(box) {}

    // For a pass with the caller's vectors.
    void convert_rhs(const Region &region, const View<T> &b) const {
        convert(region, (*pass_.caller->b)[box_], pass_.caller->b_factor, b);
    }

    // The first stage, on part of one plane.
    void source(const Region &region, const View<T> &b, const View<T> &out) const {
        const View<T> *from = pass_.from != nullptr ? &(*pass_.from)[box_] : nullptr;
        const View<T> diagonal = level_.matrix[box_].of(geometry_.stencil.centre);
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
            transfer().correct(region, level_.coarse_x[box_], out);
        }
    }

    // A later one. `x` views the stage before, on the planes below, at and above the region's.
    void sweep(int stage, const Region &region, const View<T> (&x)[3], const View<T> &b,
               const View<T> &out) const {
        const PlaneStencil<T> stencil(geometry_.stencil, level_.matrix[box_], x, region);
        if (pass_.stages[stage] == Stage::residual) {
            stencil.residual(b, out);
        } else if (pass_.stages[stage] == Stage::jacobi) {
            stencil.jacobi(b, static_cast<T>(geometry_.weight), out);
        } else {
            stencil.gauss_seidel(b, pass_.stages[stage] == Stage::red_cells ? red : black, out);
        }
    }

    void restrict_plane(const Region &region, const View<T> (&r)[3]) const {
        transfer().restrict_to(region, r, level_.coarse_b[box_]);
    }

    // Stores and sums what the pass wants of a stage's values, while they are in the cache.
    void deliver(int stage, const Region &region, const View<T> &values, bool is_kept,
                 Real &sum) const {
        if (stage == pass_.last_stage() && pass_.sum == Sum::last_stage_squared) {
            sum += dot(region, values, values);
        }
        if (stage != pass_.solution_stage()) {
            return;
        }
        if (pass_.keep != nullptr && !is_kept) {
            copy(region, values, (*pass_.keep)[box_]);
        }
        if (pass_.exports) {
            convert(region, values, pass_.caller->x_factor, (*pass_.caller->x)[box_]);
        }
        if (pass_.sum == Sum::rhs_times_x) {
            sum += pass_.exports ? dot(region, (*pass_.caller->b)[box_], (*pass_.caller->x)[box_])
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
            for_each_row(
                wanted.with(0, cells.lo[0], cells.hi[0]),
                [](HYPRE_Int length, T *row) {
                    row[-1] = row[length - 1];
                    row[length] = row[0];
                },
                out);
        }
    }

private:
    GridTransfer<T> transfer() const {
        const Coefficients<T> &weights = level_.interpolation[box_];
        return {geometry_.axis, weights.of(0), weights.of(1)};
    }

    const Level<T> &level_;
    LevelGeometry &geometry_;
    const Pass<T> &pass_;
    HYPRE_Int box_;
};

} // namespace hypre_ep
