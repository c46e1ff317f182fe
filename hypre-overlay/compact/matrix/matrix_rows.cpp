// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/compact/matrix/matrix_rows.hpp"

#include <functional>

namespace hypre_ep::compact {

const char *obstacle_in(const Stencil &stencil) {
    int seen = 0;
    for (int e = 0; e < stencil.count; ++e) {
        const int(&step)[3] = stencil.offset[e];
        const int bit = 1 << (13 + step[0] + 3 * step[1] + 9 * step[2]);
        if ((seen & bit) != 0) {
            return "the stencil has one neighbour twice";
        }
        seen |= bit;
    }
    return device::in_use() && !stencil.is_star()
               ? "on a device, the stencil must be a 5- or 7-point one"
               : nullptr;
}

MatrixRows::MatrixRows(const Matrix &a, const Layout &given, const CallerBoxes &caller)
    : layout(given), boxes(caller), a_(a), is_wide_(!a.stencil.is_star()) {
    for (int e = 0; e < a.stencil.count; ++e) {
        for (int axis = 0; axis < 3; ++axis) {
            if (const int step = a.stencil.offset[e][axis]; step != 0) {
                entry_[axis][step > 0 ? 1 : 0] = a.stencil.entry[e];
            }
        }
    }
    const bool has_holes = layout.has_holes();
    const auto region_of = [&](size_t box) {
        return has_holes ? layout.boxes[box].cells : layout.bounds;
    };
    const BoxTree present(has_holes ? layout.boxes.size() : 1, region_of);
    Array<Int> near;
    Array<Region> missing;
    const auto find_edges = [&](const Region &cells, int axis, int side) {
        const Int inside = side == 0 ? cells.lo[axis] : cells.hi[axis];
        const Region beyond = cells.with(axis, inside - 1 + 2 * side, inside - 1 + 2 * side);
        missing.resize(0);
        missing.push_back(beyond);
        layout.find_near(present, beyond, near);
        for (const Int box : near) {
            layout.for_each_image(region_of(box), beyond, [&](const Int(&shift)[3]) {
                subtract(missing, region_of(box).moved(shift));
            });
        }
        for (const Region &part : missing) {
            edges_.push_back({part.with(axis, inside, inside), axis, side});
        }
    };
    for (const RankBox &box : boxes.own) {
        first_edge_.push_back(edges_.size());
        for (int axis = 0; axis < 3; ++axis) {
            find_edges(box.cells, axis, 0);
            find_edges(box.cells, axis, 1);
        }
    }
    first_edge_.push_back(edges_.size());
}

bool MatrixRows::are_equal(size_t box, Int j, Int k, Int other_j, Int other_k) const {
    const Region &cells = boxes[box].cells;
    const auto is_same = [](const Real *one, const Real *other, Int length) {
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bits give equal results
        return one == other || memcmp(one, other, length * sizeof(Real)) == 0;
    };
    // One diagonal entry tells most rows of a varying matrix apart.
    const View<Real> centre = boxes.shifted(a_[boxes[box].number].of(a_.stencil.centre));
    const Int middle = cells.lo[0] + cells.size(0) / 2;
    bool is_equal = is_same(centre.at(middle, j, k), centre.at(middle, other_j, other_k), 1);
    for (Int i = cells.lo[0]; is_equal && i <= cells.hi[0]; i += RowPart::max_length) {
        const Int length = std::min(RowPart::max_length, cells.hi[0] + 1 - i);
        RowPart one;
        RowPart other;
        read(box, {i, j, k}, length, one);
        read(box, {i, other_j, other_k}, length, other);
        is_equal = is_same(one.centre, other.centre, length);
        for (int face = 0; is_equal && face < 6; ++face) {
            is_equal = is_same(one.coupling[face / 2][face % 2], other.coupling[face / 2][face % 2],
                               length);
        }
    }
    return is_equal;
}

// A coupling moves onto one face for each axis that it crosses, and the row keeps its sum. For a
// smooth solution, that is the same operator.
void MatrixRows::read_wide(size_t box, RowPart &part) const {
    const Coefficients<Real> values = a_[boxes[box].number];
    const Int length = part.length;
    const auto given = [&](int entry) -> const Real * {
        return boxes.shifted(values.of(entry)).at(part.first[0], part.first[1], part.first[2]);
    };
    Real *centre = part.centre_copy;
    part.centre = centre;
    std::copy_n(given(a_.stencil.centre), length, centre);
    for (int face = 0; face < 6; ++face) {
        Real *sum = part.coupling_copy[face / 2][face % 2];
        part.coupling[face / 2][face % 2] = sum;
        std::fill_n(sum, length, Real(0));
    }
    for (int e = 0; e < a_.stencil.count; ++e) {
        int step[3];
        for (int axis = 0; axis < 3; ++axis) {
            step[axis] = a_.grid.period[axis] == 1 ? 0 : a_.stencil.offset[e][axis];
        }
        Real coupling[RowPart::max_length];
        std::copy_n(given(a_.stencil.entry[e]), length, coupling);
        for (size_t number = first_edge_[box]; number < first_edge_[box + 1]; ++number) {
            if (const Edge &edge = edges_[number]; step[edge.axis] == 2 * edge.side - 1) {
                const auto [begin, end] = edge.cells_in(part);
                std::fill(coupling + std::min(begin, end), coupling + end, Real(0));
            }
        }
        const auto add_to = [&](Real *sum, Real times) {
            HYPRE_EP_SIMD
            for (Int i = 0; i < length; ++i) {
                sum[i] += times * coupling[i];
            }
        };
        Real faces = 0;
        for (int axis = 0; axis < 3; ++axis) {
            if (step[axis] != 0) {
                add_to(part.coupling_copy[axis][step[axis] > 0 ? 1 : 0], 1);
                ++faces;
            }
        }
        add_to(centre, 1 - faces);
    }
}

void MatrixRows::read(size_t box, const Int (&first)[3], Int length, RowPart &part) const {
    const Coefficients<Real> values = a_[boxes[box].number];
    const auto [i, j, k] = first;
    std::copy_n(first, 3, part.first);
    part.length = length;
    if (is_wide_) {
        read_wide(box, part);
        return;
    }
    static constexpr Real zeros[RowPart::max_length]{};
    const auto given = [&, i = i, j = j, k = k](int entry) -> const Real * {
        return entry < 0 ? zeros : boxes.shifted(values.of(entry)).at(i, j, k);
    };
    const auto changeable = [=](const Real *&row, Real *copy) {
        if (row != copy) {
            std::copy_n(std::exchange(row, copy), length, copy);
        }
        return copy;
    };
    part.centre = given(a_.stencil.centre);
    for (int axis = 0; axis < 3; ++axis) {
        for (int side = 0; side < 2; ++side) {
            const Real *coupling = part.coupling[axis][side] = given(entry_[axis][side]);
            if (a_.grid.period[axis] == 1) { // a cell is its own neighbour
                Real *centre = changeable(part.centre, part.centre_copy);
                std::transform(centre, centre + length, coupling, centre, std::plus<>());
            }
        }
    }
    for (int face = 0; fixed_cells != nullptr && face < 6; ++face) {
        const StoredBox &stored = fixed_cells->boxes[box];
        const auto [axis, side] = std::pair(face / 2, face % 2);
        const float *is_fixed =
            fixed_cells->array(0) + stored.number(i, j, k) + (2 * side - 1) * stored.stride[axis];
        float any = 0;
#pragma omp simd reduction(+ : any)
        for (Int m = 0; m < length; ++m) {
            any += is_fixed[m];
        }
        if (any > 0) {
            Real *coupling = changeable(part.coupling[axis][side], part.coupling_copy[axis][side]);
            std::transform(coupling, coupling + length, is_fixed, coupling,
                           [](Real value, float drops) { return value * (1 - drops); });
        }
    }
    for (size_t e = first_edge_[box]; e < first_edge_[box + 1]; ++e) {
        const Edge &edge = edges_[e];
        const auto [begin, end] = edge.cells_in(part);
        if (begin >= end) {
            continue;
        }
        const Real *&coupling = part.coupling[edge.axis][edge.side];
        if (end - begin == length) {
            coupling = zeros;
        } else if (std::any_of(coupling + begin, coupling + end,
                               [](Real value) { return value != 0; })) {
            std::fill_n(changeable(coupling, part.coupling_copy[edge.axis][edge.side]) + begin,
                        end - begin, Real(0));
        }
    }
}

} // namespace hypre_ep::compact
