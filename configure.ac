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

m4_ifndef([PKG_CHECK_MODULES], [m4_fatal([install pkg-config, then run autoreconf again])])
PKG_CHECK_MODULES([MINIAPP], [CLI11 pugixml nlohmann_json hwloc >= 2.0], [],
  [AC_MSG_ERROR([$MINIAPP_PKG_ERRORS
On Debian, install libcli11-dev libpugixml-dev nlohmann-json3-dev libhwloc-dev])])

# Only 'make check' needs these.
PKG_CHECK_MODULES([CATCH2], [catch2], [], [AC_MSG_WARN([no Catch2: 'make check' will not build])])
AC_CHECK_PROGS([PYTEST], [pytest-3 pytest], [pytest])
AC_CHECK_TOOL([OBJCOPY], [objcopy], [objcopy])
AC_CHECK_TOOL([NM], [nm], [nm])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
