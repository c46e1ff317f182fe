// SPDX-License-Identifier: Apache-2.0 OR MIT
// Names a scope as an operation or a multigrid level, for the profile and for outside profilers.
#pragma once

#include "ep/runtime/annotation.hpp"
#include "ep/runtime/context.hpp"
#include "ep/runtime/threads.hpp"

namespace hypre_ep {

class Phase {
public:
    explicit Phase(const char *operation) : annotation_(operation, 0) {
        move_to({outer_.level, operation});
    }

    explicit Phase(size_t level) : annotation_(nullptr, static_cast<int>(level)) {
        move_to({static_cast<int>(level), nullptr});
    }

    Phase(const Phase &) = delete;
    Phase &operator=(const Phase &) = delete;
    ~Phase() { move_to(outer_); }

private:
    void move_to(const Profile::Place &place) const {
        if (profile_.times_operations) {
            profile_.move_to(place);
        }
    }

    [[maybe_unused]] Annotation annotation_;
    Profile &profile_ = current_context().profile;
    Profile::Place outer_ = profile_.place;
};

// A scope in which an endpoint waits for others.
class Waiting {
public:
    Waiting() = default;
    Waiting(const Waiting &) = delete;
    Waiting &operator=(const Waiting &) = delete;

    ~Waiting() {
        if (profile_.times_waits) {
            profile_.waiting += seconds_now() - start_;
        }
    }

private:
    Profile &profile_ = current_context().profile;
    double start_ = profile_.times_waits ? seconds_now() : 0;
};

} // namespace hypre_ep
