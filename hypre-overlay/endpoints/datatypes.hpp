// SPDX-License-Identifier: Apache-2.0 OR MIT
// MPI's predefined types and operations, worked without calling MPI. Any other ends the job.
#pragma once

#include "_hypre_utilities.h"

namespace hypre_ep {

int bytes_of(long long count, hypre_MPI_Datatype type);

// total[i] = total[i] op more[i]
void combine(void *total, const void *more, int count, hypre_MPI_Datatype type, hypre_MPI_Op op);

} // namespace hypre_ep
