! SPDX-License-Identifier: Apache-2.0 OR MIT
! Each OpenMP thread is a rank, and owns n cells of 2x - (left + right) = 1.
!   mpifort -fopenmp endpoints.f90 -lHYPRE -lm
program endpoints_example
  use mpi
  use omp_lib
  implicit none
  integer, parameter :: threads = 2, n = 8
  integer(8) :: endpoints
  integer :: provided, error, comm, rank, ranks, wrong

  call MPI_Init_thread(MPI_THREAD_MULTIPLE, provided, error)
  call HYPRE_EndpointsCreate(MPI_COMM_WORLD, threads, endpoints, error)
  if (error /= 0) call MPI_Abort(MPI_COMM_WORLD, 1, error)

  wrong = 0
  !$omp parallel num_threads(threads) private(comm, rank, ranks, error) reduction(+:wrong)
  call HYPRE_EndpointsAttach(endpoints, omp_get_thread_num(), comm, error)
  call HYPRE_EndpointsGetRank(endpoints, omp_get_thread_num(), rank, error)
  call HYPRE_EndpointsGetSize(endpoints, ranks, error)
  wrong = wrong + wrong_cells(comm, rank * n + 1, (rank + 1) * n, ranks * n)
  call HYPRE_EndpointsDetach(endpoints, error)
  !$omp end parallel
  print '(i0, a, i0, a)', threads, ' endpoints, ', wrong, ' wrong cells'

  call HYPRE_EndpointsDestroy(endpoints, error)
  call MPI_Finalize(error)
  if (wrong /= 0) error stop

contains

  integer function wrong_cells(comm, first, last, cells)
    integer, intent(in) :: comm, first, last, cells
    integer(8) :: grid, stencil, a, b, x, solver
    integer :: error, i
    double precision :: rows(2, n), values(n)

    call HYPRE_StructGridCreate(comm, 1, grid, error)
    call HYPRE_StructGridSetExtents(grid, [first], [last], error)
    call HYPRE_StructGridAssemble(grid, error)
    call HYPRE_StructStencilCreate(1, 2, stencil, error)
    call HYPRE_StructStencilSetElement(stencil, 0, [0], error)
    call HYPRE_StructStencilSetElement(stencil, 1, [-1], error)

    rows(1, :) = 2
    rows(2, :) = -1
    if (first == 1) rows(2, 1) = 0
    call HYPRE_StructMatrixCreate(comm, grid, stencil, a, error)
    call HYPRE_StructMatrixSetSymmetric(a, 1, error)
    call HYPRE_StructMatrixInitialize(a, error)
    call HYPRE_StructMatrixSetBoxValues(a, [first], [last], 2, [0, 1], rows, error)
    call HYPRE_StructMatrixAssemble(a, error)

    values = 1
    call HYPRE_StructVectorCreate(comm, grid, b, error)
    call HYPRE_StructVectorCreate(comm, grid, x, error)
    call HYPRE_StructVectorInitialize(b, error)
    call HYPRE_StructVectorInitialize(x, error)
    call HYPRE_StructVectorSetBoxValues(b, [first], [last], values, error)

    call HYPRE_StructPCGCreate(comm, solver, error)
    call HYPRE_StructPCGSetup(solver, a, b, x, error)
    call HYPRE_StructPCGSolve(solver, a, b, x, error)
    call HYPRE_StructVectorGetBoxValues(x, [first], [last], values, error)
    wrong_cells = count(.not. abs(values - [(i * (cells + 1 - i) / 2d0, i = first, last)]) < 1d-4)

    call HYPRE_StructPCGDestroy(solver, error)
    call HYPRE_StructVectorDestroy(x, error)
    call HYPRE_StructVectorDestroy(b, error)
    call HYPRE_StructMatrixDestroy(a, error)
    call HYPRE_StructStencilDestroy(stencil, error)
    call HYPRE_StructGridDestroy(grid, error)
  end function wrong_cells

end program endpoints_example
