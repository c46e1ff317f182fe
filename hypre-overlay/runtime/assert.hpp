// SPDX-License-Identifier: Apache-2.0 OR MIT
// Checks of the overlay's own invariants. They are on under a sanitizer and in hypre's debug build.
#pragma once

#include "ep/runtime/messages.hpp"

#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define HYPRE_EP_SANITIZED
#endif
#endif

#if defined(HYPRE_DEBUG) || defined(HYPRE_EP_SANITIZED) || defined(__SANITIZE_ADDRESS__) ||        \
    defined(__SANITIZE_THREAD__)
#define HYPRE_EP_ASSERT(condition)                                                                 \
    ((condition) ? void()                                                                          \
                 : hypre_ep::abort_job("%s:%d: %s is false", __FILE__, __LINE__, #condition))
#else
#define HYPRE_EP_ASSERT(condition) static_cast<void>(sizeof(!(condition)))
#endif
