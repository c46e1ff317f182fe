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

# A part is a folder, with those inside it. The archive knows its members by name alone, so the
# names carry the folders. They tell kernels apart too, or a file that became one would still be
# asked for by its old list of dependencies.
SOURCES := $(sort $(shell find ${HYPRE_EP_PARTS} -name '*.cpp' -o -name '*.cu'))
object_of = ep_$(subst /,_,$(basename $(1:.cu=_cu))).o
OBJS = $(foreach source,${SOURCES},$(call object_of,${source}))

# Kernels are plain C++ in a build without CUDA.
EP_COMPILE_KERNELS = ${EP_COMPILE}
ifneq (${HYPRE_CUDA_LIBS},)
EP_COMPILE_KERNELS = ${CUCC} $(subst -std=c++14,-std=c++17,$(subst -std=c++11,-std=c++17,${CUFLAGS}))\
 --expt-relaxed-constexpr -DHYPRE_WITHOUT_THRUST -MMD -MP
endif

# Reading these headers takes most of a short file's time. Only GCC has -fpch-deps, and only GCC
# passes over a precompiled header that does not fit.
ifneq ($(call ep_accepted,${EP_CXX} -fpch-deps),)
EP_COMPILE_HEADER := ${EP_COMPILE} -x c++-header
EP_COMPILE += -include ep_precompiled.hpp
PRECOMPILED = ep_precompiled.hpp.gch
endif

.PHONY: all install clean distclean

all: ${OBJS}
	@rm -f $(filter-out ${OBJS},$(wildcard ep_*.o))
	cp -f include/HYPRE_*.h ${HYPRE_BUILD_DIR}/include

install: ${OBJS}
	cp -f include/HYPRE_*.h ${HYPRE_INC_INSTALL}

clean distclean:
	rm -f ep_*

ep_precompiled.hpp.gch: compiler.mk ../config/Makefile.config
	printf '#include <%s>\n' algorithm atomic cmath memory numeric optional >$(basename $@)
	${EP_COMPILE_HEADER} -c $(basename $@) -o $@

define object_rule
$(call object_of,$(1)): $(1) compiler.mk | ${PRECOMPILED}
	$${EP_COMPILE$(if $(filter %.cu,$(1)),_KERNELS)} -c $$< -o $$@
endef
$(foreach source,${SOURCES},$(eval $(call object_rule,${source})))

-include ${OBJS:.o=.d}
