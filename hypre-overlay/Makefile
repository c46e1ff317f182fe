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
SOURCES = $(foreach part,${HYPRE_EP_PARTS},$(wildcard ${part}/*.cpp))
OBJS = $(addprefix ep_,$(subst /,_,${SOURCES:.cpp=.o}))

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
endef
$(foreach part,${HYPRE_EP_PARTS},$(eval $(call part_rule,${part})))

-include ${OBJS:.o=.d}
