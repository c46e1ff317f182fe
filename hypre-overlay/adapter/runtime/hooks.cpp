// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/adapter/runtime/hooks.h"

#include "ep/endpoints/context.hpp"
#include "ep/runtime/threads.hpp"

using namespace hypre_ep;

__thread hypre_EPGlobals *hypre_ep_globals = nullptr;

Context *hypre_ep::attached_context() {
    return static_cast<EndpointContext *>(hypre_ep_globals);
}

void hypre_EPCheckEnvironment() {
    check_environment();
}

void hypre_EPCreateHandleOnce(hypre_Handle **handle) {
    static pthread_mutex_t creating_handle = PTHREAD_MUTEX_INITIALIZER;
    const Lock lock(&creating_handle);
    if (*handle == nullptr) {
        __atomic_store_n(handle, hypre_HandleCreate(), __ATOMIC_RELEASE);
    }
}

void hypre_EPFinalize() {
    process_context().idle_solver.reset();
    process_context().team.reset();
    process_context().buffers.reset();
}
