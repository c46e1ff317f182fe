// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/fused/pfmg/choice.hpp"

#include "ep/fused/kernels/contrast.hpp"
#include "ep/fused/kernels/obstacles.hpp"
#include "ep/fused/pfmg/device/device_cycle.hpp"
#include "ep/fused/pfmg/host/fused_cycle.hpp"
#include "ep/fused/pfmg/levels/scaling.hpp"
#include "ep/runtime/context.hpp"

namespace hypre_ep {

namespace {

// Collective. Returns why a solver that some rank wants in single precision cannot be, or null.
const char *obstacle_to_single(const Iteration &use, Comm comm, bool &wanted) {
    Int here[] = {settings().single_precision ? 1 : 0, settings().single_precision ? 0 : 1};
    Int anywhere[2];
    hypre_MPI_Allreduce(here, anywhere, 2, HYPRE_MPI_INT, hypre_MPI_MAX, comm);
    wanted = anywhere[0] != 0 && sizeof(Real) > sizeof(float);
    if (anywhere[1] != 0) {
        return "the ranks disagree on HYPRE_EP_PRECISION";
    }
    return obstacle_to_single_precision(use);
}

// On the host each stage of a pass starts anew for each plane, which a few cells do not repay.
const char *obstacle_to_cycle(const Matrix &a) {
    ptrdiff_t cells = 0;
    ptrdiff_t planes = 0;
    for_each_box(a.grid.boxes, [&](Int /*box*/, const Region &box) {
        cells += box.cells();
        planes += box.size(2);
    });
    return planes >= 256 && cells < 12 * planes && !device::in_use()
               ? "the boxes have only a few cells in each plane"
               : obstacle_to_fusing(a, Constants::taken);
}

} // namespace

Owned<PfmgCycle> choose_cycle(const Matrix &a, StockSolver &stock, const Iteration &use) {
    const Comm comm = a.grid.comm;
    Candidate chosen{nullptr, agree_on_obstacle(obstacle_to_cycle(a), comm)};
    if (chosen.obstacle == nullptr && couplings_span_over(a, 36)) {
        chosen.obstacle = "the couplings span so many decades that rounding decides convergence";
    }
    bool wants_single = false;
    const char *not_single = nullptr;
    if (chosen.obstacle == nullptr) {
        not_single = obstacle_to_single(use, comm, wants_single);
        chosen = (device::in_use() ? make_device_cycle : make_fused_cycle)(
            stock, wants_single && not_single == nullptr);
    }
    if (chosen.obstacle != nullptr) {
        report_once(comm, "PFMG: stock cycle: %s", chosen.obstacle);
        return nullptr;
    }
    chosen.cycle->refresh(a, true, use.is_preconditioner());
    chosen.cycle->describe("PFMG");
    if (wants_single && not_single != nullptr) {
        report_once(comm, "PFMG: not in single precision: %s", not_single);
    }
    return std::move(chosen.cycle);
}

} // namespace hypre_ep
