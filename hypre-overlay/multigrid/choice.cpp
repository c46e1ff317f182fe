// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/multigrid/choice.hpp"

#include "ep/kernels/obstacles.hpp"
#include "ep/multigrid/device/device_cycle.hpp"
#include "ep/multigrid/fused/fused_cycle.hpp"
#include "ep/runtime/context.hpp"

namespace hypre_ep {

namespace {

// Collective. Returns why a solver that some rank wants in single precision cannot be, or null.
const char *obstacle_to_single(bool is_preconditioner, MPI_Comm comm, bool &wanted) {
    HYPRE_Int here[] = {settings().single_precision ? 1 : 0, settings().single_precision ? 0 : 1};
    HYPRE_Int anywhere[2];
    hypre_MPI_Allreduce(here, anywhere, 2, HYPRE_MPI_INT, hypre_MPI_MAX, comm);
    wanted = anywhere[0] != 0 && sizeof(Real) > sizeof(float);
    if (anywhere[1] != 0) {
        return "the ranks disagree on HYPRE_EP_PRECISION";
    }
    if (device::in_use()) {
        return "the data is on a device";
    }
    return is_preconditioner
               ? nullptr
               : "only one cycle from a zero guess, with no tolerance, is a preconditioner";
}

} // namespace

Owned<Cycle> choose_cycle(const Matrix &a, StockSolver &stock, bool is_preconditioner) {
    const MPI_Comm comm = a.grid.comm;
    Candidate chosen{nullptr, agree_on_obstacle(obstacle_to_fusing(a), comm)};
    bool wants_single = false;
    const char *not_single = nullptr;
    if (chosen.obstacle == nullptr) {
        not_single = obstacle_to_single(is_preconditioner, comm, wants_single);
        chosen = device::in_use() ? make_device_cycle(stock)
                                  : make_fused_cycle(stock, wants_single && not_single == nullptr);
    }
    if (chosen.obstacle != nullptr) {
        report_once(comm, "PFMG: stock cycle: %s", chosen.obstacle);
        return nullptr;
    }
    chosen.cycle->describe();
    if (wants_single && not_single != nullptr) {
        report_once(comm, "PFMG: not in single precision: %s", not_single);
    }
    return std::move(chosen.cycle);
}

} // namespace hypre_ep
