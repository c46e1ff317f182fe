// SPDX-License-Identifier: Apache-2.0 OR MIT
// Paces one wait of the attached endpoint, and says whom it waits for if that takes too long.
#pragma once

#include "ep/runtime/threads.hpp"

namespace hypre_ep {

class WaitMonitor {
public:
    // `peer` is a rank in the set, any_endpoint or other_processes.
    void pause(int peer) {
        backoff_.pause();
        if (backoff_.yielding()) {
            check_the_time(peer);
        }
    }

    void reset() { *this = WaitMonitor(); }

private:
    void check_the_time(int peer);

    Backoff backoff_;
    double since_ = -1;
    bool warned_ = false;
};

} // namespace hypre_ep
