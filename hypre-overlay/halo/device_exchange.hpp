// SPDX-License-Identifier: Apache-2.0 OR MIT
// A halo exchange of device data: at most one launch to pack, one to copy locally and one to
// unpack, from the first exchange on. The messages are stock's, so the other rank may take any
// path.
#pragma once

#include "_hypre_struct_mv.h"

namespace hypre_ep {

hypre_CommHandle *start_on_device(hypre_CommPkg &package, HYPRE_Complex *send_data,
                                  HYPRE_Complex *recv_data, HYPRE_Int action, HYPRE_Int tag);

// Returns false for a handle that start_on_device did not give.
bool finish_on_device(hypre_CommHandle *handle);

void destroy_device_plan(hypre_CommPkg &package);

} // namespace hypre_ep
