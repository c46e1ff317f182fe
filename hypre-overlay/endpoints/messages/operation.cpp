// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/endpoints/messages/operation.hpp"

#include "ep/runtime/messages.hpp"

namespace hypre_ep {
namespace {

// A short message may end inside an item. The rest of that item must keep its values.
void unpack_received(Operation &operation, int bytes) {
    Data data = operation.transfer.data;
    const int item = bytes_of(1, data.type);
    if (bytes == 0) {
        return;
    }
    data.count = (bytes - 1) / item + 1;
    if (const int filled = bytes % item; filled != 0) {
        Array<char> last;
        append_packed({item_at(data.buffer, data.count - 1, data.type), 1, data.type}, last);
        std::copy(last.begin() + filled, last.end(), operation.packed.begin() + bytes);
    }
    unpack(operation.packed.data(), data);
}

} // namespace

Operations::~Operations() {
    for (Operation *operation : all_) {
        if (operation->packs) {
            drop_type(operation->transfer.data.type);
        }
    }
}

Operation &Operations::prepare(const Transfer &transfer, bool persistent) {
    recycle_released();
    if (unused_ == nullptr) {
        unused_ = &all_.add();
        unused_->id = all_.size() - 1;
    }
    Operation &operation = *std::exchange(unused_, unused_->next_unused);
    operation.transfer = transfer;
    operation.persistent = persistent;
    operation.has_handle = true;
    operation.packs = !is_basic(transfer.data.type);
    if (operation.packs) {
        operation.transfer.data.type = keep_type(transfer.data.type);
    }
    return operation;
}

Operation *Operations::with_id(size_t id) const {
    return id < all_.size() && all_[id]->has_handle ? all_[id] : nullptr;
}

void Operations::start(Operation &operation) {
    if (std::exchange(operation.active, true)) {
        abort_job("a request was started while it was still active");
    }
    const Transfer &transfer = operation.transfer;
    if (transfer.envelope.source == no_peer) {
        return;
    }
    const bool sends = transfer.direction == Direction::send;
    void *bytes = transfer.data.buffer;
    if (operation.packs) {
        operation.packed.resize(sends ? 0 : transfer.envelope.bytes);
        if (sends) {
            append_packed(transfer.data, operation.packed);
        }
        bytes = operation.packed.data();
    }
    operation.request =
        sends ? &mailbox_.send(bytes, transfer.envelope, transfer.peer, transfer.scatter)
              : &mailbox_.receive(bytes, transfer.envelope, transfer.peer, transfer.scatter);
}

Envelope Operations::complete(Operation &operation) {
    operation.active = false;
    if (operation.request == nullptr) {
        return from_nobody;
    }
    const Envelope envelope = operation.request->envelope;
    mailbox_.release(*std::exchange(operation.request, nullptr));
    if (operation.packs && operation.transfer.direction == Direction::receive) {
        unpack_received(operation, envelope.bytes);
    }
    return envelope;
}

void Operations::release(Operation &operation) {
    operation.has_handle = false;
    if (operation.active) {
        if (operation.transfer.direction == Direction::send && operation.request != nullptr) {
            mailbox_.leave_buffer(*operation.request);
        }
        released_while_active_.push_back(&operation);
        return;
    }
    if (std::exchange(operation.packs, false)) {
        drop_type(operation.transfer.data.type);
    }
    operation.next_unused = std::exchange(unused_, &operation);
}

void Operations::recycle_released() {
    for (size_t i = released_while_active_.size(); i-- > 0;) {
        Operation &operation = *released_while_active_[i];
        if (finished(operation)) {
            released_while_active_[i] = released_while_active_.back();
            released_while_active_.pop_back();
            complete(operation);
            release(operation);
        }
    }
}

} // namespace hypre_ep
