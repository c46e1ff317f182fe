! SPDX-License-Identifier: Apache-2.0 OR MIT
! A Fortran caller of any hypre. It solves by GMRES with PFMG, and checks the true residual.
program poisson
  use mpi
  implicit none
  integer, parameter :: n = 24
  integer(8) :: grid, stencil, a, b, x, solver, pfmg
  integer :: error, iterations
  double precision :: rows(3, n, n), values(n, n), u(0:n + 1, 0:n + 1)

  call MPI_Init(error)
  call HYPRE_Init(error)
  call HYPRE_StructGridCreate(MPI_COMM_SELF, 2, grid, error)
  call HYPRE_StructGridSetExtents(grid, [1, 1], [n, n], error)
  call HYPRE_StructGridAssemble(grid, error)
  call HYPRE_StructStencilCreate(2, 3, stencil, error)
  call HYPRE_StructStencilSetElement(stencil, 0, [0, 0], error)
  call HYPRE_StructStencilSetElement(stencil, 1, [-1, 0], error)
  call HYPRE_StructStencilSetElement(stencil, 2, [0, -1], error)

  rows = -1
  rows(1, :, :) = 4
  rows(2, 1, :) = 0
  rows(3, :, 1) = 0
  call HYPRE_StructMatrixCreate(MPI_COMM_SELF, grid, stencil, a, error)
  call HYPRE_StructMatrixSetSymmetric(a, 1, error)
  call HYPRE_StructMatrixInitialize(a, error)
  call HYPRE_StructMatrixSetBoxValues(a, [1, 1], [n, n], 3, [0, 1, 2], rows, error)
  call HYPRE_StructMatrixAssemble(a, error)

  values = 1
  call HYPRE_StructVectorCreate(MPI_COMM_SELF, grid, b, error)
  call HYPRE_StructVectorCreate(MPI_COMM_SELF, grid, x, error)
  call HYPRE_StructVectorInitialize(b, error)
  call HYPRE_StructVectorInitialize(x, error)
  call HYPRE_StructVectorSetBoxValues(b, [1, 1], [n, n], values, error)

  call HYPRE_StructPFMGCreate(MPI_COMM_SELF, pfmg, error)
  call HYPRE_StructPFMGSetMaxIter(pfmg, 1, error)
  call HYPRE_StructPFMGSetTol(pfmg, 0d0, error)
  call HYPRE_StructPFMGSetZeroGuess(pfmg, error)
  call HYPRE_StructGMRESCreate(MPI_COMM_SELF, solver, error)
  call HYPRE_StructGMRESSetTol(solver, 1d-10, error)
  call HYPRE_StructGMRESSetPrecond(solver, 1, pfmg, error)
  call HYPRE_StructGMRESSetup(solver, a, b, x, error)
  call HYPRE_StructGMRESSolve(solver, a, b, x, error)
  if (error /= 0) error stop 'the solve failed'
  call HYPRE_StructGMRESGetNumIteratio(solver, iterations, error)
  if (iterations < 3) error stop 'wrong count'

  call HYPRE_StructVectorGetBoxValues(x, [1, 1], [n, n], values, error)
  u = 0
  u(1:n, 1:n) = values
  values = 1 - 4 * values + u(0:n - 1, 1:n) + u(2:n + 1, 1:n) + u(1:n, 0:n - 1) + u(1:n, 2:n + 1)
  if (.not. norm2(values) < 1d-10 * n) error stop 'wrong answer'
  call MPI_Finalize(error)
end program poisson
