// SPDX-License-Identifier: Apache-2.0 OR MIT
// Deals the patches out in order, as evenly as their number allows.
#pragma once

namespace miniapp {

struct Assignment {
    long long patches;
    int processes;
    int endpoints; // in each process

    // `endpoint` may equal `endpoints`, which gives the end of the process's patches.
    long long first_patch(int process, int endpoint) const {
        const long long ranks = static_cast<long long>(processes) * endpoints;
        return patches * (static_cast<long long>(process) * endpoints + endpoint) / ranks;
    }

    int process_of(long long patch) const {
        return static_cast<int>(((patch + 1) * processes - 1) / patches);
    }
};

} // namespace miniapp
