// SPDX-License-Identifier: Apache-2.0 OR MIT
// Asks for huge pages where a Struct array is written. Its outer ghosts never are, and on a thin
// box they are most of it.
#pragma once

#include "_hypre_struct_mv.h"

#include <cstddef>

namespace hypre_ep {

// `data` is the matrix's own, or a copy with the same indices and values of another size.
void advise_huge_pages(hypre_StructMatrix *matrix, void *data, size_t value_size);

} // namespace hypre_ep
