// SPDX-License-Identifier: Apache-2.0 OR MIT
// Marks a scope with hypre's own annotations, for Caliper and NVTX. Other builds pay nothing.
#pragma once

#include "_hypre_utilities.h"

#include <cstdio>

namespace hypre_ep {

#if defined(HYPRE_USING_CALIPER) || defined(HYPRE_USING_NVTX) || defined(HYPRE_USING_ROCTX)

class Phase {
public:
    explicit Phase(const char *name) {
        snprintf(name_, sizeof name_, "%s", name);
        begin();
    }

    // Named as in stock's cycle.
    explicit Phase(size_t level) {
        snprintf(name_, sizeof name_, "MG level %zu", level);
        begin();
    }

    Phase(const Phase &) = delete;
    Phase &operator=(const Phase &) = delete;

    ~Phase() {
        hypre_GpuProfilingPopRange();
        HYPRE_ANNOTATE_REGION_END("%s", name_);
    }

private:
    void begin() const {
        HYPRE_ANNOTATE_REGION_BEGIN("%s", name_);
        hypre_GpuProfilingPushRange(name_);
    }

    char name_[32];
};

#else

struct Phase {
    explicit Phase(const char * /*name*/) {}
    explicit Phase(size_t /*level*/) {}
};

#endif

} // namespace hypre_ep
