// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/multigrid/compact/finest/conductances.hpp"

#include "ep/multigrid/compact/finest/row_scaling.hpp"
#include "ep/multigrid/compact/stencil.hpp"

#include <cmath>
#include <cstdint>
#include <limits>

namespace hypre_ep::compact {
namespace {

// These keep every sum and product of the cycle within single precision's range.
constexpr Real most_face = 0x1p36;
constexpr Real most_excess = 0x1p60;
// Of the diagonal: a row sum that counts as zero, and the most negative one that is taken for zero.
constexpr Real rounding = std::max<Real>(8 * std::numeric_limits<Real>::epsilon(), 1e-13);
constexpr Real most_deficit = std::max<Real>(rounding, 1e-6);

struct Findings {
    Findings(int /*zero*/ = 0) {} // NOLINT(google-explicit-constructor): sums start from 0

    Findings &operator+=(const Findings &other) {
        wrong_signs += other.wrong_signs;
        deficits += other.deficits;
        strongest = std::max(strongest, other.strongest);
        weakest = std::min(weakest, other.weakest);
        extremes += other.extremes;
        asymmetry += other.asymmetry;
        return *this;
    }

    double wrong_signs = 0;
    double deficits = 0;
    double extremes = 0;
    Real strongest = 0;
    Real weakest = most_face;
    uint32_t asymmetry = 0;
};

// Collective. From the first coupling of each rank.
Real choose_scale(const MatrixRows &rows) {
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
    double here[] = {-first, first};
    double most[2];
    hypre_MPI_Allreduce(here, most, 2, hypre_MPI_DOUBLE, hypre_MPI_MAX, rows.layout.comm);
    const double size = std::max(most[0], most[1]);
    return std::isnormal(static_cast<Real>(size))
               ? std::ldexp(Real(most[0] >= most[1] ? 1 : -1), -std::ilogb(size))
               : 1;
}

// Adds each face's bits from below and takes them off from above, times a number that its place
// gives. The sum over a matrix that is symmetric to within rounding is small.
uint32_t sum_asymmetry(const RowPart &part, const Layout &layout, Real scale) {
    constexpr uint32_t step[] = {0x9e3779b1, 0x85ebca6b, 0xc2b2ae35};
    const auto term = [=](Real coupling, uint32_t place) {
        const auto face = static_cast<float>(std::min(std::abs(coupling * scale), most_face));
        uint32_t bits = 0;
        memcpy(&bits, &face, sizeof bits);
        return bits * (place >> 24 | 1);
    };
    uint32_t sum = 0;
    uint32_t first = 0;
    for (int axis = 0; axis < 3; ++axis) {
        first += static_cast<uint32_t>(part.first[axis]) * step[axis];
    }
    for (int axis = 0; axis < 3; ++axis) {
        const auto &[lower, upper] = part.coupling[axis];
        const HYPRE_Int last = layout.bounds.hi[axis];
        // Past the last cell comes the first one's lower face.
        const HYPRE_Int inner = axis == 0 ? std::min(part.length, last - part.first[0])
                                : part.first[axis] == last ? 0
                                                           : part.length;
        for (HYPRE_Int i = 0; i < part.length; ++i) {
            const uint32_t place = first + static_cast<uint32_t>(i) * step[0];
            const uint32_t next =
                i < inner ? step[axis] : -static_cast<uint32_t>(last) * step[axis];
            sum += term(upper[i], place + next) - term(lower[i], place);
        }
    }
    return sum;
}

void store_by_colour(const RowPart &part, const Real *values, const StoredBox &box, float *array) {
    const auto [i, j, k] = part.first;
    split_row(part.length, array + box.at(i, j, k), array + box.at(i + 1, j, k),
              [=](HYPRE_Int m) { return values[m]; });
}

// face = -scale D coupling, and excess = scale D diagonal - sum of faces
template <bool Weighted>
[[gnu::flatten]] Findings convert(const RowPart &part, const Level &level, size_t box,
                                  const RowFactors &factors) {
    const auto [i, j, k] = part.first;
    const Real *weights = Weighted ? factors.weights[box].at(i, j, k) : nullptr;
    const Real scale = factors.scale;
    Real lower[3][RowPart::max_length];
    Real excess[RowPart::max_length];
    Real sums[RowPart::max_length];
    int64_t flags = 0;
    enum : int64_t { wrong_sign = 1, deficit = 2, extreme = 4, isolated = 8 };
    Real strongest = 0;
    Real weakest = most_face;
#pragma omp simd reduction(| : flags) reduction(max : strongest) reduction(min : weakest)
    for (HYPRE_Int m = 0; m < part.length; ++m) {
        const Real factor = Weighted ? scale * weights[m] : scale;
        Real sum = 0;
        int64_t found = 0;
        HYPRE_EP_EACH_REGISTER(3) {
            const Real face = -factor * part.coupling[r][0][m];
            sum += face - factor * part.coupling[r][1][m];
            found |= face >= 0 ? int64_t{0} : wrong_sign;
            strongest = face > strongest ? face : strongest;
            const Real unless_zero = face > 0 ? face : most_face;
            weakest = unless_zero < weakest ? unless_zero : weakest;
            lower[r][m] = std::min(std::abs(face), most_face);
        }
        const Real diagonal = sum > 0 ? factor * part.centre[m] : 0;
        const Real rest = diagonal - sum;
        found |= rest >= -most_deficit * diagonal ? int64_t{0} : deficit;
        found |= rest > most_excess ? extreme : int64_t{0};
        found |= sum > 0 ? int64_t{0} : isolated;
        excess[m] = rest > rounding * std::abs(diagonal) ? std::min(rest, most_excess) : 0;
        sums[m] = sum;
        flags |= found;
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
            const bool is_solved = !(sums[m] > 0) && part.centre[m] != 0;
            inverse[m] = Real(is_solved) / (part.centre[m] + Real(part.centre[m] == 0));
        }
    }
    Findings findings;
    findings.wrong_signs = (flags & wrong_sign) != 0;
    findings.deficits = (flags & deficit) != 0;
    findings.extremes = (flags & extreme) != 0 || strongest > most_face || weakest < 1 / most_face;
    findings.strongest = strongest;
    findings.weakest = weakest;
    return findings;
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

// Collective.
Findings convert_all(const MatrixRows &rows, const Level &level, RowFactors &factors) {
    clear_isolated(rows.boxes, factors);
    const bool checks = !rows.has_symmetric_storage() && !factors.is_weighted;
    Findings here;
    for (size_t box = 0; box < rows.boxes.size(); ++box) {
        here += sum_over_rows(rows.boxes[box].cells, [&](const Region &region) {
            Findings findings;
            rows.for_each_part(box, region, [&](const RowPart &part) {
                findings += factors.is_weighted ? convert<true>(part, level, box, factors)
                                                : convert<false>(part, level, box, factors);
                findings.asymmetry += checks ? sum_asymmetry(part, rows.layout, factors.scale) : 0;
            });
            return findings;
        });
    }
    double shares[] = {here.wrong_signs, here.deficits, here.extremes,
                       static_cast<double>(here.asymmetry)};
    double totals[4];
    hypre_MPI_Allreduce(shares, totals, 4, hypre_MPI_DOUBLE, hypre_MPI_SUM, rows.layout.comm);
    double range[] = {here.strongest, 1 / std::max(here.weakest, 1 / most_face)};
    double widest[2];
    hypre_MPI_Allreduce(range, widest, 2, hypre_MPI_DOUBLE, hypre_MPI_MAX, rows.layout.comm);
    factors.strongest = widest[0];
    factors.contrast = std::clamp<double>(widest[0], 1 / most_face, most_face) * widest[1];
    Findings all;
    all.wrong_signs = totals[0];
    all.deficits = totals[1];
    all.extremes = totals[2];
    all.asymmetry = static_cast<uint32_t>(static_cast<uint64_t>(totals[3]));
    return all;
}

} // namespace

const char *read_conductances(const MatrixRows &rows, const Level &level, RowFactors &factors) {
    constexpr uint32_t most_asymmetry = 4096;
    factors.scale = choose_scale(rows);
    factors.is_weighted = false;
    Findings findings = convert_all(rows, level, factors);
    if (findings.wrong_signs > 0) {
        return "the couplings do not all have one sign";
    }
    if (findings.deficits > 0) {
        return "a diagonal is smaller than the sum of its row's couplings";
    }
    if (findings.extremes == 0 && findings.asymmetry + most_asymmetry > 2 * most_asymmetry) {
        if (!find_row_scaling(rows, factors.scale, factors.weights)) {
            return "the matrix is not symmetric, and no scaling of its rows makes it so";
        }
        factors.is_weighted = true;
        findings = convert_all(rows, level, factors);
    }
    return findings.extremes > 0 ? "the coefficients span too many decades for single precision"
                                 : nullptr;
}

} // namespace hypre_ep::compact
