// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/endpoints/network.hpp"

#ifndef HYPRE_SEQUENTIAL

#include "ep/runtime/threads.hpp"

#include <cstring>

namespace hypre_ep {
namespace {

// With its envelope, this stays under the size that MPI libraries send without a handshake.
constexpr int enclosed_bytes = 3968;

} // namespace

void Port::open(Network &network, int index) {
    network_ = &network;
    index_ = index;
    letter_.resize(network.processes() > 1 ? sizeof(Envelope) + enclosed_bytes : 0);
}

Port::~Port() {
    if (listening_) {
        MPI_Cancel(&listener_);
        MPI_Wait(&listener_, MPI_STATUS_IGNORE);
    }
}

void Port::send(Request &send, int destination) {
    const int process = network_->process_of(destination);
    const int index = destination - network_->first_rank(process);
    const Network::Lane &lane = network_->lane_of(index);
    const int bytes = send.envelope.bytes;
    const int enclosed = bytes <= enclosed_bytes ? bytes : 0;

    send.staging.resize(sizeof(Envelope) + enclosed);
    memcpy(send.staging.data(), &send.envelope, sizeof(Envelope));
    std::copy_n(static_cast<const char *>(send.buffer), enclosed,
                send.staging.data() + sizeof(Envelope));

    const Lock lock(network_->mpi_lock_);
    MPI_Isend(send.staging.data(), static_cast<int>(send.staging.size()), MPI_BYTE, process, index,
              lane.envelopes, &send.transfers[send.transfer_count++]);
    if (bytes > enclosed) {
        MPI_Isend(send.buffer, bytes, MPI_BYTE, process, network_->payload_tag(index_, index),
                  lane.payloads, &send.transfers[send.transfer_count++]);
    }
}

bool Port::poll_mpi(Envelope &envelope, const char *&payload) {
    const Lock lock(network_->mpi_lock_);
    if (!listening_) {
        MPI_Irecv(letter_.data(), static_cast<int>(letter_.size()), MPI_BYTE, MPI_ANY_SOURCE,
                  index_, network_->lane_of(index_).envelopes, &listener_);
    }
    int arrived = 0;
    MPI_Test(&listener_, &arrived, MPI_STATUS_IGNORE);
    listening_ = arrived == 0;
    if (listening_) {
        return false;
    }
    memcpy(&envelope, letter_.data(), sizeof(Envelope));
    payload = envelope.bytes <= enclosed_bytes ? letter_.data() + sizeof(Envelope) : nullptr;
    return true;
}

// Payloads between two endpoints share a tag, and are fetched in the order of their envelopes.
void Port::fetch_payload(Request &target) {
    const int process = network_->process_of(target.envelope.source);
    const int from_index = target.envelope.source - network_->first_rank(process);
    const Lock lock(network_->mpi_lock_);
    MPI_Irecv(target.buffer, target.envelope.bytes, MPI_BYTE, process,
              network_->payload_tag(from_index, index_), network_->lane_of(index_).payloads,
              &target.transfers[target.transfer_count++]);
}

} // namespace hypre_ep

#endif
