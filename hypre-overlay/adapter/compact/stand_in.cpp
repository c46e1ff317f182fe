// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/adapter/compact/stand_in.hpp"

#include "ep/fused/kernels/obstacles.hpp"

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

StructCall::StructCall(const OwnSolver &solver, const StructSystem &given, hypre_StructVector *r)
    : solver_(solver), given_(given), r_(r) {
    comm = hypre_StructMatrixComm(given.a);
    own = {solver.name,
           static_cast<double>(solver.tol),
           solver.max_iter,
           solver.rel_change != 0,
           solver.zero_guess != 0,
           solver.logging,
           solver.print_level};
    is_nested = hypre_ep::is_nested(given.a);
    has_idle_ranks = hypre_StructGridHasIdle(hypre_StructMatrixGrid(given.a)) != 0;
}

const char *StructCall::obstacle(bool sets_up) {
    const char *here = obstacle_to_fusing(matrix(), Constants::taken);
    return sets_up ? here : agree_on_obstacle(here, comm);
}

void StructCall::note_norm(Int iterations, double norm, double relative) {
    solver_.norms[iterations] = static_cast<HYPRE_Real>(norm);
    solver_.rel_norms[iterations] = static_cast<HYPRE_Real>(relative);
}

} // namespace hypre_ep
