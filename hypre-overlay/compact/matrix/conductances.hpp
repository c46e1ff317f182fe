// SPDX-License-Identifier: Apache-2.0 OR MIT
// Reads the caller's matrix A as the symmetric matrix S = scale D A, with D diagonal and positive.
// If there is no such matrix, one that is near will do for the cycle.
#pragma once

#include "ep/compact/levels/level.hpp"
#include "ep/compact/matrix/matrix_rows.hpp"
#include "ep/grid/field.hpp"

namespace hypre_ep::compact {

// Values for the caller's cells, on a device. Until it has any, its views have no data.
class DeviceField {
public:
    void allocate(const CallerBoxes &boxes) {
        ptrdiff_t cells = 0;
        for (const RankBox &box : boxes.own) {
            cells += box.cells.cells();
        }
        values_.resize(cells);
        views_.resize(0);
        Real *next = values_.data();
        for (const RankBox &box : boxes.own) {
            views_.push_back(packed_view(std::exchange(next, next + box.cells.cells()), box.cells));
        }
    }

    void clear() { values_.resize(0); }
    bool exists() const { return values_.size() > 0; }
    View<Real> operator[](size_t box) const { return exists() ? views_[box] : View<Real>{}; }

private:
    device::Table<Real> values_;
    Array<View<Real>> views_;
};

// What S leaves out of A. Fields have the layout's indices.
struct RowFactors {
    // For a row of cells that holds one with no neighbours, and else null: one over the diagonal of
    // such cells, and 0 for the others. They may have any size, so they are solved in the caller's
    // precision and take no part in the cycle.
    Real *&isolated(size_t box, const StoredBox &stored, Int j, Int k) const {
        return isolated_rows[first_row[box] + stored.row_number(j, k)];
    }

    Real scale = 1;               // a power of two, with A's sign
    double strongest = 0;         // of S's faces
    bool is_near = false;         // S is not quite scale D A
    bool is_wide = false;         // since A has more than 7 points
    bool has_fixed_cells = false; // A may have couplings to isolated cells, which S lacks
    bool is_weighted = false;
    bool drops_faces = false;     // looking for them slows the host down, so it is done on demand
    Field<Real> weights;          // D
    bool has_shared_rows = false; // these two hold for this rank
    bool has_isolated = false;
    Array<Real *> isolated_rows;
    Array<ptrdiff_t> first_row; // of each box
    Array<Real> isolated_values;
    // On a device these take the place of the weights and the rows, if they are needed.
    DeviceField device_weights;
    DeviceField device_isolated;
};

// Collective. Sets the level's faces and excess, without ghosts, and finds its shared rows if
// `shares_rows`. Returns why it cannot, or null.
const char *read_conductances(MatrixRows &rows, Level &level, bool shares_rows,
                              RowFactors &factors);

} // namespace hypre_ep::compact
