// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/fused/kernels/lines/line_relaxation.hpp"

#include "ep/fused/kernels/plane_stencil.hpp"
#include "ep/loops/parallel_for.hpp"
#include "ep/runtime/counters.hpp"

namespace hypre_ep {
namespace {

Int bundles_per_plane(const Region &numbers) {
    return (numbers.size(1) + lines_per_bundle - 1) / lines_per_bundle;
}

Int bundles_in(const Region &numbers) {
    return bundles_per_plane(numbers) * numbers.size(2);
}

// The numbers of one bundle's lines.
Region bundle_of(const Region &numbers, Int bundle) {
    const Int per_plane = std::max<Int>(1, bundles_per_plane(numbers));
    const Int first = numbers.lo[1] + bundle % per_plane * lines_per_bundle;
    return numbers.plane(numbers.lo[2] + bundle / per_plane)
        .with(1, first, std::min<Int>(first + lines_per_bundle - 1, numbers.hi[1]));
}

} // namespace

bool LineRelaxation::set_up(const Matrix &along, const Lattice &lines) {
    lattice_ = lines;
    const Stencil &stencil = along.stencil;
    centre_ = stencil.centre;
    for (int e = 0; e < stencil.count; ++e) {
        (stencil.offset[e][0] < 0 ? west_ : east_) = stencil.entry[e];
    }
    if (stencil.count != 2 || stencil.reach[1] + stencil.reach[2] > 0 || west_ < 0 || east_ < 0) {
        return false;
    }

    ptrdiff_t size = 0;
    for (Int box = 0; box < along.grid.boxes.size(); ++box) {
        const Region numbers = lattice_.numbers_in(along.grid.boxes[box]);
        starts_.push_back(size);
        size += bundles_in(numbers) * Tridiagonal(numbers).factor_size();
    }
    factors_.assign_zeros(size);

    bool factored = true;
    for_each_box(along.grid.boxes, [&](Int box, const Region &cells) {
        const Region numbers = lattice_.numbers_in(cells);
        const Tridiagonal system(cells);
        for (Int bundle = 0; bundle < bundles_in(numbers); ++bundle) {
            const Region own = bundle_of(numbers, bundle);
            const Region rows = lattice_.cells_of(own);
            for (int lane = 0; factored && lane < own.size(1); ++lane) {
                factored = system.factor(
                    line_at(along[box], rows.lo[0], rows.lo[1] + lane * lattice_.stride[1],
                            rows.lo[2]),
                    lane, factors_.data() + starts_[box] + bundle * system.factor_size());
            }
        }
    });
    return factored;
}

void LineRelaxation::relax_bundles(const SplitMatrix &a, Int box, Int first, Int last,
                                   const View<Real> &b, const View<Real> &x, bool from_zero,
                                   Real *scratch) const {
    const Region numbers = lattice_.numbers_in(a.along.grid.boxes[box]);
    const Coefficients<Real> along = a.along[box];
    const Coefficients<Real> across = a.across[box];
    const Tridiagonal system(numbers);
    const Int length = numbers.size(0);
    for (Int bundle = first; bundle < last; ++bundle) {
        const Region own = bundle_of(numbers, bundle);
        const Region rows = lattice_.cells_of(own);
        Line lines[lines_per_bundle];
        const Real *rhs[lines_per_bundle];
        Real *out[lines_per_bundle];
        for (int lane = 0; lane < own.size(1); ++lane) {
            const Int j = rows.lo[1] + lane * lattice_.stride[1];
            const Region row = rows.with(1, j, j);
            lines[lane] = line_at(along, row.lo[0], j, row.lo[2]);
            rhs[lane] = from_zero ? b.at(row) : scratch + lane * length;
            out[lane] = x.at(row);
            if (!from_zero) {
                PlaneStencil<Real>(a.across.stencil, across, {x, x, x}, row)
                    .subtract_neighbours(b, packed_view(scratch + lane * length, row));
            }
        }
        system.solve(lines, static_cast<int>(own.size(1)),
                     factors_.data() + starts_[box] + bundle * system.factor_size(), rhs, out,
                     scratch + lines_per_bundle * length);
    }
}

void LineRelaxation::relax_plane(const SplitMatrix &a, Int box, Int plane, const View<Real> &b,
                                 const View<Real> &x, bool from_zero, Real *scratch) const {
    const Region numbers = lattice_.numbers_in(a.along.grid.boxes[box]);
    const Int first = (plane - numbers.lo[2]) * bundles_per_plane(numbers);
    relax_bundles(a, box, first, first + bundles_per_plane(numbers), b, x, from_zero, scratch);
}

void LineRelaxation::relax(const SplitMatrix &a, const Vector &b, const Vector &x) {
    for_each_box(x.boxes, [&](Int box, const Region &cells) {
        const Region numbers = lattice_.numbers_in(cells);
        const ptrdiff_t bundles = bundles_in(numbers);
        const Int shares = numbers.cells() < min_threaded_cells ? 1 : loop_width();
        const ptrdiff_t room = scratch_size(cells) + cache_line;
        scratch_.resize(shares * room);
        ++counters.loops;
        parallel_for(shares, [&](Int begin, Int end) {
            relax_bundles(a, box, static_cast<Int>(bundles * begin / shares),
                          static_cast<Int>(bundles * end / shares), b[box], x[box], false,
                          scratch_.data() + begin * room);
        });
    });
}

} // namespace hypre_ep
