// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/adapter/compact/stand_in.hpp"

#include "ep/fused/kernels/obstacles.hpp"
#include "ep/fused/kernels/reduction.hpp"

namespace hypre_ep {

std::optional<OwnSolver> StandIn::behind(HYPRE_PtrToStructSolverFcn solve, void *data) {
    const auto of = [=](hypre_EPMultigrid kind) {
        const OwnSolver own = OwnSolver::of(kind, data);
        return own.result.is_refused == 0 && own.stand_in != nullptr ? std::optional(own)
                                                                     : std::nullopt;
    };
    return solve == HYPRE_StructPFMGSolve        ? of(hypre_EP_PFMG)
           : solve == HYPRE_StructSMGSolve       ? of(hypre_EP_SMG)
           : solve == HYPRE_StructSparseMSGSolve ? of(hypre_EP_SPARSE_MSG)
                                                 : std::nullopt;
}

const char *StandIn::refresh(const OwnSolver &own, hypre_StructMatrix *a) {
    if (hypre_StructMatrixCompactIsSlow(a) != 0) {
        return compact::Outcome{compact::Outcome::slow}.obstacle();
    }
    const MPI_Comm comm = hypre_StructMatrixComm(a);
    const HYPRE_Real here[] = {matrix.update(a) ? 1.0F : 0.0F, own.logging > 0 ? 1.0F : 0.0F};
    HYPRE_Real ranks[2];
    sum_over_ranks(here, ranks, 2, comm);
    any_rank_logs = ranks[1] > 0;
    if (ranks[0] == 0) {
        return nullptr;
    }
    const char *obstacle =
        agree_on_obstacle(obstacle_to_fusing(view_of(a), Constants::taken), comm);
    return obstacle != nullptr ? obstacle : solver->refresh(view_of(a));
}

void withdraw(const OwnSolver &own, const char *obstacle, const StructSystem &system) {
    own.report_obstacle(system.a, obstacle);
    Destroy()(StandIn::of(own));
    own.stand_in = nullptr;
    own.set_up(own.data, system.a, system.b, system.x);
}

void withdraw(const OwnSolver &own, const compact::Outcome &outcome, const StructSystem &system) {
    hypre_StructMatrixCompactIsSlow(system.a) |= outcome.end == compact::Outcome::slow ? 1 : 0;
    withdraw(own, outcome.obstacle(), system);
}

} // namespace hypre_ep
