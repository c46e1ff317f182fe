// SPDX-License-Identifier: Apache-2.0 OR MIT
// CBCG and block ILU as Fortran subroutines.
#include "HYPRE_struct_ls.h"
#include "ep/fortran/subroutine.hpp"
#include "ep/runtime/messages.hpp"

#define LIFE_OF(Solver, solver, SOLVER)                                                            \
    SUBROUTINE(hypre_struct##solver##create, HYPRE_STRUCT##SOLVER##CREATE)                         \
    (const hypre_F90_Comm *comm, HYPRE_StructSolver *handle, hypre_F90_Int *ierr) {                \
        *ierr = HYPRE_Struct##Solver##Create(hypre_F90_PassComm(comm), handle);                    \
    }                                                                                              \
    SUBROUTINE(hypre_struct##solver##destroy, HYPRE_STRUCT##SOLVER##DESTROY)                       \
    (HYPRE_StructSolver * handle, hypre_F90_Int * ierr) {                                          \
        *ierr = HYPRE_Struct##Solver##Destroy(*handle);                                            \
    }                                                                                              \
    ON_A_SYSTEM(HYPRE_Struct##Solver##Setup, hypre_struct##solver##setup,                          \
                HYPRE_STRUCT##SOLVER##SETUP)                                                       \
    ON_A_SYSTEM(HYPRE_Struct##Solver##Solve, hypre_struct##solver##solve,                          \
                HYPRE_STRUCT##SOLVER##SOLVE)

#define ON_A_SYSTEM(call, name, NAME)                                                              \
    SUBROUTINE(name, NAME)                                                                         \
    (HYPRE_StructSolver * handle, HYPRE_StructMatrix * a, HYPRE_StructVector * b,                  \
     HYPRE_StructVector * x, hypre_F90_Int * ierr) {                                               \
        *ierr = call(*handle, *a, *b, *x);                                                         \
    }

// `argument` is what the call takes of `value`.
#define CBCG_CALL(Call, call, CALL, Type, argument)                                                \
    SUBROUTINE(hypre_structcbcg##call, HYPRE_STRUCTCBCG##CALL)                                     \
    (HYPRE_StructSolver * handle, hypre_F90_##Type * value, hypre_F90_Int * ierr) {                \
        *ierr = HYPRE_StructCBCG##Call(*handle, argument);                                         \
    }

LIFE_OF(CBCG, cbcg, CBCG)
LIFE_OF(BlockILU, blockilu, BLOCKILU)

CBCG_CALL(SetTol, settol, SETTOL, Real, *value)
CBCG_CALL(SetAbsoluteTol, setabstol, SETABSTOL, Real, *value)
CBCG_CALL(SetMaxIter, setmaxiter, SETMAXITER, Int, *value)
CBCG_CALL(SetNumSteps, setnumsteps, SETNUMSTEPS, Int, *value)
CBCG_CALL(SetLogging, setlogging, SETLOGGING, Int, *value)
CBCG_CALL(SetPrintLevel, setprintlevel, SETPRINTLEVEL, Int, *value)
CBCG_CALL(GetNumIterations, getnumiteration, GETNUMITERATION, Int, value)
CBCG_CALL(GetFinalRelativeResidualNorm, getfinalrelativ, GETFINALRELATIV, Real, value)
CBCG_CALL(SetAbsoluteTol, setabsolutetol, SETABSOLUTETOL, Real, *value)
CBCG_CALL(GetNumIterations, getnumiterations, GETNUMITERATIONS, Int, value)
CBCG_CALL(GetFinalRelativeResidualNorm, getfinalrelativeresidualnorm, GETFINALRELATIVERESIDUALNORM,
          Real, value)
CBCG_CALL(GetMaxEigenvalue, getmaxeigenvalue, GETMAXEIGENVALUE, Real, value)
CBCG_CALL(GetLogSize, getlogsize, GETLOGSIZE, Int, value)

SUBROUTINE(hypre_structcbcggetlogentry, HYPRE_STRUCTCBCGGETLOGENTRY)
(HYPRE_StructSolver *handle, const hypre_F90_Int *index, hypre_F90_Int *iteration,
 hypre_F90_Real *norm, hypre_F90_Int *ierr) {
    *ierr = HYPRE_StructCBCGGetLogEntry(*handle, *index, iteration, norm);
}

// The numbers are those of hypre's Fortran PCG, with 10 for block ILU.
SUBROUTINE(hypre_structcbcgsetprecond, HYPRE_STRUCTCBCGSETPRECOND)
(HYPRE_StructSolver *handle, const hypre_F90_Int *id, HYPRE_StructSolver *precond,
 hypre_F90_Int *ierr) {
    const struct {
        hypre_F90_Int id;
        HYPRE_PtrToStructSolverFcn solve;
        HYPRE_PtrToStructSolverFcn set_up;
    } choices[] = {{0, HYPRE_StructSMGSolve, HYPRE_StructSMGSetup},
                   {1, HYPRE_StructPFMGSolve, HYPRE_StructPFMGSetup},
                   {7, HYPRE_StructJacobiSolve, HYPRE_StructJacobiSetup},
                   {8, HYPRE_StructDiagScale, HYPRE_StructDiagScaleSetup},
                   {9, nullptr, nullptr},
                   {10, HYPRE_StructBlockILUSolve, HYPRE_StructBlockILUSetup}};
    for (const auto &choice : choices) {
        if (choice.id == *id) {
            *ierr = HYPRE_StructCBCGSetPrecond(*handle, choice.solve, choice.set_up, *precond);
            return;
        }
    }
    *ierr = hypre_ep::raise_argument_error(2, "HYPRE_StructCBCGSetPrecond takes 0, 1 or 7 to 10");
}

SUBROUTINE(hypre_structblockilusettilesize, HYPRE_STRUCTBLOCKILUSETTILESIZE)
(HYPRE_StructSolver *handle, const hypre_F90_Int *ndim, hypre_F90_Int *size, hypre_F90_Int *ierr) {
    *ierr = HYPRE_StructBlockILUSetTileSize(*handle, *ndim, size);
}
