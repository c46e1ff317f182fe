// SPDX-License-Identifier: Apache-2.0 OR MIT
// A package's exchange of device data, from its first on. The messages are stock's, so the other
// rank may take any path.
#pragma once

#include "ep/adapter/halo/running.hpp"
#include "ep/halo/transports/device.hpp"

namespace hypre_ep {

hypre_CommHandle *start_on_device(hypre_CommPkg &package, HYPRE_Complex *send_data,
                                  HYPRE_Complex *recv_data, bool accumulate, HYPRE_Int tag);

} // namespace hypre_ep
