// SPDX-License-Identifier: Apache-2.0 OR MIT
// Marks a scope for Caliper and NVTX. Other builds pay nothing.
#pragma once

#include "_hypre_utilities.h"

#include <cstdio>

#ifdef HYPRE_USING_NVTX
#include <nvtx3/nvToolsExt.h>
#endif

namespace hypre_ep {

#if defined(HYPRE_USING_CALIPER) || defined(HYPRE_USING_NVTX) || defined(HYPRE_USING_ROCTX)

class Annotation {
public:
    // Without a name it is a level's, as in stock's cycle.
    Annotation(const char *name, int level) {
        name != nullptr ? snprintf(name_, sizeof name_, "%s", name)
                        : snprintf(name_, sizeof name_, "MG level %d", level);
        HYPRE_ANNOTATE_REGION_BEGIN("%s", name_);
#ifdef HYPRE_USING_NVTX // hypre's own ranges end with a wait, which would undo the overlap
        nvtxRangePushA(name_);
#else
        hypre_GpuProfilingPushRange(name_);
#endif
    }

    Annotation(const Annotation &) = delete;
    Annotation &operator=(const Annotation &) = delete;

    ~Annotation() {
#ifdef HYPRE_USING_NVTX
        nvtxRangePop();
#else
        hypre_GpuProfilingPopRange();
#endif
        HYPRE_ANNOTATE_REGION_END("%s", name_);
    }

private:
    char name_[32];
};

#else

struct Annotation {
    Annotation(const char * /*name*/, int /*level*/) {}
};

#endif

} // namespace hypre_ep
