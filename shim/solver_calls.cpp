// SPDX-License-Identifier: Apache-2.0 OR MIT
// The solvers' public calls. A Struct call that only makes the generic one is taken too, since a
// hypre that was linked with -Bsymbolic hides its calls to itself.
#include "shim/krylov.hpp"

using namespace hypre_ep;
using namespace hypre_ep::shim;
using compact::KrylovSettings;

namespace {

using Defaults = std::initializer_list<std::pair<const char *, double>>;
using Getter = HYPRE_Int (*)(HYPRE_StructSolver, HYPRE_Int *);

// The defaults are hypre's, as far as they are not 0 or differ from the mini-app's.
void add(Owned<Solver> solver, void *handle, Comm comm, const char *name, Function solve,
         Getter iterations, const char *preconditioner, Defaults defaults) {
    solver->comm = comm;
    solver->name = name;
    solver->public_solve = solve;
    solver->get_iterations = iterations;
    solver->default_preconditioner = preconditioner;
    solver->set("Tol", 1e-6);
    solver->set("Logging", 0);
    for (const auto &[setting, value] : defaults) {
        solver->set(setting, value);
    }
    if (is_active()) {
        read_switches();
        Records<Solver>::add(handle, std::move(solver));
    }
}

void note(void *handle, const char *setting, double value, Solver::Setter real = nullptr) {
    if (Solver *solver = Records<Solver>::find(handle)) {
        solver->set(setting, value, real);
    }
}

template <class Handle>
void note(void *handle, const char *setting, HYPRE_Int value,
          HYPRE_Int (*real)(Handle, HYPRE_Int)) {
    note(handle, setting, static_cast<double>(value), reinterpret_cast<Solver::Setter>(real));
}

template <class Handle>
void note(void *handle, const char *setting, double value, HYPRE_Int (* /*real*/)(Handle, double)) {
    note(handle, setting, value);
}

template <class Solve>
void note_preconditioner(void *handle, Solve solve, Solve set_up, void *data) {
    if (Solver *solver = Records<Solver>::find(handle)) {
        solver->precondition = reinterpret_cast<Function>(solve);
        solver->set_up_preconditioner = reinterpret_cast<Function>(set_up);
        solver->preconditioner = data;
    }
}

template <class Real, class Handle, class A, class V>
HYPRE_Int enter(bool is_solve, Real real, Handle solver, A a, V b, V x) {
    return Solver::enter(
        {reinterpret_cast<Function>(real), reinterpret_cast<HYPRE_StructSolver>(solver),
         reinterpret_cast<HYPRE_StructMatrix>(a), reinterpret_cast<HYPRE_StructVector>(b),
         reinterpret_cast<HYPRE_StructVector>(x)},
        is_solve);
}

// With no tolerance there is no norm, and the caller's variable is left alone.
template <class Real, class Handle, class T, class Field>
HYPRE_Int answer(Real real, Handle handle, T *value, Field compact::Result::*field) {
    const Solver *solver = Records<Solver>::find(handle);
    if (solver == nullptr || !solver->result) {
        return real(handle, value);
    }
    if (std::is_integral_v<T> || solver->result->is_measured) {
        *value = (*solver->result).*field;
    }
    return LOADED(HYPRE_GetError)();
}

HYPRE_Int show_residual(HYPRE_Int error, void *handle, void *residual) {
    if (Solver *solver = Records<Solver>::find(handle)) {
        solver->show_residual(static_cast<HYPRE_StructVector *>(residual));
    }
    return error;
}

} // namespace

// clang-format off
// KIND is Struct, or nothing for the generic calls.
#define SET_AS(KIND, Name, Setting, Type, as) \
    INTERCEPT(HYPRE_##KIND##Name##Set##Setting, (HYPRE_##KIND##Solver solver, HYPRE_##Type value), \
        note(solver, as, value, real); return real(solver, value))
#define SET(KIND, Name, Setting, Type) SET_AS(KIND, Name, Setting, Type, #Setting)
#define SET_BOTH(Name, Setting, Type) SET(Struct, Name, Setting, Type) SET(, Name, Setting, Type)
#define SET_GUESS(Name, Setting, value) \
    INTERCEPT(HYPRE_Struct##Name##Set##Setting, (HYPRE_StructSolver solver), \
        note(solver, "ZeroGuess", value); return real(solver))
#define SET_PRECONDITIONER(KIND, Name) \
    INTERCEPT(HYPRE_##KIND##Name##SetPrecond, (HYPRE_##KIND##Solver solver, HYPRE_PtrTo##KIND##SolverFcn solve, \
                                               HYPRE_PtrTo##KIND##SolverFcn set_up, HYPRE_##KIND##Solver data), \
        note_preconditioner(solver, solve, set_up, data); return real(solver, solve, set_up, data))
#define GET(KIND, Name, Figure, Type, field) \
    INTERCEPT(HYPRE_##KIND##Name##Get##Figure, (HYPRE_##KIND##Solver solver, HYPRE_##Type *value), \
        return answer(real, solver, value, &compact::Result::field))
#define GET_RESULT(KIND, Name) \
    GET(KIND, Name, NumIterations, Int, iterations) \
    GET(KIND, Name, FinalRelativeResidualNorm, Real, relative_norm)
#define RUN(KIND, Name, Step, is_solve) \
    INTERCEPT(HYPRE_##KIND##Name##Step, (HYPRE_##KIND##Solver solver, HYPRE_##KIND##Matrix a, \
                                         HYPRE_##KIND##Vector b, HYPRE_##KIND##Vector x), \
        return enter(is_solve, real, solver, a, b, x))

#define SOLVER(Name, name, record, iterations, preconditioner, ...) \
    INTERCEPT(HYPRE_Struct##Name##Create, (MPI_Comm comm, HYPRE_StructSolver *solver), \
        const HYPRE_Int error = real(comm, solver); \
        add(record, *solver, comm, name, LOADED(HYPRE_Struct##Name##Solve), iterations, preconditioner, {__VA_ARGS__}); \
        return error) \
    INTERCEPT(HYPRE_Struct##Name##Destroy, (HYPRE_StructSolver solver), \
        Records<Solver>::remove(solver); return real(solver)) \
    RUN(Struct, Name, Setup, false) RUN(Struct, Name, Solve, true)
#define ITERATIVE(Name, name, record, preconditioner, ...) \
    SOLVER(Name, name, record, LOADED(HYPRE_Struct##Name##GetNumIterations), preconditioner, __VA_ARGS__) \
    SET(Struct, Name, Tol, Real)
#define STATIONARY(Name, name, record, ...) \
    ITERATIVE(Name, name, record, "", {"ZeroGuess", 0}, __VA_ARGS__) \
    SET(Struct, Name, MaxIter, Int) SET_GUESS(Name, ZeroGuess, 1) SET_GUESS(Name, NonZeroGuess, 0)
#define MULTIGRID(Name, name, ...) \
    STATIONARY(Name, name, make<Multigrid>(#Name, REAL(HYPRE_Struct##Name##SetZeroGuess), REAL(HYPRE_Struct##Name##SetNonZeroGuess)), \
               {"MaxIter", 200}, {"NumPreRelax", 1}, {"NumPostRelax", 1}, __VA_ARGS__) \
    SET(Struct, Name, RelChange, Int) SET(Struct, Name, Logging, Int) SET(Struct, Name, PrintLevel, Int) \
    SET(Struct, Name, NumPreRelax, Int) SET(Struct, Name, NumPostRelax, Int) GET_RESULT(Struct, Name)
#define KRYLOV(Name, name, method, ...) \
    ITERATIVE(Name, name, make<Krylov>(KrylovSettings::method, REAL(HYPRE_##Name##GetResidual)), "none", {"MaxIter", 1000}, __VA_ARGS__) \
    RUN(, Name, Setup, false) RUN(, Name, Solve, true) SET_PRECONDITIONER(Struct, Name) SET_PRECONDITIONER(, Name) \
    SET(, Name, Tol, Real) SET_BOTH(Name, AbsoluteTol, Real) SET_BOTH(Name, MaxIter, Int) SET_BOTH(Name, Logging, Int) \
    SET_BOTH(Name, PrintLevel, Int) SET(, Name, ConvergenceFactorTol, Real) GET_RESULT(Struct, Name) GET_RESULT(, Name) \
    INTERCEPT(HYPRE_##Name##GetResidual, (HYPRE_Solver solver, void *residual), \
        return show_residual(real(solver, residual), solver, residual))
#define RESTARTED(Name, name, method, dimension) \
    KRYLOV(Name, name, method, {"KDim", dimension}) \
    SET_BOTH(Name, KDim, Int) SET(, Name, MinIter, Int) GET(, Name, Converged, Int, converged)

SOLVER(CycRed, "cycred", make<Solver>(), nullptr, "", {"MaxIter", 1})
STATIONARY(Jacobi, "jacobi", make<Solver>(), {"MaxIter", 1000})

MULTIGRID(SMG, "smg", {"MemoryUse", 0})
SET(Struct, SMG, MemoryUse, Int)

MULTIGRID(PFMG, "pfmg", {"RelaxType", 1}, {"SkipRelax", 1})
SET(Struct, PFMG, RelaxType, Int) SET(Struct, PFMG, JacobiWeight, Real) SET(Struct, PFMG, MaxLevels, Int)
SET(Struct, PFMG, RAPType, Int) SET(Struct, PFMG, SkipRelax, Int)
INTERCEPT(HYPRE_StructPFMGSetDxyz, (HYPRE_StructSolver solver, HYPRE_Real *spacing),
    note(solver, "Dx", spacing[0]); note(solver, "Dy", spacing[1]); note(solver, "Dz", spacing[2]);
    return real(solver, spacing))

#if HYPRE_RELEASE_NUMBER < 30000
MULTIGRID(SparseMSG, "sparsemsg", {"RelaxType", 1}, {"Jump", 0})
SET(Struct, SparseMSG, RelaxType, Int) SET(Struct, SparseMSG, JacobiWeight, Real)
SET(Struct, SparseMSG, Jump, Int) SET(Struct, SparseMSG, NumFineRelax, Int)
#endif

KRYLOV(PCG, "cg", pcg, {"TwoNorm", 0})
SET_BOTH(PCG, TwoNorm, Int) SET_BOTH(PCG, RelChange, Int) SET(, PCG, AbsoluteTolFactor, Real) SET(, PCG, ResidualTol, Real)
SET(, PCG, RecomputeResidual, Int) SET(, PCG, RecomputeResidualP, Int) SET(, PCG, StopCrit, Int)
GET(, PCG, Converged, Int, converged)
#if HYPRE_RELEASE_NUMBER >= 23200
SET(, PCG, SkipBreak, Int) SET(, PCG, Flex, Int)
#endif

RESTARTED(GMRES, "gmres", gmres, 5)
SET(, GMRES, RelChange, Int) SET(, GMRES, SkipRealResidualCheck, Int) SET(, GMRES, StopCrit, Int)

RESTARTED(LGMRES, "lgmres", lgmres, 20)
SET_BOTH(LGMRES, AugDim, Int)

RESTARTED(FlexGMRES, "flexgmres", flex_gmres, 20)
#define SET_MODIFY_PC(KIND) \
    INTERCEPT(HYPRE_##KIND##FlexGMRESSetModifyPC, (HYPRE_##KIND##Solver solver, HYPRE_PtrToModifyPCFcn modify), \
        note(solver, "ModifyPC", 1); return real(solver, modify))
SET_MODIFY_PC(Struct) SET_MODIFY_PC()

KRYLOV(BiCGSTAB, "bicgstab", bicgstab, {"MinIter", 0})
SET(, BiCGSTAB, MinIter, Int) SET(, BiCGSTAB, StopCrit, Int)
INTERCEPT(HYPRE_BiCGSTABDestroy, (HYPRE_Solver solver), Records<Solver>::remove(solver); return real(solver))
INTERCEPT(HYPRE_StructBiCGSTABGetResidual, (HYPRE_StructSolver solver, void **residual),
    (void)real; return INTERCEPTED(HYPRE_BiCGSTABGetResidual)(reinterpret_cast<HYPRE_Solver>(solver), residual))

#if HYPRE_RELEASE_NUMBER >= 30000
#define SET_MATRIX(Name) \
    INTERCEPT(HYPRE_##Name##SetPrecondMatrix, (HYPRE_Solver solver, HYPRE_Matrix matrix), \
        note(solver, "PrecondMatrix", 1); return real(solver, matrix))
SET_MATRIX(PCG) SET_MATRIX(GMRES) SET_MATRIX(BiCGSTAB)
#endif

ITERATIVE(Hybrid, "hybrid", make<Solver>(), "smg", {"MaxIter", 200}, {"DSCGMaxIter", 1000}, {"ConvergenceTol", 0.9}, {"TwoNorm", 0})
SET_PRECONDITIONER(Struct, Hybrid) SET_AS(Struct, Hybrid, PCGMaxIter, Int, "MaxIter")
SET(Struct, Hybrid, ConvergenceTol, Real) SET(Struct, Hybrid, DSCGMaxIter, Int) SET(Struct, Hybrid, TwoNorm, Int)
SET(Struct, Hybrid, StopCrit, Int) SET(Struct, Hybrid, RelChange, Int) SET(Struct, Hybrid, SolverType, Int)
SET(Struct, Hybrid, RecomputeResidual, Int) SET(Struct, Hybrid, RecomputeResidualP, Int)
SET(Struct, Hybrid, KDim, Int) SET(Struct, Hybrid, Logging, Int)
    // clang-format on
