// SPDX-License-Identifier: Apache-2.0 OR MIT
// Memory on loan from the calling endpoint, which keeps it between loans: a solver has a hundred
// exchanges, and pinning memory for each would cost more than a solve.
#pragma once

#include "ep/device/device.hpp"

namespace hypre_ep::device {

class BufferPool;

class Buffer {
public:
    // The last borrower's work on the device may still be queued, unless the buffer is `for_host`:
    // the host and MPI may touch that at once.
    Buffer(Space space, size_t bytes, bool for_host = false);
    Buffer(const Buffer &) = delete;
    Buffer &operator=(const Buffer &) = delete;
    ~Buffer();

    template <class T>
    T *as() const {
        return static_cast<T *>(block_.data);
    }

    struct Allocation {
        Space space;
        size_t bytes;
        void *data;
        long long returned; // its place among all that came back to the pool
    };

private:
    Allocation block_;
    BufferPool *pool_ = nullptr;
};

// Returns when the device has done all that was queued.
void wait();

// The host may change `from` at once.
void upload(const void *from, size_t bytes, void *to);

// Waits.
void download(const void *from, size_t bytes, void *to);

// Device memory for the blocks of one sum. It begins with zeros, and lasts as long as the endpoint.
constexpr size_t sum_scratch_bytes = size_t{1} << 19;
void *sum_scratch();

} // namespace hypre_ep::device
