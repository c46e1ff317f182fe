// SPDX-License-Identifier: Apache-2.0 OR MIT
#pragma once

#include "_hypre_struct_mv.h"

namespace hypre_ep {

// Starts to fill the ghosts of x, which must be laid out as the vector of `matvec_data` was.
inline hypre_CommHandle *start_ghosts(void *matvec_data, hypre_StructVector *x) {
    hypre_CommHandle *handle = nullptr;
    hypre_InitializeIndtComputations(hypre_StructMatvecComputePkg(matvec_data),
                                     hypre_StructVectorData(x), &handle);
    return handle;
}

} // namespace hypre_ep
