// SPDX-License-Identifier: Apache-2.0 OR MIT
// The caller's matrix by the layout's indices, as 7 points, and without the couplings that lead to
// no cell.
#pragma once

#include "ep/compact/levels/layout.hpp"
#include "ep/compact/levels/storage.hpp"
#include "ep/grid/matrix.hpp"

namespace hypre_ep::compact {

// The caller's boxes on this rank, without the empty ones.
struct CallerBoxes {
    const RankBox &operator[](size_t box) const { return own.first[box]; }
    size_t size() const { return own.last - own.first; }

    // Of a matrix's or a vector's box, by the layout's indices.
    View<Real> shifted(View<Real> view) const {
        view.shift += origin[0] + origin[1] * view.row + origin[2] * view.plane;
        return view;
    }

    Span<RankBox> own{};
    Int origin[3]{};
};

// Part of a row of cells.
struct RowPart {
    static constexpr Int max_length = 256;

    Int first[3];
    Int length;
    const Real *centre;
    const Real *coupling[3][2]; // by axis, to the lower and the upper neighbour
    // For the values that differ from the caller's.
    alignas(cache_line) Real centre_copy[max_length];
    Real coupling_copy[3][2][max_length];
};

// Returns why the stencil does not suit the cycle, or null.
const char *obstacle_in(const Stencil &stencil);

class MatrixRows {
public:
    MatrixRows(const Matrix &a, const Layout &given, const CallerBoxes &caller);

    // Calls `visit(a RowPart)` for all of `region`, in the order of its cells.
    template <class Visit>
    void for_each_part(size_t box, const Region &region, const Visit &visit) const {
        RowPart part;
        Int at[3];
        for (at[2] = region.lo[2]; at[2] <= region.hi[2]; ++at[2]) {
            for (at[1] = region.lo[1]; at[1] <= region.hi[1]; ++at[1]) {
                for (at[0] = region.lo[0]; at[0] <= region.hi[0]; at[0] += RowPart::max_length) {
                    read(box, at, std::min(RowPart::max_length, region.hi[0] + 1 - at[0]), part);
                    visit(part);
                }
            }
        }
    }

    // Whether two whole rows of a box have the same coefficients.
    bool are_equal(size_t box, Int j, Int k, Int other_j, Int other_k) const;

    bool has_symmetric_storage() const { return a_.arrays < a_.stencil.entries && !a_.is_constant; }

    // Cells with no neighbour on one side.
    struct Edge {
        // The first of them in `part`, and the end.
        std::pair<Int, Int> cells_in(const RowPart &part) const {
            const auto [i, j, k] = part.first;
            const bool is_met = cells.spans(1, j) && cells.spans(2, k);
            return {std::max<Int>(cells.lo[0] - i, 0),
                    is_met ? std::clamp<Int>(cells.hi[0] + 1 - i, 0, part.length) : 0};
        }

        Region cells;
        int axis;
        int side;
    };

    // For a device, which reads the rows itself.
    const Matrix &matrix() const { return a_; }
    int entry(int axis, int side) const { return entry_[axis][side]; }
    const Array<Edge> &edges() const { return edges_; }
    size_t first_edge(size_t box) const { return first_edge_[box]; }

    const Layout &layout;
    const CallerBoxes &boxes;
    // If it is set, its array is 1 at cells whose values are given. Couplings to those are dropped.
    const Storage *fixed_cells = nullptr;

private:
    void read(size_t box, const Int (&first)[3], Int length, RowPart &part) const;
    void read_wide(size_t box, RowPart &part) const;

    const Matrix &a_;
    bool is_wide_;
    int entry_[3][2]{{-1, -1}, {-1, -1}, {-1, -1}};
    Array<Edge> edges_;
    Array<size_t> first_edge_; // of each box
};

} // namespace hypre_ep::compact
