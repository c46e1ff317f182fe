// SPDX-License-Identifier: Apache-2.0 OR MIT
// The steps of read_conductances that touch a device's matrix. None communicates but the last.
#pragma once

#include "ep/compact/matrix/conversion.hpp"

namespace hypre_ep::compact {

// The strongest lower coupling of the first cell that has any.
Real first_coupling_on_device(const MatrixRows &rows, const Level &level);

Findings convert_on_device(const MatrixRows &rows, const Level &level, RowFactors &factors,
                           bool checks_symmetry);

// The search follows paths of cells, so the host makes it, on a copy of the matrix.
bool find_row_scaling_on_device(const MatrixRows &rows, RowFactors &factors);

} // namespace hypre_ep::compact
