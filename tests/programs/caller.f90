! SPDX-License-Identifier: Apache-2.0 OR MIT
! A Fortran caller. It solves 2x - (left + right) = 1 on two boxes, and fails if the answer is wrong.
program poisson
  use iso_c_binding
  use mpi
  implicit none
  integer, parameter :: n = 16
  integer(8) :: grid, stencil, a, b, x, solver
  integer :: error, i
  double precision :: rows(2, n), values(n)

  call MPI_Init(error)
  call HYPRE_Initialize(error)
  call set_switches()
  call HYPRE_StructGridCreate(MPI_COMM_SELF, 1, grid, error)
  call HYPRE_StructGridSetExtents(grid, [1], [n / 2], error)
  call HYPRE_StructGridSetExtents(grid, [n / 2 + 1], [n], error)
  call HYPRE_StructGridAssemble(grid, error)
  call HYPRE_StructStencilCreate(1, 2, stencil, error)
  call HYPRE_StructStencilSetElement(stencil, 0, [0], error)
  call HYPRE_StructStencilSetElement(stencil, 1, [-1], error)

  rows(1, :) = 2
  rows(2, :) = -1
  rows(2, 1) = 0
  call HYPRE_StructMatrixCreate(MPI_COMM_SELF, grid, stencil, a, error)
  call HYPRE_StructMatrixSetSymmetric(a, 1, error)
  call HYPRE_StructMatrixInitialize(a, error)
  call HYPRE_StructMatrixSetBoxValues(a, [1], [n], 2, [0, 1], rows, error)
  call HYPRE_StructMatrixAssemble(a, error)

  values = 1
  call HYPRE_StructVectorCreate(MPI_COMM_SELF, grid, b, error)
  call HYPRE_StructVectorCreate(MPI_COMM_SELF, grid, x, error)
  call HYPRE_StructVectorInitialize(b, error)
  call HYPRE_StructVectorInitialize(x, error)
  call HYPRE_StructVectorSetBoxValues(b, [1], [n], values, error)

  call HYPRE_StructPCGCreate(MPI_COMM_SELF, solver, error)
  call HYPRE_StructPCGSetup(solver, a, b, x, error)
  call HYPRE_StructPCGSolve(solver, a, b, x, error)
  call check_answer()
  call solve_by_cbcg()
  call check_answer()
  call solve_by_long_names()
  call check_answer()
  call MPI_Finalize(error)

contains

  subroutine check_answer()
    call HYPRE_StructVectorGetBoxValues(x, [1], [n], values, error)
    if (.not. all(abs(values - [(i * (n + 1 - i) / 2d0, i = 1, n)]) < 1d-4)) error stop 'wrong answer'
  end subroutine check_answer

  subroutine solve_by_cbcg()
    integer(8) :: ilu
    integer :: iterations
    double precision :: residual
    call HYPRE_StructVectorSetBoxValues(x, [1], [n], 0 * values, error)
    call HYPRE_StructBlockILUCreate(MPI_COMM_SELF, ilu, error)
    call HYPRE_StructBlockILUSetTileSize(ilu, 1, [4], error)
    call HYPRE_StructCBCGCreate(MPI_COMM_SELF, solver, error)
    call HYPRE_StructCBCGSetPrecond(solver, 10, ilu, error)
    call HYPRE_StructCBCGSetNumSteps(solver, 3, error)
    call HYPRE_StructCBCGSetTol(solver, 1d-9, error)
    call HYPRE_StructCBCGSetup(solver, a, b, x, error)
    call HYPRE_StructCBCGSolve(solver, a, b, x, error)
    call HYPRE_StructCBCGGetNumIteration(solver, iterations, error)
    call HYPRE_StructCBCGGetFinalRelativ(solver, residual, error)
    call HYPRE_StructCBCGDestroy(solver, error)
    call HYPRE_StructBlockILUDestroy(ilu, error)
    if (error /= 0 .or. iterations < 3 .or. residual > 1d-9) error stop 'CBCG failed'
  end subroutine solve_by_cbcg

  subroutine solve_by_long_names()
    integer :: iterations
    double precision :: diagonal(1)
    call HYPRE_StructMatrixGetValues(a, [2], 1, [0], diagonal, error)
    if (diagonal(1) /= 2) error stop 'wrong diagonal'
    call HYPRE_StructVectorSetConstantValues(x, 0d0, error)
    call HYPRE_StructFlexGMRESCreate(MPI_COMM_SELF, solver, error)
    call HYPRE_StructFlexGMRESSetPrecond(solver, 8, 0_8, error)
    call HYPRE_StructFlexGMRESSetKDim(solver, n, error)
    call HYPRE_StructFlexGMRESSetTol(solver, 1d-10, error)
    call HYPRE_StructFlexGMRESSetup(solver, a, b, x, error)
    call HYPRE_StructFlexGMRESSolve(solver, a, b, x, error)
    call HYPRE_StructFlexGMRESGetNumIterations(solver, iterations, error)
    call HYPRE_StructFlexGMRESDestroy(solver, error)
    if (error /= 0 .or. iterations < 3) error stop 'FlexGMRES failed'
  end subroutine solve_by_long_names

  subroutine set_switches()
    character(len=16) :: word = 'funneled'
    integer :: version(3) = -1
    call HYPRE_EPVersion(version(1), version(2), version(3), error)
    if (any(version < 0) .or. all(version == 0)) error stop 'no version'
    call HYPRE_SetPrecision('half', error)
    if (error == 0) error stop 'a bad word was taken'
    call HYPRE_SetCycle('w', error)
    call HYPRE_ClearAllErrors(error)
    call HYPRE_SetCycle('compact', error)
    call HYPRE_SetProgress(word, error)
    call HYPRE_SetWaitSeconds(5, error)
    call HYPRE_SetOverlap('never', error)
    call HYPRE_SetMPIGpuSupport('auto', error)
    call HYPRE_SetGatherCells(0, error)
    call HYPRE_SetGatherRanks(8, error)
    call HYPRE_SetTeamSize(2, error)
    call HYPRE_SetParallelFor(c_null_funptr, 0, c_null_ptr, error)
    call HYPRE_SetMergeBoxes(0, error)
    call HYPRE_SetFused(0, error)
    call HYPRE_SetReport(1, error)
    if (error /= 0) error stop 'a good value was refused'
  end subroutine set_switches

end program poisson
