// SPDX-License-Identifier: Apache-2.0 OR MIT
// The operators of the cycle. Each acts on whole rows of one of a level's boxes.
#pragma once

#include "ep/multigrid/compact/level.hpp"

namespace hypre_ep::compact {

enum Colour { red, black };

// With z = (b + sum of face x(neighbour)) / diagonal:
enum class Sweep {
    from_zero,     // x = b / diagonal
    gauss_seidel,  // x = z
    sor_from_zero, // x = weight z
    sor,           // x += weight (z - x)
};

// A half sweep.
void relax(const Level &level, size_t box, const Region &rows, Colour colour, Sweep sweep);

// A Gauss-Seidel sweep of the black cells comes before the first of these two, and after the
// second. It leaves them no residual and overwrites their correction, so only the red cells need
// work.

// aggregate = sum of b - A x over its cells, for the aggregates that end in `rows`
void restrict_residual(const Level &level, size_t box, const Region &rows);

// x += its aggregate's value
void interpolate(const Level &level, size_t box, const Region &rows);

// <b, x> for each of `rows`, without ghosts. `sums` has a place for each of the box's rows.
void dot_rows(const Level &level, size_t box, const Region &rows, float *sums);

} // namespace hypre_ep::compact
