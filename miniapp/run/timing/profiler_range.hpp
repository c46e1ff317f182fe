// SPDX-License-Identifier: Apache-2.0 OR MIT
// Marks a scope for Caliper and NVTX, if hypre was built with either. hypre keeps its annotations
// in an internal header, which no other build of the mini-app reads.
#pragma once

#include <HYPRE_config.h>

#if defined(HYPRE_USING_CALIPER) || defined(HYPRE_USING_NVTX)

#include <_hypre_utilities.h>

namespace miniapp {

class ProfilerRange {
public:
    explicit ProfilerRange(const char *name) : name_(name) {
        HYPRE_ANNOTATE_REGION_BEGIN("%s", name_);
        hypre_GpuProfilingPushRange(name_);
    }

    ProfilerRange(const ProfilerRange &) = delete;
    ProfilerRange &operator=(const ProfilerRange &) = delete;

    ~ProfilerRange() {
        hypre_GpuProfilingPopRange();
        HYPRE_ANNOTATE_REGION_END("%s", name_);
    }

private:
    const char *name_;
};

} // namespace miniapp

#else

namespace miniapp {

struct ProfilerRange {
    explicit ProfilerRange(const char * /*name*/) {}
};

} // namespace miniapp

#endif
