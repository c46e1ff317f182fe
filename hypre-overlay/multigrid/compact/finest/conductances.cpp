// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/multigrid/compact/finest/conductances.hpp"

#include "ep/multigrid/compact/device/conductances.hpp"
#include "ep/multigrid/compact/finest/row_scaling.hpp"
#include "ep/multigrid/compact/stencil.hpp"

namespace hypre_ep::compact {
namespace {

Real first_coupling(const MatrixRows &rows) {
    Real first = 0;
    for (size_t box = 0; box < rows.boxes.size(); ++box) {
        const Region cells = rows.boxes[box].cells;
        for (HYPRE_Int row = 0; first == 0 && row < cells.size(1) * cells.size(2); ++row) {
            const HYPRE_Int j = cells.lo[1] + row % cells.size(1);
            const Region line = cells.plane(cells.lo[2] + row / cells.size(1)).with(1, j, j);
            rows.for_each_part(box, line, [&](const RowPart &part) {
                for (HYPRE_Int i = 0; first == 0 && i < part.length; ++i) {
                    for (const auto &sides : part.coupling) {
                        first = std::abs(sides[0][i]) > std::abs(first) ? sides[0][i] : first;
                    }
                }
            });
        }
    }
    return first;
}

// Collective. From the first coupling of each rank.
Real choose_scale(const MatrixRows &rows, const Level &level) {
    const Real first =
        level.storage.is_on_device ? first_coupling_on_device(rows, level) : first_coupling(rows);
    double here[] = {-first, first};
    double most[2];
    hypre_MPI_Allreduce(here, most, 2, hypre_MPI_DOUBLE, hypre_MPI_MAX, rows.layout.comm);
    const double size = std::max(most[0], most[1]);
    return std::isnormal(static_cast<Real>(size))
               ? std::ldexp(Real(most[0] >= most[1] ? 1 : -1), -std::ilogb(size))
               : 1;
}

uint32_t sum_asymmetry(const RowPart &part, const Layout &layout, Real scale) {
    uint32_t sum = 0;
    const uint32_t first = place_of(part.first[0], part.first[1], part.first[2]);
    for (int axis = 0; axis < 3; ++axis) {
        const auto &[lower, upper] = part.coupling[axis];
        const HYPRE_Int last = layout.bounds.hi[axis];
        const HYPRE_Int inner = axis == 0 ? std::min(part.length, last - part.first[0])
                                : part.first[axis] == last ? 0
                                                           : part.length;
        for (HYPRE_Int i = 0; i < part.length; ++i) {
            sum += asymmetry_along(axis, scale * lower[i], scale * upper[i],
                                   first + place_of(i, 0, 0), i >= inner, last);
        }
    }
    return sum;
}

void store_by_colour(const RowPart &part, const Real *values, const StoredBox &box, float *array) {
    const auto [i, j, k] = part.first;
    split_row(part.length, array + box.at(i, j, k), array + box.at(i + 1, j, k),
              [=](HYPRE_Int m) { return values[m]; });
}

template <bool Weighted, bool DropsFaces>
[[gnu::flatten]] Findings convert(const RowPart &part, const Level &level, size_t box,
                                  const RowFactors &factors) {
    const auto [i, j, k] = part.first;
    const Real *weights = Weighted ? factors.weights[box].at(i, j, k) : nullptr;
    const Real scale = factors.scale;
    Real lower[3][RowPart::max_length];
    Real excess[RowPart::max_length];
    Real sums[RowPart::max_length];
    int64_t flags = 0;
    Real strongest = 0;
    Real weakest = most_face;
#pragma omp simd reduction(| : flags) reduction(max : strongest) reduction(min : weakest)
    for (HYPRE_Int m = 0; m < part.length; ++m) {
        flags |= convert_row<DropsFaces>(
            Weighted ? scale * weights[m] : scale, part.centre[m],
            [&, m](int axis, int side) { return part.coupling[axis][side][m]; },
            [&, m](int axis, Real face) { lower[axis][m] = face; }, excess[m], sums[m], strongest,
            weakest);
    }
    const StoredBox &stored = level.storage.boxes[box];
    for (int axis = 0; axis < 3; ++axis) {
        if (level.layout.bounds.size(axis) > 1) {
            store_by_colour(part, lower[axis], stored, level.arrays.face[axis]);
        }
    }
    store_by_colour(part, excess, stored, level.arrays.excess());
    if ((flags & isolated) != 0) {
        factors.has_isolated(box, stored.cells, j, k) = 1;
        Real *inverse = factors.isolated[box].at(i, j, k);
        for (HYPRE_Int m = 0; m < part.length; ++m) {
            inverse[m] = inverse_if_isolated(part.centre[m], sums[m]);
        }
    }
    return {flags, strongest, weakest};
}

void clear_isolated(const CallerBoxes &boxes, RowFactors &factors) {
    if (factors.isolated.exists() &&
        std::count(factors.flags.begin(), factors.flags.end(), 1) == 0) {
        return;
    }
    factors.isolated.allocate(boxes.size(), [&](size_t box) { return boxes[box].cells; });
    factors.first_flag.resize(0);
    size_t rows = 0;
    for (const RankBox &box : boxes.own) {
        factors.first_flag.push_back(rows);
        rows += static_cast<size_t>(box.cells.size(1)) * box.cells.size(2);
    }
    factors.flags.assign_zeros(rows);
}

Findings convert_on_host(const MatrixRows &rows, const Level &level, RowFactors &factors,
                         bool checks) {
    clear_isolated(rows.boxes, factors);
    Findings here;
    for (size_t box = 0; box < rows.boxes.size(); ++box) {
        here += sum_over_rows(rows.boxes[box].cells, [&](const Region &region) {
            Findings findings;
            rows.for_each_part(box, region, [&](const RowPart &part) {
                findings += factors.is_weighted ? convert<true, true>(part, level, box, factors)
                            : factors.drops_faces
                                ? convert<false, true>(part, level, box, factors)
                                : convert<false, false>(part, level, box, factors);
                findings.asymmetry += checks ? sum_asymmetry(part, rows.layout, factors.scale) : 0;
            });
            return findings;
        });
    }
    return here;
}

// Collective.
Findings convert_all(const MatrixRows &rows, const Level &level, RowFactors &factors) {
    const Findings here = (level.storage.is_on_device ? convert_on_device : convert_on_host)(
        rows, level, factors, !rows.has_symmetric_storage() && !factors.is_weighted);
    const auto count = [&](Flag flag) { return (here.flags & flag) != 0 ? 1.0 : 0.0; };
    double shares[] = {count(wrong_sign), count(deficit), count(extreme),
                       static_cast<double>(here.asymmetry)};
    double totals[4];
    hypre_MPI_Allreduce(shares, totals, 4, hypre_MPI_DOUBLE, hypre_MPI_SUM, rows.layout.comm);
    double range[] = {here.strongest, here.over_weakest};
    double widest[2];
    hypre_MPI_Allreduce(range, widest, 2, hypre_MPI_DOUBLE, hypre_MPI_MAX, rows.layout.comm);
    factors.strongest = widest[0];
    factors.contrast = std::clamp<double>(widest[0], 1 / most_face, most_face) * widest[1];
    Findings all;
    all.flags = (totals[0] > 0 ? wrong_sign : int64_t{0}) | (totals[1] > 0 ? deficit : int64_t{0}) |
                (totals[2] > 0 ? extreme : int64_t{0});
    all.asymmetry = static_cast<uint32_t>(static_cast<uint64_t>(totals[3]));
    return all;
}

} // namespace

const char *read_conductances(const MatrixRows &rows, const Level &level, RowFactors &factors) {
    constexpr uint32_t most_asymmetry = 4096;
    factors.scale = choose_scale(rows, level);
    factors.device_weights.clear();
    factors.is_weighted = false;
    factors.drops_faces = level.storage.is_on_device;
    Findings findings = convert_all(rows, level, factors);
    if ((findings.flags & extreme) != 0 || factors.contrast > most_face) {
        // The first coupling may have been a weak one.
        const bool rescales = factors.strongest > 2 && std::isfinite(factors.strongest);
        factors.scale = std::ldexp(factors.scale, rescales ? -std::ilogb(factors.strongest) : 0);
        if (!std::exchange(factors.drops_faces, true) || rescales) {
            findings = convert_all(rows, level, factors);
        }
    }
    if ((findings.flags & wrong_sign) != 0) {
        return "the couplings do not all have one sign";
    }
    if ((findings.flags & deficit) != 0) {
        return "a diagonal is smaller than the sum of its row's couplings";
    }
    if ((findings.flags & extreme) == 0 &&
        findings.asymmetry + most_asymmetry > 2 * most_asymmetry) {
        if (!(level.storage.is_on_device
                  ? find_row_scaling_on_device(rows, factors)
                  : find_row_scaling(rows, factors.scale, factors.weights))) {
            return "the matrix is not symmetric, and no scaling of its rows makes it so";
        }
        factors.is_weighted = true;
        findings = convert_all(rows, level, factors);
    }
    return (findings.flags & extreme) != 0
               ? "the coefficients span too many decades for single precision"
               : nullptr;
}

} // namespace hypre_ep::compact
