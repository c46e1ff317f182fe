// SPDX-License-Identifier: Apache-2.0 OR MIT
// How an endpoint's thread may call MPI. The calls made this way never block.
#pragma once

#include "ep/runtime/threads.hpp"

namespace hypre_ep {

enum class MpiAccess {
    direct,
    in_turn,  // one thread at a time
    funneled, // the process's one funnel thread makes the call, while the endpoint waits
    none,     // below MPI_THREAD_SERIALIZED, on any thread but the one that started MPI
};

// That of the set to which the thread is attached.
inline __thread MpiAccess mpi_access = MpiAccess::direct;

// The funnel thread lives while any set uses it. Returns false if it cannot start.
bool join_funnel();
void leave_funnel();

// For work that only MPI can do, on a thread that may not call it.
[[noreturn]] void abort_for_thread_level();

void call_mpi_indirectly(void (*run)(const void *), const void *call);

template <class Call>
void call_mpi(const Call &call) {
    if (mpi_access == MpiAccess::direct) {
        call();
    } else {
        call_mpi_indirectly([](const void *untyped) { (*static_cast<const Call *>(untyped))(); },
                            &call);
    }
}

// For one of stock's wrappers that does not communicate.
template <class Result, class... Arguments>
Result call_stock(Result (*wrapper)(Arguments...), Arguments... arguments) {
    Result result{};
    call_mpi([&] { result = wrapper(arguments...); });
    return result;
}

} // namespace hypre_ep
