// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/adapter/compact/stand_in.hpp"

#include "ep/adapter/grid/matrix_state.hpp"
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

Owned<compact::Solver> StandIn::set_up(const OwnSolver &own, hypre_StructMatrix *a) {
    compact::Options options;
    options.is_wanted = settings().compact_cycle;
    options.obstacle = may_lack_ranks(a, own.tol)
                           ? "with no tolerance, a rank that has no box may skip a Solve"
                           : obstacle_to_fusing(view_of(a), Constants::taken);
    compact::Choice chosen =
        compact::set_up(view_of(a), options, current_context().idle_solver.take());
    if (chosen.obstacle != nullptr) {
        own.report_obstacle(a, chosen.obstacle);
    }
    if (chosen.solver != nullptr) {
        chosen.solver->describe(own.name);
    }
    return std::move(chosen.solver);
}

bool StandIn::refresh(const OwnSolver &own, const StructSystem &system) {
    hypre_StructMatrix *a = system.a;
    const MPI_Comm comm = hypre_StructMatrixComm(a);
    const HYPRE_Real here[] = {matrix.update(a) ? 1.0F : 0.0F, own.logging > 0 ? 1.0F : 0.0F};
    HYPRE_Real ranks[2];
    sum_over_ranks(here, ranks, 2, comm);
    any_rank_logs = ranks[1] > 0;
    if (ranks[0] > 0 && solver != nullptr) {
        const char *obstacle =
            agree_on_obstacle(obstacle_to_fusing(view_of(a), Constants::taken), comm);
        obstacle = obstacle != nullptr ? obstacle : solver->refresh(view_of(a));
        if (obstacle != nullptr) {
            withdraw(own, obstacle, system);
        }
    } else if (ranks[0] > 0 && --changes_to_wait_ == 0) {
        solver = set_up(own, a);
        changes_to_wait_ = solver == nullptr ? last_wait_ *= 2 : 0;
    }
    return solver != nullptr;
}

void StandIn::withdraw(const OwnSolver &own, const char *obstacle, const StructSystem &system) {
    own.report_obstacle(system.a, obstacle);
    solver = nullptr;
    if (last_wait_ == 0) {
        own.set_up(own.data, system.a, system.b, system.x);
    }
    changes_to_wait_ = last_wait_ = std::max(2 * last_wait_, 1LL);
}

} // namespace hypre_ep
