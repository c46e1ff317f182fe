// SPDX-License-Identifier: Apache-2.0 OR MIT
// BlockIlu on a device, with the same tiles and so the same result. One launch takes all tiles.
#pragma once

#include "ep/device/table.hpp"
#include "ep/grid/matrix.hpp"
#include "ep/grid/vector.hpp"

namespace hypre_ep {

class DeviceIlu {
public:
    void factor(const Matrix &a, const Int (&tile_size)[3]);
    void solve(const Vector &b, const Vector &x) const;

private:
    // It factors if there are no vectors.
    void run(const Vector *b, const Vector *x) const;

    Matrix a_;
    Int tile_size_[3]{};
    device::Table<Real> inverse_pivots_;
};

} // namespace hypre_ep
