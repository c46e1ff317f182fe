// SPDX-License-Identifier: Apache-2.0 OR MIT
// Lets the kernels read a constant-coefficient matrix as any other. Each constant is repeated along
// one row, which stands for all rows of its box and so stays in the cache.
#pragma once

#include "ep/grid/matrix.hpp"

namespace hypre_ep {

class ConstantRows {
public:
    // The result holds until the next call. A matrix with varying coefficients is returned as it
    // is.
    Matrix expand(Matrix matrix);

private:
    Array<Real> values_;
    Array<Int> starts_;
    Array<Coefficients<Real>> boxes_;
};

} // namespace hypre_ep
