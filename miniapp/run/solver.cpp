// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/run/solver.hpp"

#include "miniapp/run/captured_settings.hpp"
#include "miniapp/run/patched.hpp"

#include <chrono>
#include <utility>

namespace miniapp {
namespace {

using HypreSolver = Solver::HypreSolver;

// The settings that differ between a solver and a preconditioner.
struct RoleSettings {
    int max_iterations;
    double tolerance;
    int logging;
    bool zero_guess;
};

// Creates a method and sets what all have in common.
#define CREATE_METHOD(Name, comm, role)                                                            \
    [&] {                                                                                          \
        HYPRE_StructSolver created = nullptr;                                                      \
        HYPRE_Struct##Name##Create(comm, &created);                                                \
        HYPRE_Struct##Name##SetTol(created, (role).tolerance);                                     \
        return HypreSolver{{created, HYPRE_Struct##Name##Destroy},                                 \
                           HYPRE_Struct##Name##Setup,                                              \
                           HYPRE_Struct##Name##Solve,                                              \
                           HYPRE_Struct##Name##GetNumIterations,                                   \
                           HYPRE_Struct##Name##GetFinalRelativeResidualNorm};                      \
    }()

#define SET_PRECONDITIONER(Name, solver, inner)                                                    \
    ((inner).solve == nullptr ? 0                                                                  \
                              : HYPRE_Struct##Name##SetPrecond(                                    \
                                    solver, (inner).solve, (inner).set_up, (inner).handle.get()))

HypreSolver smg(MPI_Comm comm, const Parameters &parameters, const RoleSettings &role) {
    HypreSolver method = CREATE_METHOD(SMG, comm, role);
    HYPRE_StructSolver solver = method.handle.get();
    HYPRE_StructSMGSetMemoryUse(solver, 0);
    HYPRE_StructSMGSetMaxIter(solver, role.max_iterations);
    role.zero_guess ? HYPRE_StructSMGSetZeroGuess(solver) : HYPRE_StructSMGSetRelChange(solver, 0);
    HYPRE_StructSMGSetNumPreRelax(solver, parameters.npre);
    HYPRE_StructSMGSetNumPostRelax(solver, parameters.npost);
    HYPRE_StructSMGSetLogging(solver, role.logging);
    return method;
}

HypreSolver pfmg(MPI_Comm comm, const Parameters &parameters, const RoleSettings &role) {
    HypreSolver method = CREATE_METHOD(PFMG, comm, role);
    HYPRE_StructSolver solver = method.handle.get();
    HYPRE_StructPFMGSetMaxIter(solver, role.max_iterations);
    role.zero_guess ? HYPRE_StructPFMGSetZeroGuess(solver)
                    : HYPRE_StructPFMGSetRelChange(solver, 0);
    HYPRE_StructPFMGSetRelaxType(solver, parameters.relax_type);
    HYPRE_StructPFMGSetNumPreRelax(solver, parameters.npre);
    HYPRE_StructPFMGSetNumPostRelax(solver, parameters.npost);
    HYPRE_StructPFMGSetSkipRelax(solver, parameters.skip);
    HYPRE_StructPFMGSetLogging(solver, role.logging);
    return method;
}

#if HYPRE_RELEASE_NUMBER < 30000
HypreSolver sparse_msg(MPI_Comm comm, const Parameters &parameters, const RoleSettings &role) {
    HypreSolver method = CREATE_METHOD(SparseMSG, comm, role);
    HYPRE_StructSolver solver = method.handle.get();
    HYPRE_StructSparseMSGSetMaxIter(solver, role.max_iterations);
    HYPRE_StructSparseMSGSetJump(solver, parameters.jump);
    role.zero_guess ? HYPRE_StructSparseMSGSetZeroGuess(solver)
                    : HYPRE_StructSparseMSGSetRelChange(solver, 0);
    // Uintah leaves this out, and stock's default of 0 then smooths nothing.
    HYPRE_StructSparseMSGSetJacobiWeight(solver, 2.0 / 3.0);
    HYPRE_StructSparseMSGSetRelaxType(solver, parameters.relax_type);
    HYPRE_StructSparseMSGSetNumPreRelax(solver, parameters.npre);
    HYPRE_StructSparseMSGSetNumPostRelax(solver, parameters.npost);
    HYPRE_StructSparseMSGSetLogging(solver, role.logging);
    return method;
}
#endif

HypreSolver jacobi(MPI_Comm comm, const RoleSettings &role) {
    HypreSolver method = CREATE_METHOD(Jacobi, comm, role);
    HYPRE_StructJacobiSetMaxIter(method.handle.get(), role.max_iterations);
    if (role.zero_guess) {
        HYPRE_StructJacobiSetZeroGuess(method.handle.get());
    }
    return method;
}

#ifdef MINIAPP_PATCHED
HypreSolver block_ilu(MPI_Comm comm, const Parameters &parameters) {
    HYPRE_StructSolver solver = nullptr;
    HYPRE_StructBlockILUCreate(comm, &solver);
    if (const auto &tile = parameters.tile) {
        std::array<HYPRE_Int, 3> size{(*tile)[0], (*tile)[1], (*tile)[2]};
        HYPRE_StructBlockILUSetTileSize(solver, 3, size.data());
    }
    return {{solver, HYPRE_StructBlockILUDestroy},
            HYPRE_StructBlockILUSetup,
            HYPRE_StructBlockILUSolve};
}

HypreSolver cbcg(MPI_Comm comm, const RoleSettings &role, const HypreSolver &preconditioner,
                 int steps) {
    HypreSolver method = CREATE_METHOD(CBCG, comm, role);
    HYPRE_StructSolver solver = method.handle.get();
    SET_PRECONDITIONER(CBCG, solver, preconditioner);
    HYPRE_StructCBCGSetMaxIter(solver, role.max_iterations);
    HYPRE_StructCBCGSetNumSteps(solver, steps);
    return method;
}
#endif

HypreSolver stationary(const std::string &name, MPI_Comm comm, const Parameters &parameters,
                       const RoleSettings &role) {
    if (name == "smg") {
        return smg(comm, parameters, role);
    }
    if (name == "pfmg") {
        return pfmg(comm, parameters, role);
    }
#if HYPRE_RELEASE_NUMBER < 30000
    if (name == "sparsemsg") {
        return sparse_msg(comm, parameters, role);
    }
#endif
#ifdef MINIAPP_PATCHED
    if (name == "ilu") {
        return block_ilu(comm, parameters);
    }
#endif
    if (name == "none") {
        return {};
    }
    return name == "jacobi"
               ? jacobi(comm, role)
               : HypreSolver{nullptr, HYPRE_StructDiagScaleSetup, HYPRE_StructDiagScale};
}

HypreSolver pcg(MPI_Comm comm, const RoleSettings &role, const HypreSolver &preconditioner) {
    HypreSolver method = CREATE_METHOD(PCG, comm, role);
    HYPRE_StructSolver solver = method.handle.get();
    SET_PRECONDITIONER(PCG, solver, preconditioner);
    HYPRE_StructPCGSetMaxIter(solver, role.max_iterations);
    HYPRE_StructPCGSetTwoNorm(solver, 1);
    HYPRE_StructPCGSetRelChange(solver, 0);
    HYPRE_StructPCGSetLogging(solver, role.logging);
    return method;
}

HypreSolver hybrid(MPI_Comm comm, const RoleSettings &role, const HypreSolver &preconditioner) {
    HypreSolver method = CREATE_METHOD(Hybrid, comm, role);
    HYPRE_StructSolver solver = method.handle.get();
    SET_PRECONDITIONER(Hybrid, solver, preconditioner);
    HYPRE_StructHybridSetDSCGMaxIter(solver, 100);
    HYPRE_StructHybridSetPCGMaxIter(solver, role.max_iterations);
    HYPRE_StructHybridSetConvergenceTol(solver, 0.9);
    HYPRE_StructHybridSetTwoNorm(solver, 1);
    HYPRE_StructHybridSetRelChange(solver, 0);
    HYPRE_StructHybridSetLogging(solver, role.logging);
    return method;
}

#define CREATE_NONSYMMETRIC(Name)                                                                  \
    [&] {                                                                                          \
        HypreSolver method = CREATE_METHOD(Name, comm, role);                                      \
        SET_PRECONDITIONER(Name, method.handle.get(), preconditioner);                             \
        HYPRE_Struct##Name##SetMaxIter(method.handle.get(), role.max_iterations);                  \
        HYPRE_Struct##Name##SetLogging(method.handle.get(), role.logging);                         \
        return method;                                                                             \
    }()

HypreSolver krylov(MPI_Comm comm, const Parameters &parameters, const RoleSettings &role,
                   const HypreSolver &preconditioner) {
    const std::string &name = parameters.solver;
#ifdef MINIAPP_PATCHED
    if (name == "cbcg") {
        return cbcg(comm, role, preconditioner, parameters.steps);
    }
#endif
    return name == "cg"          ? pcg(comm, role, preconditioner)
           : name == "hybrid"    ? hybrid(comm, role, preconditioner)
           : name == "flexgmres" ? CREATE_NONSYMMETRIC(FlexGMRES)
           : name == "lgmres"    ? CREATE_NONSYMMETRIC(LGMRES)
           : name == "bicgstab"  ? CREATE_NONSYMMETRIC(BiCGSTAB)
                                 : CREATE_NONSYMMETRIC(GMRES);
}

// hypre then sees a function of the caller's, and gives it single cycles.
HypreSolver hidden(HypreSolver &cycle) {
    return {{std::shared_ptr<void>(), reinterpret_cast<HYPRE_StructSolver>(&cycle)},
            [](HYPRE_StructSolver data, auto... system) -> HYPRE_Int {
                const auto &own = *reinterpret_cast<HypreSolver *>(data);
                return own.set_up(own.handle.get(), system...);
            },
            [](HYPRE_StructSolver data, auto... system) -> HYPRE_Int {
                const auto &own = *reinterpret_cast<HypreSolver *>(data);
                const auto start = std::chrono::steady_clock::now();
                const HYPRE_Int error = own.solve(own.handle.get(), system...);
                own.seconds +=
                    std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
                return error;
            }};
}

} // namespace

Solver::Solver(MPI_Comm comm, const Parameters &parameters) {
    const RoleSettings outer{parameters.maxiterations, parameters.tolerance, parameters.logging,
                             false};
    if (parameters.is_krylov()) {
        const RoleSettings inner{parameters.precond_maxiters, parameters.precond_tolerance, 0,
                                 true};
        preconditioner_ = stationary(parameters.preconditioner, comm, parameters, inner);
        apply_captured(parameters.captured_preconditioners, parameters.preconditioner,
                       preconditioner_.handle.get());
        method_ = krylov(comm, parameters, outer,
                         parameters.has_own_loop ? hidden(preconditioner_) : preconditioner_);
    } else {
        method_ = stationary(parameters.solver, comm, parameters, outer);
    }
    apply_captured(parameters.captured_solvers, parameters.solver, method_.handle.get());
}

void Solver::set_up(HYPRE_StructMatrix a, HYPRE_StructVector b, HYPRE_StructVector x) const {
    method_.set_up(method_.handle.get(), a, b, x);
}

Convergence Solver::solve(HYPRE_StructMatrix a, HYPRE_StructVector b, HYPRE_StructVector x) const {
    HYPRE_Int iterations = 0;
    HYPRE_Real residual = 0;
    method_.solve(method_.handle.get(), a, b, x);
    method_.iterations(method_.handle.get(), &iterations);
    method_.residual(method_.handle.get(), &residual);
    return {static_cast<int>(iterations), residual, std::exchange(preconditioner_.seconds, 0)};
}

} // namespace miniapp
