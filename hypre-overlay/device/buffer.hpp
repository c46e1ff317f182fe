// SPDX-License-Identifier: Apache-2.0 OR MIT
// Memory on loan from the calling endpoint, which keeps it between loans: a solver has a hundred
// exchanges, and pinning memory for each would cost more than a solve.
#pragma once

#include "ep/device/device.hpp"

namespace hypre_ep::device {

class BufferPool;

// The last borrower's copies may still be under way, so the host must wait before it touches one.
class Buffer {
public:
    Buffer(Space space, size_t bytes);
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
    };

private:
    Allocation block_;
    BufferPool *pool_ = nullptr;
};

} // namespace hypre_ep::device
