// SPDX-License-Identifier: Apache-2.0 OR MIT
// What a request handle stands for: a send or a receive of typed data, which may be persistent.
#pragma once

#include "ep/endpoints/datatypes/datatypes.hpp"
#include "ep/endpoints/messages/mailbox.hpp"

namespace hypre_ep {

#ifdef HYPRE_SEQUENTIAL
constexpr int no_peer = -3;
#else
constexpr int no_peer = MPI_PROC_NULL;
#endif

// The envelope of a receive from no_peer.
constexpr Envelope from_nobody{0, no_peer, hypre_MPI_ANY_TAG, 0};

enum class Direction { send, receive };

struct Transfer {
    Direction direction;
    Data data;
    Envelope envelope; // from_nobody if nothing is to move
    int peer;          // a rank in the set
    const Scatter *scatter = nullptr;
};

struct Operation {
    Transfer transfer{};
    bool persistent = false;
    bool packs = false;
    Array<char> packed;

    bool active = false;
    Request *request = nullptr;

    size_t id = 0;
    bool has_handle = false;
    Operation *next_unused = nullptr;
};

// One endpoint's operations.
class Operations {
public:
    explicit Operations(Mailbox &mailbox) : mailbox_(mailbox) {}
    ~Operations();

    Operation &prepare(const Transfer &transfer, bool persistent);
    Operation *with_id(size_t id) const;

    void start(Operation &operation);
    bool finished(const Operation &operation) {
        return operation.request == nullptr || mailbox_.finished(*operation.request);
    }

    // Makes a finished operation inactive, and returns its message's envelope.
    Envelope complete(Operation &operation);

    // If it is active, it runs to its end first.
    void release(Operation &operation);

private:
    void recycle_released();

    Mailbox &mailbox_;
    OwnedList<Operation> all_;
    Array<Operation *> released_while_active_;
    Operation *unused_ = nullptr;
};

} // namespace hypre_ep
