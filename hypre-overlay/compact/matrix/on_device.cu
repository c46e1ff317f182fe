// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/compact/matrix/on_device.hpp"

#include "ep/compact/matrix/row_scaling.hpp"
#include "ep/grid/device_cells.hpp"

namespace hypre_ep::compact {
namespace {

using device::Cell;

struct Row {
    Real centre;
    Real coupling[3][2];
};

// MatrixRows for one box.
class BoxRows {
public:
    BoxRows(const MatrixRows &rows, size_t box, const MatrixRows::Edge *all_edges)
        : inner_(rows.boxes[box].cells.grown(-1)), edges_(all_edges + rows.first_edge(box)),
          edge_count_(static_cast<int>(rows.first_edge(box + 1) - rows.first_edge(box))) {
        const Matrix &a = rows.matrix();
        const Coefficients<Real> values = a[rows.boxes[box].number];
        centre_ = rows.boxes.shifted(values.of(a.stencil.centre));
        for (int axis = 0; axis < 3; ++axis) {
            is_own_neighbour_[axis] = a.grid.period[axis] == 1;
            for (int side = 0; side < 2; ++side) {
                const int entry = rows.entry(axis, side);
                exists_[axis][side] = entry >= 0;
                offset_[axis][side] =
                    entry >= 0 ? values.starts[entry] - values.starts[a.stencil.centre] : 0;
            }
        }
    }

    HYPRE_EP_KERNEL Row read(const Cell &cell) const {
        int missing = 0;
        if (!contains(inner_, cell)) {
            for (const MatrixRows::Edge *edge = edges_; edge < edges_ + edge_count_; ++edge) {
                missing |= contains(edge->cells, cell) ? 1 << (2 * edge->axis + edge->side) : 0;
            }
        }
        const Real *values = &cell.of(centre_);
        Row row{*values, {}};
        HYPRE_EP_UNROLL for (int face = 0; face < 6; ++face) {
            const int axis = face / 2;
            const Real coupling = exists_[axis][face % 2] ? values[offset_[axis][face % 2]] : 0;
            row.centre += is_own_neighbour_[axis] ? coupling : 0;
            row.coupling[axis][face % 2] = (missing >> face & 1) != 0 ? 0 : coupling;
        }
        return row;
    }

private:
    HYPRE_EP_KERNEL static bool contains(const Region &region, const Cell &cell) {
        return region.spans(0, cell.i) && region.spans(1, cell.j) && region.spans(2, cell.k);
    }

    View<Real> centre_;
    Int offset_[3][2]{};
    bool exists_[3][2]{};
    bool is_own_neighbour_[3]{};
    Region inner_;
    const MatrixRows::Edge *edges_;
    int edge_count_;
};

struct First {
    HYPRE_EP_KERNEL void operator+=(const First &other) {
        *this = other.coupling != 0 && (coupling == 0 || other.place < place) ? other : *this;
    }

    ptrdiff_t place;
    Real coupling;
};

struct FindFirst {
    using Result = First;

    HYPRE_EP_KERNEL First operator()(const Cell &cell) const {
        const Row row = rows.read(cell);
        Real first = 0;
        HYPRE_EP_UNROLL for (const auto &sides : row.coupling) {
            first = std::abs(sides[0]) > std::abs(first) ? sides[0] : first;
        }
        return {box.number(cell.i, cell.j, cell.k), first};
    }

    BoxRows rows;
    StoredBox box;
};

struct Convert {
    using Result = Findings;

    HYPRE_EP_KERNEL Findings operator()(const Cell &cell) const {
        const Row row = rows.read(cell);
        const ptrdiff_t at = box.at(cell.i, cell.j, cell.k);
        Real excess = 0;
        Real sum = 0;
        Real strongest = 0;
        Real weakest = most_face;
        const int64_t flags = convert_row<true>(
            weights.data != nullptr ? scale * cell.of(weights) : scale, row.centre,
            [&](int axis, int side) { return row.coupling[axis][side]; },
            [&](int axis, Real face) {
                if (bounds.size(axis) > 1) {
                    arrays.face[axis][at] = static_cast<float>(face);
                }
            },
            excess, sum, strongest, weakest);
        arrays.excess[at] = static_cast<float>(excess);
        if (weights.data != nullptr) {
            arrays.unweight[at] = static_cast<float>(1 / cell.of(weights));
        }
        if (isolated.data != nullptr) {
            cell.of(isolated) = inverse_if_isolated(row.centre, sum);
        }
        Findings findings(flags, strongest, weakest);
        HYPRE_EP_UNROLL for (int axis = 0; axis < 3; ++axis) {
            if (checks_symmetry) {
                findings.asymmetry +=
                    asymmetry_along(axis, scale * row.coupling[axis][0],
                                    scale * row.coupling[axis][1], place_of(cell.i, cell.j, cell.k),
                                    cell.along(axis) == bounds.hi[axis], bounds.hi[axis]);
            }
        }
        return findings;
    }

    BoxRows rows;
    StoredBox box;
    Arrays arrays;
    Region bounds;
    Real scale;
    View<Real> weights;
    View<Real> isolated;
    bool checks_symmetry;
};

// Calls `body_of(box, its rows)`, and returns the sum over `region_of(box)`.
template <class Body, class RegionOf, class BodyOf>
typename Body::Result sum_over_rows(const MatrixRows &rows, const RegionOf &region_of,
                                    const BodyOf &body_of) {
    const size_t bytes = rows.edges().size() * sizeof(MatrixRows::Edge);
    const device::Buffer edges(device::Space::device, bytes);
    device::upload(rows.edges().data(), bytes, edges.as<void>());
    device::Batch<device::Cells<Body>> batch;
    for (size_t box = 0; box < rows.boxes.size(); ++box) {
        device::Cells<Body>::add(batch, region_of(box),
                                 body_of(box, BoxRows(rows, box, edges.as<MatrixRows::Edge>())));
    }
    return device::sum_of<typename Body::Result>([&](auto *total) { batch.submit(total); });
}

} // namespace

Real first_coupling_on_device(const MatrixRows &rows, const Level &level) {
    Real first = 0;
    // Most matrices show one in their first plane.
    for (const bool is_whole : {false, true}) {
        const auto region_of = [&](size_t box) {
            const Region &cells = rows.boxes[box].cells;
            return is_whole ? cells : cells.with(2, cells.lo[2], cells.lo[2] - (box > 0 ? 1 : 0));
        };
        const auto body_of = [&](size_t box, const BoxRows &own) {
            return FindFirst{own, level.storage.boxes[box]};
        };
        first = first != 0 ? first : sum_over_rows<FindFirst>(rows, region_of, body_of).coupling;
    }
    return first;
}

Findings convert_on_device(const MatrixRows &rows, const Level &level, RowFactors &factors,
                           bool checks_symmetry) {
    const auto convert = [&] {
        return sum_over_rows<Convert>(
            rows, [&](size_t box) { return rows.boxes[box].cells; },
            [&](size_t box, const BoxRows &own) {
                return Convert{own,
                               level.storage.boxes[box],
                               level.arrays,
                               level.layout.bounds,
                               factors.scale,
                               factors.device_weights[box],
                               factors.device_isolated[box],
                               checks_symmetry};
            });
    };
    const Findings findings = convert();
    if ((findings.flags & isolated) == 0) {
        factors.device_isolated.clear();
    } else if (!factors.device_isolated.exists()) {
        factors.device_isolated.allocate(rows.boxes);
        convert();
    }
    return findings;
}

bool find_row_scaling_on_device(const MatrixRows &rows, RowFactors &factors) {
    Matrix copy = rows.matrix();
    const Array<Real> values(copy.size);
    device::download(std::exchange(copy.data, values.data()), values.size() * sizeof(Real),
                     values.data());
    Field<Real> weights;
    if (!find_row_scaling(MatrixRows(copy, rows.layout, rows.boxes), factors.scale, exact_fit,
                          weights)) {
        return false;
    }
    factors.device_weights.allocate(rows.boxes);
    for (size_t box = 0; box < rows.boxes.size(); ++box) {
        device::upload(weights[static_cast<Int>(box)].data,
                       rows.boxes[box].cells.cells() * sizeof(Real),
                       factors.device_weights[box].data);
    }
    return true;
}

} // namespace hypre_ep::compact
