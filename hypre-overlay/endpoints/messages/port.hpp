// SPDX-License-Identifier: Apache-2.0 OR MIT
// One endpoint's link to other processes. hypre's tag travels in the envelope, so MPI's tags only
// have to tell endpoints apart. A small payload rides with its envelope; a large one follows it.
#pragma once

#include "ep/endpoints/messages/network.hpp"

namespace hypre_ep {

class Port {
public:
    ~Port();
    void open(Network &network, int index);

    void send(Request &send);

    // `payload` is valid until the next poll. If it is null, call fetch_payload before polling
    // again.
    bool poll(Envelope &envelope, const char *&payload) {
        return !received_.empty() && poll_mpi(envelope, payload);
    }
    void fetch_payload(Request &target);

private:
    struct Header {
        Envelope envelope;
        int sender; // a rank in the set
    };

    bool poll_mpi(Envelope &envelope, const char *&payload);

    Network *network_ = nullptr;
    int index_ = 0;
    Array<char> received_; // empty if there is only one process
    hypre_MPI_Request listener_{};
    bool listening_ = false;
    int last_sender_ = 0;
};

} // namespace hypre_ep
