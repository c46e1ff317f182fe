// SPDX-License-Identifier: Apache-2.0 OR MIT
#pragma once

#include "_hypre_utilities.h"
#include "ep/device/buffer.hpp"
#include "ep/halo/scatter.hpp"
#include "ep/runtime/memory.hpp"

#include <atomic>
#include <cstdint>

namespace hypre_ep {

struct Envelope {
    int context; // tells communicators apart
    int source;  // a rank in that communicator
    int tag;
    int bytes;
};

// With GPU-aware MPI, either side may be on a device.
inline void copy_payload(const void *from, int bytes, void *to) {
    if (device::holds(from) || device::holds(to)) {
        device::copy(from, bytes, to);
        device::wait();
    } else {
        std::copy_n(static_cast<const char *>(from), bytes, static_cast<char *>(to));
    }
}

// What a wait is for, if not for one rank of the set.
constexpr int any_endpoint = -1;
constexpr int other_processes = -2;

// A send, a receive, or a message that came before its receive. Requests are reused, and keep
// their staging storage, so a repeated exchange allocates nothing.
struct Request {
    // For a receive not yet matched: the source and tag wanted, and the buffer's size.
    Envelope envelope{};
    void *buffer = nullptr;
    const Scatter *scatter = nullptr; // how the bytes lie from `buffer` on; null if contiguous
    int peer = any_endpoint;          // a rank in the set

    // False while a neighbour has yet to copy this send, or no message has matched this receive.
    std::atomic<bool> matched{false};
    // Where a neighbour finds this send's data. It takes the pointer when it starts to copy.
    std::atomic<const void *> source{nullptr};
    Request *next = nullptr;
    uint64_t sequence = 0; // a send's place in an inbox that was full

    // Where the data is: a neighbour's send, for an unexpected message; that message, for a
    // receive.
    Request *origin = nullptr;
    Array<char> staging;

    // MPI calls that have yet to complete.
    hypre_MPI_Request transfers[2]{};
    int transfer_count = 0;
};

inline void deliver(const Scatter *scatter, const void *source, int bytes, const Request &target) {
    if (const Scatter *either = scatter != nullptr ? scatter : target.scatter) {
        either->copy(scatter, source, target.scatter, target.buffer);
    } else {
        copy_payload(source, bytes, target.buffer);
    }
}

class RequestQueue {
public:
    void push(Request &request) {
        request.next = nullptr;
        (last_ != nullptr ? last_->next : first_) = &request;
        last_ = &request;
    }

    template <class Wanted>
    Request *find(const Wanted &wanted) const {
        Request *request = first_;
        while (request != nullptr && !wanted(request->envelope)) {
            request = request->next;
        }
        return request;
    }

    // Removes and returns the oldest that is wanted, or returns null.
    template <class Wanted>
    Request *take(const Wanted &wanted) {
        Request *previous = nullptr;
        for (Request *request = first_; request != nullptr; request = request->next) {
            if (wanted(request->envelope)) {
                (previous != nullptr ? previous->next : first_) = request->next;
                last_ = last_ == request ? previous : last_;
                return request;
            }
            previous = request;
        }
        return nullptr;
    }

private:
    Request *first_ = nullptr;
    Request *last_ = nullptr;
};

} // namespace hypre_ep
