// SPDX-License-Identifier: Apache-2.0 OR MIT
#pragma once

#include "ep/runtime/memory.hpp"

#include <atomic>

namespace hypre_ep {

struct Envelope {
    int source;
    int tag;
    int bytes;
};

// A send, a receive, or a message that came before its receive. Requests are reused, and keep
// their staging storage, so a repeated exchange allocates nothing.
struct Request {
    // For a receive not yet matched: the source and tag wanted, and the buffer's size.
    Envelope envelope{};
    void *buffer = nullptr;

    // False while a neighbour has yet to copy this send, or no message has matched this receive.
    std::atomic<bool> matched{false};
    Request *next = nullptr;

    // Where the data is: a neighbour's send, for an unexpected message; that message, for a
    // receive.
    Request *origin = nullptr;
    Array<char> staging;

    // MPI calls that have yet to complete.
    hypre_MPI_Request transfers[2]{};
    int transfer_count = 0;

    size_t id = 0;
    bool in_use = false;
};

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
