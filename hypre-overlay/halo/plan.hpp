// SPDX-License-Identifier: Apache-2.0 OR MIT
// The planner of every ghost exchange. It lays the messages out side by side in one buffer. Both
// ends must add a message's parts in the same order.
#pragma once

#include "ep/halo/copy.hpp"
#include "ep/halo/scatter.hpp"

namespace hypre_ep {

struct Message {
    Int rank;
    bool in_process; // the other rank is an endpoint of this process
    ptrdiff_t start;
    ptrdiff_t values;
};

class ExchangePlan {
public:
    // Each returns where those values start. Consecutive parts for one rank form one message.
    ptrdiff_t add_send(Int rank, ptrdiff_t values) { return add(sends, rank, values); }
    ptrdiff_t add_receive(Int rank, ptrdiff_t values) { return add(receives, rank, values); }
    ptrdiff_t add_local(ptrdiff_t values) {
        return std::exchange(buffer_size, buffer_size + values);
    }

    Comm comm{};
    Array<Message> sends;
    Array<Message> receives;
    ptrdiff_t buffer_size = 0;
    bool crosses_processes = false;
    bool has_endpoint_peers = false;

private:
    ptrdiff_t add(Array<Message> &messages, Int rank, ptrdiff_t values) {
        if (messages.empty() || messages.back().rank != rank) {
            messages.push_back({rank, shares_process(comm, rank), buffer_size, 0});
            (messages.back().in_process ? has_endpoint_peers : crosses_processes) = true;
        }
        HYPRE_EP_ASSERT(messages.back().start + messages.back().values == buffer_size);
        messages.back().values += values;
        return add_local(values);
    }
};

// A plan between two arrays, with the strided copies that fill and empty its messages, in order.
struct CopyPlan : ExchangePlan {
    bool in_place = false; // the two arrays are one
    Array<Copy> packing;
    Array<Copy> unpacking;
    Array<Copy> local;
};

} // namespace hypre_ep
