# SPDX-License-Identifier: Apache-2.0 OR MIT
# Defines EP_COMPILE, which compiles C++17 that needs no C++ runtime.

ep_configured_with = $(shell grep -c "^ac_cs_config=.*[ '\"]$(1)=" ../config.status)
ep_accepted = $(shell echo 'int x;' | $(1) -x c++ -c - -o /dev/null >/dev/null 2>&1 && echo yes)

# Unless told otherwise use the C compiler's driver: configure's guess at CXX may wrap another MPI.
EP_CXX := ${CXX}
ifeq ($(call ep_configured_with,CXX)$(call ep_accepted,${CC}),0yes)
EP_CXX := ${CC}
endif

ifeq ($(call ep_configured_with,CXXFLAGS),0)
EP_FLAGS = $(if $(filter 0,$(call ep_configured_with,--with-extra-CXXFLAGS)),,${CXXFLAGS})\
 $(filter-out -std=% -ansi -pedantic% -Wimplicit% -Werror=implicit% -W%-prototypes,${CFLAGS})
else
EP_FLAGS = ${CXXFLAGS} ${C_COMPILE_FLAGS}
endif

EP_SIMD := $(if $(call ep_accepted,${EP_CXX} -fopenmp-simd),-fopenmp-simd)

EP_COMPILE := ${EP_CXX} ${EP_FLAGS} -std=gnu++17 -fno-exceptions -fno-rtti ${EP_SIMD}\
 -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX -MMD -MP -x c++
