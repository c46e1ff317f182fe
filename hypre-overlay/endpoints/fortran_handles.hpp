// SPDX-License-Identifier: Apache-2.0 OR MIT
// Communicators as Fortran knows them.
#pragma once

#include "_hypre_utilities.h"

namespace hypre_ep {

// The reverse of hypre_MPI_Comm_f2c.
hypre_int communicator_in_fortran(MPI_Comm comm);

} // namespace hypre_ep
