// SPDX-License-Identifier: Apache-2.0 OR MIT
// Finds the positive D that makes D A symmetric, for a matrix whose rows were divided by a cell's
// volume or by their diagonal. Along any path of cells, D(j) / D(i) = A(i, j) / A(j, i).
#pragma once

#include "ep/compact/matrix/matrix_rows.hpp"
#include "ep/grid/field.hpp"

namespace hypre_ep::compact {

// By how much two paths may differ, as a share of the larger weight. More than the second comes
// from strong advection.
constexpr double exact_fit = 1e-3;
constexpr double near_fit = 0.5;

// Collective. `scale` brings the couplings near -1. Returns whether there is such a D.
bool find_row_scaling(const MatrixRows &rows, Real scale, double tolerance, Field<Real> &weights);

} // namespace hypre_ep::compact
