// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/endpoints/messages/port.hpp"

#ifndef HYPRE_SEQUENTIAL

#include <cstring>

namespace hypre_ep {
namespace {

// With its envelope, this stays under the size that MPI libraries send without a handshake.
constexpr int enclosed_bytes = 3968;

// The thread that calls MPI may be another, and MPI needs the buffer's device to be current there.
int device_of(const void *buffer) {
    return device::holds(buffer) ? device::current() : device::no_device;
}

} // namespace

void Port::open(Network &network, int index) {
    network_ = &network;
    index_ = index;
    received_.resize(network.processes() > 1 ? sizeof(Header) + enclosed_bytes : 0);
}

Port::~Port() {
    if (listening_) {
        MPI_Cancel(&listener_);
        MPI_Wait(&listener_, MPI_STATUS_IGNORE);
    }
}

void Port::send(Request &send) {
    const int process = network_->process_of(send.peer);
    const int index = send.peer - network_->first_rank(process);
    const Network::Channel &channel = network_->channel_of(index);
    const int bytes = send.envelope.bytes;
    const int enclosed = bytes <= enclosed_bytes ? bytes : 0;

    const Header header{send.envelope, network_->first_local_rank() + index_};
    send.staging.resize(sizeof header + enclosed);
    memcpy(send.staging.data(), &header, sizeof header);
    copy_payload(send.buffer, enclosed, send.staging.data() + sizeof header);
    const int gpu = device_of(send.buffer);
    call_mpi([&] {
        device::make_current(gpu);
        MPI_Isend(send.staging.data(), static_cast<int>(send.staging.size()), MPI_BYTE, process,
                  index, channel.envelopes, &send.transfers[send.transfer_count++]);
        if (bytes > enclosed) {
            MPI_Isend(send.buffer, bytes, MPI_BYTE, process, network_->payload_tag(index_, index),
                      channel.payloads, &send.transfers[send.transfer_count++]);
        }
    });
}

bool Port::poll_mpi(Envelope &envelope, const char *&payload) {
    int arrived = 0;
    call_mpi([&] {
        if (!listening_) {
            MPI_Irecv(received_.data(), static_cast<int>(received_.size()), MPI_BYTE,
                      MPI_ANY_SOURCE, index_, network_->channel_of(index_).envelopes, &listener_);
        }
        MPI_Test(&listener_, &arrived, MPI_STATUS_IGNORE);
    });
    listening_ = arrived == 0;
    if (listening_) {
        return false;
    }
    Header header{};
    memcpy(&header, received_.data(), sizeof header);
    envelope = header.envelope;
    last_sender_ = header.sender;
    payload = envelope.bytes <= enclosed_bytes ? received_.data() + sizeof header : nullptr;
    return true;
}

// Payloads between two endpoints share a tag, and are fetched in the order of their envelopes.
void Port::fetch_payload(Request &target) {
    const int process = network_->process_of(last_sender_);
    const int from_index = last_sender_ - network_->first_rank(process);
    const int gpu = device_of(target.buffer);
    call_mpi([&] {
        device::make_current(gpu);
        MPI_Irecv(target.buffer, target.envelope.bytes, MPI_BYTE, process,
                  network_->payload_tag(from_index, index_), network_->channel_of(index_).payloads,
                  &target.transfers[target.transfer_count++]);
    });
}

} // namespace hypre_ep

#endif
