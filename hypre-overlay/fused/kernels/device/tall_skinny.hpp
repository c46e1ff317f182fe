// SPDX-License-Identifier: Apache-2.0 OR MIT
// TallSkinny's products on a device.
#pragma once

#include "ep/fused/kernels/tall_skinny.hpp"

namespace hypre_ep::device {

// out = left' right, or at least its lower triangle. It waits once.
void multiply(Columns left, Columns right, bool only_lower, DenseMatrix &out);

// to += sign from factors. It does not wait.
void add_combinations(Columns from, const DenseMatrix &factors, Real sign, Columns to);

} // namespace hypre_ep::device
