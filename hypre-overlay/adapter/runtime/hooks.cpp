// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/adapter/runtime/hooks.h"

#include "ep/runtime/context.hpp"
#include "ep/runtime/threads.hpp"

using namespace hypre_ep;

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
    process_context().team.reset();
    process_context().buffers.reset();
}
