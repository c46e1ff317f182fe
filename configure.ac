# SPDX-License-Identifier: Apache-2.0 OR MIT
AC_PREREQ([2.69])
AC_INIT([hypre-ep], m4_esyscmd_s([sed -n 's/^.define HYPRE_EP_VERSION_[A-Z]* //p' hypre-overlay/include/HYPRE_ep_version.h | paste -sd. -]))
AC_SUBST([CONFIGURE_DEPENDENCIES], ['$(top_srcdir)/hypre-overlay/include/HYPRE_ep_version.h'])
AC_CONFIG_SRCDIR([patches/series])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])
m4_ifndef([PKG_CHECK_MODULES], [m4_fatal([install pkg-config, then run autoreconf again])])

# EP_MISSING(WHAT, [DEBIAN'S PACKAGE])
AC_DEFUN([EP_MISSING], [missing="$missing
  $1[]m4_ifval([$2], [ (on Debian: $2)])"])
AC_DEFUN([EP_NEED_MODULE], [PKG_CHECK_EXISTS([$1], [], [EP_MISSING([$1], [$2])])])

AC_ARG_ENABLE([miniapp],
  [AS_HELP_STRING([--disable-miniapp], [build and install the patched library alone])],
  [], [enable_miniapp=yes])
AM_CONDITIONAL([MINIAPP], [test "$enable_miniapp" = yes])

AC_ARG_VAR([HYPRE_TARBALL], [the same as --with-hypre-source])
AC_ARG_WITH([hypre-source],
  [AS_HELP_STRING([--with-hypre-source=PATH],
                  [hypre 2.32.0's tarball, or a folder that holds its src/; fetched if not given])],
  [HYPRE_TARBALL=$withval])
AS_IF([test -n "$HYPRE_TARBALL"],
      [HYPRE_TARBALL=`"$srcdir/scripts/fetch-hypre" "$HYPRE_TARBALL"` ||
         AC_MSG_ERROR([that is not hypre's source])])

AC_ARG_WITH([hypre-options],
  [AS_HELP_STRING([--with-hypre-options='OPTION...'], [more options for hypre's own configure])])
AC_SUBST([HYPRE_OPTIONS], [$with_hypre_options])
is_shared=yes
needs_mpi=yes
for option in $HYPRE_OPTIONS; do
  AS_CASE([$option],
    [--prefix=*], [AC_MSG_ERROR([give --prefix to this configure, not to hypre's])],
    [--disable-shared], [is_shared=no],
    [--without-MPI], [needs_mpi=no],
    [--with-openmp], [hypre_has_openmp=yes])
  AS_CASE([$enable_miniapp$option],
    [yes--without-MPI|yes--enable-single|yes--enable-longdouble|yes--enable-complex],
    [AC_MSG_ERROR([the mini-app needs a hypre with MPI and doubles; add --disable-miniapp to $option])])
done

# Everything that is missing is named at once.
missing=
AC_ARG_VAR([MPICC], [MPI C compiler, for hypre])
AC_ARG_VAR([MPICXX], [MPI C++ compiler, for the mini-app; by default the one beside MPICC])
AC_ARG_VAR([MPIFC], [MPI Fortran compiler, for hypre's Fortran interface (optional)])
AS_IF([test "$needs_mpi" = no], [: ${MPICC=${CC-cc}} ${MPICXX=${CXX-c++}} ${MPIFC=none}])
AC_CHECK_PROGS([MPICC], [mpicc])
AS_CASE([$MPICC], [*mpicc*], [
  : ${MPICXX=`echo "$MPICC" | sed 's/\(.*\)mpicc/\1mpicxx/'`}
  : ${MPIFC=`echo "$MPICC" | sed 's/\(.*\)mpicc/\1mpifort/'`}])
AS_IF([test -z "$MPICC" || ! command -v ${MPICC%% *} >/dev/null],
      [EP_MISSING([MPI's C compiler $MPICC; set MPICC], [libopenmpi-dev])],
      [test -z "$MPICXX" || ! command -v ${MPICXX%% *} >/dev/null],
      [EP_MISSING([MPI's C++ compiler $MPICXX; set MPICXX], [libopenmpi-dev])])
for program in bash git sha256sum tar; do
  command -v $program >/dev/null || EP_MISSING([the program $program])
done
AS_IF([test "$enable_miniapp" = yes], [
  PKG_PROG_PKG_CONFIG
  AS_IF([test -z "$PKG_CONFIG"], [EP_MISSING([pkg-config], [pkg-config])])
  EP_NEED_MODULE([CLI11], [libcli11-dev])
  EP_NEED_MODULE([pugixml], [libpugixml-dev])
  EP_NEED_MODULE([nlohmann_json], [nlohmann-json3-dev])
  EP_NEED_MODULE([hwloc >= 2.0], [libhwloc-dev])
  AC_CHECK_PROGS([PYTHON], [python3])
  "$PYTHON" -c 'import sys; sys.exit(sys.version_info < (3, 9))' 2>/dev/null ||
    EP_MISSING([Python 3.9], [python3])
])
AS_IF([test -n "$missing"], [AC_MSG_ERROR([these are missing:$missing
config.log has pkg-config's reasons.
packaging/environment.yml has them all. --disable-miniapp needs only a compiler and MPI.])])

# Stock and patched hypre get the same compiler and flags, so that they can be compared.
: ${CFLAGS="-O3"}
: ${CXXFLAGS="-O2"}
AC_SUBST([CFLAGS])
CXX=$MPICXX
AC_PROG_CXX
AC_PROG_RANLIB
AM_PROG_AR
AC_LANG([C++])

# Only GCC has this option, and only GCC passes over a precompiled header that does not fit.
AM_CONDITIONAL([PRECOMPILE], [echo | $CXX -fpch-deps -Werror -x c++ -fsyntax-only - 2>&AS_MESSAGE_LOG_FD])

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
AM_CONDITIONAL([STRUCT_ONLY], [test "$enable_struct_only" = yes])
AS_IF([test "$is_shared" = yes], [
  HYPRE_SHARED=--also-shared
  # Without this, position-independent code may not inline one of hypre's functions in another.
  AC_MSG_CHECKING([whether $MPICC takes -fno-semantic-interposition])
  AS_IF([echo 'int x;' | $MPICC -Werror -fno-semantic-interposition -x c -c - -o /dev/null 2>&AS_MESSAGE_LOG_FD],
        [HYPRE_PIC_CFLAGS=-fno-semantic-interposition; AC_MSG_RESULT([yes])], [AC_MSG_RESULT([no])])])
AC_SUBST([HYPRE_PIC_CFLAGS])
AM_CONDITIONAL([SHARED], [test "$is_shared" = yes && test "$enable_struct_only" != yes])
AC_OPENMP
AM_CONDITIONAL([STOCK_OPENMP], [test -n "$OPENMP_CXXFLAGS" && test "$enable_miniapp$with_cuda" = yesno])
AS_IF([test "$hypre_has_openmp" = yes], [HYPRE_OPENMP=$OPENMP_CXXFLAGS])
AC_SUBST([HYPRE_OPENMP])
AC_SUBST([BASELINE])
AC_SUBST([HYPRE_CUDA])
AC_SUBST([HYPRE_SHARED])
AC_SUBST([CUDA_CFLAGS])
AC_SUBST([CUDA_LIBS])

AS_IF([test "$enable_miniapp" = yes], [
  PKG_CHECK_MODULES([MINIAPP], [CLI11 pugixml nlohmann_json hwloc])

  # Only 'make check' needs this and those below.
  PKG_CHECK_MODULES([CATCH2], [catch2], [], [AC_MSG_WARN([no Catch2: 'make check' will not build])])
])
AC_CHECK_PROGS([PYTEST], [pytest-3 pytest], [pytest])
AC_CHECK_TOOL([OBJCOPY], [objcopy], [objcopy])
AC_CHECK_TOOL([NM], [nm], [nm])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
