// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/fused/kernels/obstacles.hpp"

#include "_hypre_utilities.h"
#include "ep/runtime/context.hpp"

namespace hypre_ep {

bool is_in_reach(const Matrix &matrix) {
    return matrix.on_host || device::in_use();
}

const char *obstacle_to_fusing(const Matrix &matrix, Constants constants) {
    if (!settings().fused) {
        return "HYPRE_EP_FUSED is 0";
    }
    if (!values_can_fuse) {
        return "hypre's values are neither double nor float";
    }
    if (!is_in_reach(matrix)) {
        return "the data is on a device, and hypre does not run on it with plain CUDA";
    }
    if (matrix.is_constant && (constants == Constants::refused || device::in_use())) {
        return "the matrix has constant coefficients";
    }
    return matrix.stencil.is_near() ? nullptr
                                    : "the stencil is not a centre with some of its 26 neighbours";
}

const char *agree_on_obstacle(const char *obstacle, Comm comm) {
    const bool on_device = device::in_use();
    Int here[] = {obstacle != nullptr ? 1 : 0, on_device ? 1 : 0, on_device ? 0 : 1};
    Int anywhere[3];
    hypre_MPI_Allreduce(here, anywhere, 3, HYPRE_MPI_INT, hypre_MPI_MAX, comm);
    if (here[0] != anywhere[0]) {
        return "another rank cannot fuse, or has it switched off";
    }
    const bool mixed = anywhere[1] != 0 && anywhere[2] != 0;
    return obstacle == nullptr && mixed ? "only some ranks use a device" : obstacle;
}

const char *agree_on_host_obstacle(const Matrix &matrix) {
    return agree_on_obstacle(device::in_use() ? "the data is on a device"
                                              : obstacle_to_fusing(matrix, Constants::taken),
                             matrix.grid.comm);
}

} // namespace hypre_ep
