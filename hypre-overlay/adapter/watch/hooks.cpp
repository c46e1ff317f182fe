// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/adapter/watch/hooks.h"

#include "ep/capture/numbering.hpp"
#include "ep/capture/watch.hpp"
#include "ep/endpoints/endpoint.hpp"
#include "ep/endpoints/mpi_facts.hpp"
#include "ep/runtime/context.hpp"
#include "ep/runtime/summary.hpp"
#include "ep/runtime/threads.hpp"

using namespace hypre_ep;

namespace {

__thread double write_start;

} // namespace

capture::JobPart capture::part_of_job(Comm comm) {
    const Endpoint *endpoint = attached_endpoint;
    const ProcessRange range =
        endpoint != nullptr ? endpoint->set->network.range() : range_in_world(comm);
    const bool is_alone = endpoint != nullptr && mpi::size(comm) < endpoint->set->network.size();
    return {range.first, range.last, range.is_world && !is_alone,
            endpoint == nullptr && threads_may_call_mpi_at_once(),
            is_alone ? endpoint->whole.rank : -1};
}

void hypre_EPBeginTimedWrite() {
    if (settings().summary) {
        write_start = seconds_now();
    }
}

void hypre_EPEndTimedWrite(MPI_Comm comm) {
    if (settings().summary && !capture::Watch::is_open()) {
        const double seconds = seconds_now() - write_start;
        if (summary::is_kept_here(comm)) {
            summary::add_write(seconds);
        }
    }
}
