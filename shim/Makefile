# SPDX-License-Identifier: Apache-2.0 OR MIT
# scripts/build-shim runs this, in a folder that has ep/, shim/, hypre/ and config/.

# The namespace is renamed, so that a program may hold the patched library too.
COMPILE = $(MPICC) $(CFLAGS) -std=gnu++17 -fno-exceptions -fno-rtti -fopenmp-simd -fPIC -fvisibility=hidden \
	-Dhypre_ep=hypre_ep_shim -Dhypre_ep_summary_was_asked_for=hypre_ep_shim_summary \
	-DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX -Iconfig -I. -isystem hypre

parts = $(addprefix ep/,compact runtime device loops grid halo capture)
# The longest come first.
sources := $(shell ls -S $$(find $(parts) -name '*.cpp' -o -name '*.cu'))
common = $(sources:%=objects/%.o)
own = $(wildcard shim/*.cpp)
shared = $(own:%=objects/%.o)
static = $(own:%=objects/%.static.o)

$(shared) $(static): private RELEASE = -include release.h

.PHONY: all empty
all: $(common) $(shared) $(static)
	$(MPICC) $(CFLAGS) -shared -Wl,--as-needed,-z,defs $(common) $(shared) -o libhypre-ep-shim.so -pthread -ldl -lm
	ld -r $(common) $(static) -o shim.o
	ar rcs libhypre-ep-shim.a shim.o
# One member, and every call named, so that the order on a link line does not matter.
	{ nm shim.o | sed -n -e 's/.* T __wrap_\(.*\)/--wrap=\1,-u,\1,-u,__wrap_\1/p' \
		-e 's/.* U \(HYPRE_.*\|hypre_error_handler\)/-u,\1/p' | sed 's/^/-Wl,/' | xargs echo; } >linker-options

empty:
	$(MPICC) -shared -Wl,--as-needed -x c /dev/null -o libhypre-ep-shim.so
	ar rcs libhypre-ep-shim.a
	touch linker-options

# Reading these headers takes most of a short file's time. A compiler that cannot use the result
# reads the text instead.
standard.hpp:
	printf '#include <%s>\n' algorithm atomic cmath memory numeric optional >$@
	-$(COMPILE) -x c++-header -c $@ -o $@.gch

objects/%.static.o: % standard.hpp
	@mkdir -p $(@D)
	$(COMPILE) -DHYPRE_EP_STATIC -include standard.hpp $(RELEASE) -x c++ -c $< -o $@

objects/%.o: % standard.hpp
	@mkdir -p $(@D)
	$(COMPILE) -include standard.hpp $(RELEASE) -x c++ -c $< -o $@
