# SPDX-License-Identifier: Apache-2.0 OR MIT
# Included by struct_mv and struct_ls. Compiles their files with BoxLoops as C++, as a GPU build
# does, so that a loop's body can be a lambda. Other back ends and complex values keep stock's loops.

ifeq ($(shell grep -cE '^.define HYPRE_(COMPLEX|MAXDIM [^3]|USING_(GPU|DEVICE_OPENMP|RAJA|KOKKOS))' ../HYPRE_config.h),0)

include ../ep/compiler.mk

${CUOBJS}: %.obj: %.c ../ep/compiler.mk
	${EP_COMPILE} -DHYPRE_EP_LOOPS -MF ../ep/ep_$@.d -c $< -o $@

-include $(patsubst %,../ep/ep_%.d,${CUOBJS})

endif
