// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/compact/matrix/conductances.hpp"

#include "ep/compact/levels/stencil.hpp"
#include "ep/compact/levels/transfer.hpp"
#include "ep/compact/matrix/on_device.hpp"
#include "ep/compact/matrix/row_scaling.hpp"

#include <iterator>

namespace hypre_ep::compact {
namespace {

Real first_coupling(const MatrixRows &rows) {
    Real first = 0;
    for (size_t box = 0; box < rows.boxes.size(); ++box) {
        const Region cells = rows.boxes[box].cells;
        for (Int row = 0; first == 0 && row < cells.size(1) * cells.size(2); ++row) {
            const Int j = cells.lo[1] + row % cells.size(1);
            const Region line = cells.plane(cells.lo[2] + row / cells.size(1)).with(1, j, j);
            rows.for_each_part(box, line, [&](const RowPart &part) {
                for (Int i = 0; first == 0 && i < part.length; ++i) {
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
    mpi::max(here, most, 2, rows.layout.comm);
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
        const Int last = layout.bounds.hi[axis];
        const Int inner = axis == 0                  ? std::min(part.length, last - part.first[0])
                          : part.first[axis] == last ? 0
                                                     : part.length;
        for (Int i = 0; i < part.length; ++i) {
            sum += asymmetry_along(axis, scale * lower[i], scale * upper[i],
                                   first + place_of(i, 0, 0), i >= inner, last);
        }
    }
    return sum;
}

void store_by_colour(const RowPart &part, const Real *values, const StoredBox &box, float *array) {
    const auto [i, j, k] = part.first;
    split_row(part.length, array + box.at(i, j, k), array + box.at(i + 1, j, k),
              [=](Int m) { return values[m]; });
}

template <bool Weighted, bool DropsFaces>
[[gnu::flatten]] Findings convert(const RowPart &part, const Level &level, size_t box,
                                  const RowFactors &factors, Real *isolated_room) {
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
    for (Int m = 0; m < part.length; ++m) {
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
    store_by_colour(part, excess, stored, level.arrays.excess);
    if constexpr (Weighted) {
        split_row(part.length, level.arrays.unweight + stored.at(i, j, k),
                  level.arrays.unweight + stored.at(i + 1, j, k),
                  [=](Int m) { return 1 / weights[m]; });
    }
    if ((flags & isolated) != 0) {
        Real *&row = factors.isolated(box, stored, j, k);
        if (row == nullptr) {
            row = packed_view(isolated_room, stored.cells).at(stored.cells.lo[0], j, k);
            std::fill_n(row, stored.cells.size(0), Real(0));
        }
        Real *inverse = row + (i - stored.cells.lo[0]);
        for (Int m = 0; m < part.length; ++m) {
            inverse[m] = inverse_if_isolated(part.centre[m], sums[m]);
        }
    }
    return {flags, strongest, weakest};
}

void clear_isolated(const Level &level, RowFactors &factors) {
    factors.first_row.resize(0);
    ptrdiff_t rows = 0;
    ptrdiff_t cells = 0;
    for (const StoredBox &box : level.storage.boxes) {
        factors.first_row.push_back(rows);
        rows += box.row_number(box.cells.hi[1], box.cells.hi[2]) + 1;
        cells += box.cells.cells();
    }
    factors.isolated_rows.assign_zeros(rows);
    factors.isolated_values.resize(cells); // it takes no memory until it is written
}

// Notes it, if the row repeats one of the nearest two that have its colours.
bool is_repeat(const MatrixRows &rows, const Level &level, size_t box, Int j, Int k) {
    const StoredBox &stored = level.storage.boxes[box];
    for (const auto &[other_j, other_k] : {std::pair(j - 2, k), std::pair(j, k - 2)}) {
        if (stored.cells.spans(1, other_j) && stored.cells.spans(2, other_k) &&
            rows.are_equal(box, j, k, other_j, other_k)) {
            level.shared_rows.note_repeat(box, stored, j, k, other_j, other_k);
            return true;
        }
    }
    return false;
}

Findings convert_on_host(const MatrixRows &rows, Level &level, bool shares_rows,
                         RowFactors &factors, bool checks) {
    clear_isolated(level, factors);
    level.shared_rows.reset(level.storage);
    const auto shares = [&](size_t box) {
        return shares_rows && !factors.is_weighted &&
               rows.boxes[box].cells.size(0) >= SharedRows::least_length;
    };
    if (rows.boxes.size() > 0) {
        const Region &cells = rows.boxes[0].cells;
        // Ghosts along x are written in every row.
        if (!shares(0) || level.storage.boxes[0].stored.size(0) > cells.size(0) ||
            !is_repeat(rows, level, 0, (cells.lo[1] + cells.hi[1]) / 2,
                       (cells.lo[2] + cells.hi[2]) / 2)) {
            level.advise_huge_pages_for_coefficients();
        }
    }
    const auto convert_part = factors.is_weighted   ? convert<true, true>
                              : factors.drops_faces ? convert<false, true>
                                                    : convert<false, false>;
    Findings here;
    Real *isolated_room = factors.isolated_values.data();
    for (size_t box = 0; box < rows.boxes.size(); ++box) {
        here += sum_over_planes(rows.boxes[box].cells, [&](const Region &region) {
            Findings findings;
            for (Int j = region.lo[1]; j <= region.hi[1]; ++j) {
                const bool repeats = shares(box) && is_repeat(rows, level, box, j, region.lo[2]);
                if (repeats && !checks) {
                    continue;
                }
                rows.for_each_part(box, region.with(1, j, j), [&](const RowPart &part) {
                    findings += repeats ? Findings()
                                        : convert_part(part, level, box, factors, isolated_room);
                    findings.asymmetry +=
                        checks ? sum_asymmetry(part, rows.layout, factors.scale) : 0;
                });
            }
            return findings;
        });
        isolated_room += rows.boxes[box].cells.cells();
    }
    level.shared_rows.finish(level.storage);
    for (size_t box = 0; (here.flags & isolated) != 0 && box < rows.boxes.size(); ++box) {
        const StoredBox &stored = level.storage.boxes[box];
        Real **table = factors.isolated_rows.data() + factors.first_row[box];
        for (ptrdiff_t row = 0; row <= stored.row_number(stored.cells.hi[1], stored.cells.hi[2]);
             ++row) {
            table[row] = table[row + level.shared_rows.to_source(box, row)];
        }
    }
    return here;
}

// Collective.
Findings convert_all(const MatrixRows &rows, Level &level, bool shares_rows, RowFactors &factors) {
    const bool checks = !rows.has_symmetric_storage() && !factors.is_weighted && !factors.is_wide;
    const Findings here = level.storage.is_on_device
                              ? convert_on_device(rows, level, factors, checks)
                              : convert_on_host(rows, level, shares_rows, factors, checks);
    factors.has_shared_rows =
        std::any_of(level.storage.boxes.begin(), level.storage.boxes.end(),
                    [](const StoredBox &box) { return box.to_shared != nullptr; });
    factors.has_isolated = (here.flags & isolated) != 0;
    constexpr Flag shared[] = {wrong_sign, deficit, large_deficit, extreme, isolated, far_from_one};
    double shares[1 + std::size(shared)] = {static_cast<double>(here.asymmetry)};
    std::transform(shared, std::end(shared), shares + 1,
                   [&](Flag flag) { return (here.flags & flag) != 0 ? 1 : 0; });
    double totals[std::size(shares)];
    mpi::sum(shares, totals, std::size(shares), rows.layout.comm);
    const double strongest = here.strongest;
    mpi::max(&strongest, &factors.strongest, 1, rows.layout.comm);
    Findings all;
    for (size_t number = 0; number < std::size(shared); ++number) {
        all.flags |= totals[1 + number] > 0 ? shared[number] : int64_t{0};
    }
    all.asymmetry = static_cast<uint32_t>(static_cast<uint64_t>(totals[0]));
    return all;
}

// Collective. Sets an array to 1 at the isolated cells, ghosts included.
void mark_isolated(const Level &level, const RowFactors &factors, Storage &marks) {
    const auto same = [](const Region &cells) { return cells; };
    const auto with_ghosts = [](const Region &cells) { return cells.grown(1); };
    const Layout &layout = level.layout;
    marks.allocate(layout, same, with_ghosts, 1, false, false);
    for (size_t box = 0; box < marks.boxes.size(); ++box) {
        const Region &cells = marks.boxes[box].cells;
        for_each_ijk(cells.with(0, cells.lo[0], cells.lo[0]), [&](Int i, Int j, Int k) {
            if (const Real *row = factors.isolated(box, level.storage.boxes[box], j, k)) {
                std::transform(row, row + cells.size(0),
                               marks.array(0) + marks.boxes[box].number(i, j, k),
                               [](Real inverse) { return inverse != 0 ? 1.0F : 0.0F; });
            }
        });
    }
    Transfer ghosts;
    ghosts.plan(layout, {layout, marks, same}, {layout, marks, with_ghosts});
    ghosts.run(marks.array(0), marks.array(0));
}

bool is_nearly_zero(uint32_t asymmetry) {
    constexpr uint32_t most = 4096;
    return asymmetry + most <= 2 * most;
}

} // namespace

const char *read_conductances(MatrixRows &rows, Level &level, bool shares_rows,
                              RowFactors &factors) {
    factors.scale = choose_scale(rows, level);
    factors.device_weights.clear();
    factors.is_weighted = factors.has_fixed_cells = false;
    factors.is_near = factors.is_wide = !rows.matrix().stencil.is_star();
    factors.drops_faces = level.storage.is_on_device;
    Findings findings = convert_all(rows, level, shares_rows, factors);
    if ((findings.flags & (extreme | far_from_one)) != 0) {
        // The first coupling may have been far from the strongest, which now gets most of the
        // range.
        const int shift = std::isnormal(factors.strongest)
                              ? std::ilogb(most_face) / 3 - std::ilogb(factors.strongest)
                              : 0;
        const bool rescales = shift != 0;
        factors.scale = std::ldexp(factors.scale, shift);
        if (!std::exchange(factors.drops_faces, true) || rescales) {
            findings = convert_all(rows, level, shares_rows, factors);
        }
    }
    if ((findings.flags & wrong_sign) != 0) {
        return "the couplings do not all have one sign";
    }
    // A coupling across such a row's corner would move onto its faces.
    if (factors.is_wide && (findings.flags & isolated) != 0) {
        return "a stencil of more than 7 points has rows without couplings";
    }
    const bool on_device = level.storage.is_on_device;
    // A boundary value may be a row without couplings, on which its neighbours still depend.
    Storage fixed_cells;
    if (!is_nearly_zero(findings.asymmetry) && (findings.flags & isolated) != 0 && !on_device) {
        mark_isolated(level, factors, fixed_cells);
        rows.fixed_cells = &fixed_cells;
        factors.has_fixed_cells = true;
        findings = convert_all(rows, level, shares_rows, factors);
    }
    const bool is_symmetric = is_nearly_zero(findings.asymmetry);
    if ((findings.flags & (is_symmetric || on_device ? deficit : large_deficit)) != 0) {
        return "a diagonal is smaller than the sum of its row's couplings";
    }
    if ((findings.flags & extreme) == 0 && !is_symmetric) {
        const auto fits = [&](double tolerance) {
            return find_row_scaling(rows, factors.scale, tolerance, factors.weights);
        };
        const bool is_exact =
            on_device ? find_row_scaling_on_device(rows, factors) : fits(exact_fit);
        if (!is_exact && (on_device || !fits(near_fit))) {
            return "the matrix is not symmetric, and no scaling of its rows makes it nearly so";
        }
        factors.is_near = !is_exact || (findings.flags & deficit) != 0;
        factors.is_weighted = true;
        findings = convert_all(rows, level, shares_rows, factors);
    }
    return (findings.flags & extreme) != 0
               ? "the coefficients span too many decades for single precision"
               : nullptr;
}

} // namespace hypre_ep::compact
