// SPDX-License-Identifier: Apache-2.0 OR MIT
// How the shim reaches the program's hypre and MPI. The shared shim links to neither, so that it
// loads into any process, and also finds a hypre that is opened later, as Python opens it.
#pragma once

#include <HYPRE_struct_ls.h>
#include <atomic>

namespace hypre_ep::shim {

// False for a hypre that the shim leaves alone. Ends the process if it was built for another.
bool is_active();

// Ends the process if they differ.
void require(const char *built, const char *loaded);

// Returns hypre's error flag.
HYPRE_Int raise_flag(HYPRE_Int error, const char *message);

// Both end the process if there is no such symbol.
void *find_first(const char *name);
void *find_next(const char *name);

} // namespace hypre_ep::shim

// LOADED(name) is what the program would call, and REAL(name) hypre's own of an intercepted call.
#ifdef HYPRE_EP_STATIC

#define LOADED(name) (&name)
#define REAL(name)                                                                                 \
    [] {                                                                                           \
        extern decltype(name) real_##name __asm__("__real_" #name);                                \
        return &real_##name;                                                                       \
    }()
#define INTERCEPTED(name) __wrap_##name

#else

#define FOUND_ONCE(find, symbol)                                                                   \
    [] {                                                                                           \
        static std::atomic<void *> found{nullptr};                                                 \
        return found != nullptr ? found.load() : found = hypre_ep::shim::find(symbol);             \
    }()
#define LOADED(name) reinterpret_cast<decltype(&(name))>(FOUND_ONCE(find_first, #name))
#define REAL(name) reinterpret_cast<decltype(&(name))>(FOUND_ONCE(find_next, #name))
#define INTERCEPTED(name) name

// Open MPI's handles are the addresses of its variables.
#undef OMPI_PREDEFINED_GLOBAL
#define OMPI_PREDEFINED_GLOBAL(type, global) static_cast<type>(FOUND_ONCE(find_first, #global))

#endif

// Defines a public call as these statements, in which `real` is hypre's own.
#define INTERCEPT(name, parameters, ...)                                                           \
    extern "C" [[gnu::visibility("default")]] HYPRE_Int INTERCEPTED(name) parameters {             \
        const auto real = REAL(name);                                                              \
        __VA_ARGS__;                                                                               \
    }
