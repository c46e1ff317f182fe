// SPDX-License-Identifier: Apache-2.0 OR MIT
// Reads the caller's matrix A as the symmetric matrix S = scale D A, with D diagonal and positive.
#pragma once

#include "ep/grid/field.hpp"
#include "ep/multigrid/compact/finest/matrix_rows.hpp"
#include "ep/multigrid/compact/level.hpp"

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
    // Whether a row of cells holds one that has no neighbours.
    char &has_isolated(size_t box, const Region &cells, HYPRE_Int j, HYPRE_Int k) const {
        return flags[first_flag[box] + j - cells.lo[1] +
                     static_cast<size_t>(cells.size(1)) * (k - cells.lo[2])];
    }

    Real scale = 1;       // a power of two, with A's sign
    double strongest = 0; // of S's faces
    double contrast = 1;  // that over the weakest
    bool is_weighted = false;
    bool drops_faces = false; // looking for them slows the host down, so it is done on demand
    Field<Real> weights;      // D
    // One over the diagonal where a cell has no neighbours, and 0 elsewhere. Such rows may have any
    // size, so they are solved in the caller's precision and take no part in the cycle.
    Field<Real> isolated;
    Array<char> flags;
    Array<size_t> first_flag; // of each box
    // On a device these take the place of the two fields, if they are needed.
    DeviceField device_weights;
    DeviceField device_isolated;
};

// Collective. Sets the level's faces and excess, without ghosts. Returns why it cannot, or null.
const char *read_conductances(const MatrixRows &rows, const Level &level, RowFactors &factors);

} // namespace hypre_ep::compact
