# SPDX-License-Identifier: Apache-2.0 OR MIT
AC_PREREQ([2.69])
AC_INIT([hypre-ep], [0.1.0])
AC_CONFIG_SRCDIR([patches/series])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_ARG_VAR([MPICC], [MPI C compiler, for hypre])
AC_ARG_VAR([MPICXX], [MPI C++ compiler, for the mini-app])
AC_ARG_VAR([MPIFC], [MPI Fortran compiler, for hypre's Fortran interface (optional)])
AC_ARG_VAR([HYPRE_TARBALL], [hypre 2.32.0's release tarball; fetched if not given])
AC_CHECK_PROGS([MPICC], [mpicc])
AC_CHECK_PROGS([MPICXX], [mpicxx mpic++])
AC_CHECK_PROGS([MPIFC], [mpif77 mpifort])
AS_IF([test -z "$MPICC" || test -z "$MPICXX"],
      [AC_MSG_ERROR([no MPI compilers: install libopenmpi-dev, or set MPICC and MPICXX])])
AS_IF([test -n "$HYPRE_TARBALL"],
      [HYPRE_TARBALL=`"$srcdir/scripts/fetch-hypre" "$HYPRE_TARBALL"` ||
         AC_MSG_ERROR([HYPRE_TARBALL is not hypre's release])])

# Stock and patched hypre get the same compiler and flags, so that they can be compared.
: ${CFLAGS="-O3"}
: ${CXXFLAGS="-O2"}
AC_SUBST([CFLAGS])
CXX=$MPICXX
AC_PROG_CXX
AC_PROG_RANLIB
AM_PROG_AR
AC_LANG([C++])

AC_MSG_CHECKING([whether hypre's Fortran interface can be checked])
AS_IF([test -n "$MPIFC" && $MPIFC --version >/dev/null 2>&1],
      [HYPRE_FORTRAN="FC=$MPIFC"; AC_MSG_RESULT([yes])],
      [HYPRE_FORTRAN=--disable-fortran; AC_MSG_RESULT([no])])
AC_SUBST([HYPRE_FORTRAN])

AC_ARG_WITH([cuda],
  [AS_HELP_STRING([--with-cuda@<:@=DIR@:>@], [build for NVIDIA GPUs; DIR holds bin/nvcc])],
  [], [with_cuda=no])
AC_ARG_WITH([gpu-arch],
  [AS_HELP_STRING([--with-gpu-arch=SM], [compute capabilities, such as 90 or '80 90'])])
AC_ARG_ENABLE([gpu-profiling], [AS_HELP_STRING([--enable-gpu-profiling], [mark phases for NVTX])])
AC_ARG_ENABLE([struct-only],
  [AS_HELP_STRING([--enable-struct-only], [leave SStruct, IJ and ParCSR out of hypre])])
AC_ARG_VAR([CUDA_HOME], [where --with-cuda looks first])

BASELINE=stock
AS_IF([test "$with_cuda" != no], [
  AC_MSG_CHECKING([for the CUDA toolkit])
  AS_IF([test "$with_cuda" != yes], [CUDA_HOME=$with_cuda],
        [test -z "$CUDA_HOME"], [CUDA_HOME=`command -v nvcc | sed 's|/bin/nvcc$||'`])
  AS_IF([test -n "$CUDA_HOME" && test -x "$CUDA_HOME/bin/nvcc"], [AC_MSG_RESULT([$CUDA_HOME])],
        [AC_MSG_ERROR([no bin/nvcc in '$CUDA_HOME': put nvcc on PATH, or give --with-cuda=DIR])])
  BASELINE=gpu-baseline
  HYPRE_CUDA="'--with-cuda-home=$CUDA_HOME' 'CXX=$MPICXX'"
  AS_IF([test -n "$with_gpu_arch"], [HYPRE_CUDA="$HYPRE_CUDA '--with-gpu-arch=$with_gpu_arch'"])
  AS_IF([test "$enable_gpu_profiling" = yes], [HYPRE_CUDA="$HYPRE_CUDA --enable-gpu-profiling"])
  CUDA_CFLAGS="-isystem $CUDA_HOME/include"
  CUDA_LIBS="-L$CUDA_HOME/lib64 -Wl,-rpath,$CUDA_HOME/lib64 -lcudart -lcurand -ldl"
  AS_IF([test "$enable_struct_only" = yes],
        [HYPRE_CUDA="$HYPRE_CUDA --disable-cusparse --disable-cublas"],
        [CUDA_LIBS="$CUDA_LIBS -lcusparse -lcublas"])
], [test -n "$with_gpu_arch$enable_gpu_profiling"],
  [AC_MSG_ERROR([--with-gpu-arch and --enable-gpu-profiling need --with-cuda])])
AS_IF([test "$enable_struct_only" = yes], [HYPRE_EXTENT=--struct-only])
AC_OPENMP
AM_CONDITIONAL([STOCK_OPENMP], [test -n "$OPENMP_CXXFLAGS" && test "$with_cuda" = no])
AC_SEARCH_LIBS([dlsym], [dl])
AC_SUBST([BASELINE])
AC_SUBST([HYPRE_CUDA])
AC_SUBST([HYPRE_EXTENT])
AC_SUBST([CUDA_CFLAGS])
AC_SUBST([CUDA_LIBS])

m4_ifndef([PKG_CHECK_MODULES], [m4_fatal([install pkg-config, then run autoreconf again])])
PKG_CHECK_MODULES([MINIAPP], [CLI11 pugixml nlohmann_json hwloc >= 2.0], [],
  [AC_MSG_ERROR([$MINIAPP_PKG_ERRORS
On Debian, install libcli11-dev libpugixml-dev nlohmann-json3-dev libhwloc-dev])])

AM_PATH_PYTHON([3.9])

# Only 'make check' needs these.
PKG_CHECK_MODULES([CATCH2], [catch2], [], [AC_MSG_WARN([no Catch2: 'make check' will not build])])
AC_CHECK_PROGS([PYTEST], [pytest-3 pytest], [pytest])
AC_CHECK_TOOL([OBJCOPY], [objcopy], [objcopy])
AC_CHECK_TOOL([NM], [nm], [nm])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
