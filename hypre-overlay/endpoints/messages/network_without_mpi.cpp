// SPDX-License-Identifier: Apache-2.0 OR MIT
// Without MPI there is one process, so nothing ever crosses.
#include "ep/endpoints/messages/port.hpp"

#ifdef HYPRE_SEQUENTIAL

#include "ep/endpoints/handles.hpp"

namespace hypre_ep {
namespace {

[[noreturn]] void no_other_process() {
    abort_job("a build without MPI has no other process to reach");
}

} // namespace

bool Network::open(MPI_Comm /*parent*/, HYPRE_Int num_local) {
    comm_ = new_serial_communicator();
    first_ranks_.push_back(0);
    first_ranks_.push_back(static_cast<int>(num_local));
    return num_local > 0;
}

void Network::close() {}
bool Network::true_in_any_process(bool value) const {
    return value;
}

void Network::start_allreduce(const Data &, hypre_MPI_Op, Request &) {
    no_other_process();
}
void Network::abandon_transfers(Request &) {}
bool Network::test_transfers(Request &) {
    no_other_process();
}

Port::~Port() = default;
void Port::open(Network &network, int /*index*/) {
    network_ = &network;
}
void Port::send(Request &) {
    no_other_process();
}
bool Port::poll_mpi(Envelope &, const char *&) {
    no_other_process();
}
void Port::fetch_payload(Request &) {
    no_other_process();
}

} // namespace hypre_ep

#endif
