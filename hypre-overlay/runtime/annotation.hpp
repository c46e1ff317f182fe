// SPDX-License-Identifier: Apache-2.0 OR MIT
// Marks a scope for Caliper and NVTX. Other builds pay nothing.
#pragma once

#include "ep/runtime/platform.hpp"

#include <cstdio>

namespace hypre_ep {

#if defined(HYPRE_USING_CALIPER) || defined(HYPRE_USING_NVTX) || defined(HYPRE_USING_ROCTX)

class Annotation {
public:
    // Without a name it is a level's, as in stock's cycle.
    Annotation(const char *name, int level) {
        name != nullptr ? snprintf(name_, sizeof name_, "%s", name)
                        : snprintf(name_, sizeof name_, "MG level %d", level);
        begin_range(name_);
    }

    Annotation(const Annotation &) = delete;
    Annotation &operator=(const Annotation &) = delete;

    ~Annotation() { end_range(name_); }

private:
    char name_[32];
};

#else

struct Annotation {
    Annotation(const char * /*name*/, int /*level*/) {}
};

#endif

} // namespace hypre_ep
