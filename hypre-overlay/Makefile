# SPDX-License-Identifier: Apache-2.0 OR MIT
# Builds the overlay as one more folder of hypre. Each patch that hooks in a part of the overlay
# adds that part to HYPRE_EP_PARTS.

include ../config/Makefile.config

C_COMPILE_FLAGS =\
 -I..\
 -I../utilities\
 -I../multivector\
 -I../krylov\
 -I../struct_mv\
 -I../struct_ls\
 ${INCLUDES} ${MPIINCLUDE}

include compiler.mk

# The archive knows its members by name alone, so the names carry the folder.
SOURCES = $(foreach part,${HYPRE_EP_PARTS},$(wildcard ${part}/*.cpp ${part}/*.cu))
OBJS = $(patsubst %,ep_%.o,$(subst /,_,$(basename ${SOURCES})))

# Kernels are plain C++ in a build without CUDA.
EP_COMPILE_KERNELS = ${EP_COMPILE}
ifneq (${HYPRE_CUDA_LIBS},)
EP_COMPILE_KERNELS = ${CUCC} $(subst -std=c++14,-std=c++17,$(subst -std=c++11,-std=c++17,${CUFLAGS}))\
 -DHYPRE_WITHOUT_THRUST -MMD -MP
endif

.PHONY: all install clean distclean

all: ${OBJS}
	@rm -f $(filter-out ${OBJS},$(wildcard ep_*.o))
	cp -f include/HYPRE_*.h ${HYPRE_BUILD_DIR}/include

install: ${OBJS}
	cp -f include/HYPRE_*.h ${HYPRE_INC_INSTALL}

clean distclean:
	rm -f ep_*.o ep_*.d

define part_rule
ep_$(1)_%.o: $(1)/%.cpp compiler.mk
	$${EP_COMPILE} -c $$< -o $$@
ep_$(1)_%.o: $(1)/%.cu compiler.mk
	$${EP_COMPILE_KERNELS} -c $$< -o $$@
endef
$(foreach part,${HYPRE_EP_PARTS},$(eval $(call part_rule,${part})))

-include ${OBJS:.o=.d}
