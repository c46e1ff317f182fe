# SPDX-License-Identifier: Apache-2.0 OR MIT
# Adds the overlay to hypre's library target. It is included, not added as a subdirectory, because
# a language and a source's properties must be set in the target's own directory.

enable_language(CXX)

set(ep_sources "")
set(ep_kernels "")
foreach (part IN LISTS HYPRE_EP_PARTS)
  file(GLOB_RECURSE part_sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/${part}/*.cpp")
  list(APPEND ep_sources ${part_sources})
  file(GLOB_RECURSE part_kernels CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/${part}/*.cu")
  list(APPEND ep_kernels ${part_kernels})
endforeach ()
target_sources(${PROJECT_NAME} PRIVATE ${ep_sources} ${ep_kernels})

file(GLOB ep_headers "${CMAKE_CURRENT_LIST_DIR}/include/HYPRE_*.h")
list(APPEND HYPRE_HEADERS ${ep_headers})
target_include_directories(${PROJECT_NAME} PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_LIST_DIR}/include>)

include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-fopenmp-simd HYPRE_EP_HAVE_OPENMP_SIMD)

# The C flags stand in for C++ flags that were not given.
set(ep_flags "")
if (CMAKE_CXX_FLAGS STREQUAL "" AND HYPRE_WITH_EXTRA_CXXFLAGS STREQUAL "")
  separate_arguments(ep_flags NATIVE_COMMAND "${CMAKE_C_FLAGS}")
  list(APPEND ep_flags ${HYPRE_WITH_EXTRA_CFLAGS})
  list(FILTER ep_flags EXCLUDE REGEX "^-(std=|ansi|pedantic|W(error=)?implicit|W.*-prototypes)")
else ()
  string(REPLACE " " ";" ep_flags "${HYPRE_WITH_EXTRA_CXXFLAGS}")
endif ()
list(APPEND ep_flags -fno-exceptions -fno-rtti -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX)
if (HYPRE_EP_HAVE_OPENMP_SIMD)
  list(APPEND ep_flags -fopenmp-simd)
endif ()
if (HYPRE_USING_OPENMP)
  list(APPEND ep_flags ${OpenMP_C_FLAGS})
endif ()
set_source_files_properties(${ep_sources} PROPERTIES COMPILE_OPTIONS "${ep_flags}")
set_target_properties(${PROJECT_NAME} PROPERTIES CXX_STANDARD 17)

# Kernels are plain C++ in a build without CUDA.
if (HYPRE_USING_CUDA)
  set_target_properties(${PROJECT_NAME} PROPERTIES CUDA_STANDARD 17)
  set_source_files_properties(${ep_kernels} PROPERTIES COMPILE_DEFINITIONS HYPRE_WITHOUT_THRUST
    COMPILE_OPTIONS --expt-relaxed-constexpr)
else ()
  set_source_files_properties(${ep_kernels} PROPERTIES
    LANGUAGE CXX COMPILE_OPTIONS "${ep_flags};-xc++")
endif ()

if (NOT HYPRE_USING_GPU AND NOT HYPRE_USING_FEI)
  set_target_properties(${PROJECT_NAME} PROPERTIES LINKER_LANGUAGE C)
  list(REMOVE_ITEM CMAKE_CXX_IMPLICIT_LINK_LIBRARIES stdc++ c++)
endif ()

# Struct's files with BoxLoops are those that include _hypre_struct_mv.hpp.
if ("loops" IN_LIST HYPRE_EP_PARTS AND NOT HYPRE_USING_GPU AND NOT HYPRE_COMPLEX)
  file(GLOB struct_sources struct_mv/*.c struct_ls/*.c)
  foreach (source IN LISTS struct_sources)
    file(STRINGS "${source}" has_loops REGEX "_hypre_struct_mv\\.hpp")
    if (has_loops)
      set_source_files_properties("${source}" PROPERTIES
        LANGUAGE CXX COMPILE_OPTIONS "${ep_flags};-DHYPRE_EP_LOOPS;-xc++")
    endif ()
  endforeach ()
endif ()
