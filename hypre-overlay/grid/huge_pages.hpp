// SPDX-License-Identifier: Apache-2.0 OR MIT
// Asks for huge pages where a Struct array is written. Its outer ghosts never are, and on a thin
// box they are most of it.
#pragma once

#include "ep/grid/matrix.hpp"
#include "ep/grid/vector.hpp"

namespace hypre_ep {

// `data` is the matrix's own, or a copy with the same indices and values of another size.
void advise_huge_pages(const Matrix &matrix, void *data, size_t value_size);
void advise_huge_pages(const Vector &vector);

} // namespace hypre_ep
