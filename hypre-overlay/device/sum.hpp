// SPDX-License-Identifier: Apache-2.0 OR MIT
// A sum over any number of launches. Each block adds to a slot of its own and the host adds the
// slots in order, so it repeats bit for bit and needs no second kernel.
#pragma once

#include "ep/device/buffer.hpp"

namespace hypre_ep::device {

class Sum {
public:
    // About as many as a large GPU runs at once.
    static constexpr int max_blocks = 1024;

    Sum() : on_device_(Space::device, bytes), on_host_(Space::pinned, bytes) {
        clear(block_sums(), bytes);
    }

    HYPRE_Real *block_sums() const { return on_device_.as<HYPRE_Real>(); }

    // Waits.
    HYPRE_Real total() const {
        auto *sums = on_host_.as<HYPRE_Real>();
        copy(block_sums(), bytes, sums);
        wait();
        HYPRE_Real all = 0;
        for (int block = 0; block < max_blocks; ++block) {
            all += sums[block];
        }
        return all;
    }

private:
    static constexpr size_t bytes = max_blocks * sizeof(HYPRE_Real);

    Buffer on_device_;
    Buffer on_host_;
};

} // namespace hypre_ep::device
