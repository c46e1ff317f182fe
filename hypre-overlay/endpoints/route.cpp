// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/endpoints/route.hpp"

namespace hypre_ep {
namespace {

// One solve makes thousands of calls, so the message comes once.
Route refuse(bool is_reported, const char *message) {
    if (is_reported) {
        hypre_error(HYPRE_ERROR_GENERIC);
    } else {
        raise_error("%s", message);
    }
    return {nullptr, hypre_MPI_COMM_SELF, true};
}

Route refuse_unknown_handle() {
    const char *message = "a communicator that an endpoint made was used after it was freed, or "
                          "by a thread that is not attached to that endpoint";
    // Other endpoints may be waiting on it, unless this solve has been refused already.
    if (attached_endpoint != nullptr && !has_generic_error()) {
        abort_job("%s", message);
    }
    return refuse(has_generic_error(), message);
}

} // namespace

Route route_any_other(MPI_Comm comm, Use use) {
    Endpoint *endpoint = attached_endpoint;
    if (endpoint != nullptr) {
        Communicator *ours = comm == hypre_MPI_COMM_SELF
                                 ? &endpoint->self
                                 : find_by_handle(endpoint->communicators, comm);
        if (ours != nullptr) {
            return {ours, comm, false};
        }
    }
    if (is_endpoint_handle(comm)) {
        return refuse_unknown_handle();
    }
    if (SetCommunicator *entry = find_set_communicator(comm)) {
        return refuse(entry->misuse_reported.exchange(true),
                      entry->set != nullptr
                          ? "an endpoint communicator was used by a thread that is not attached "
                            "to it; call HYPRE_EndpointsAttach first"
                          : "an endpoint communicator was used after HYPRE_EndpointsDestroy; "
                            "hypre's objects on it can only be destroyed");
    }
    if (endpoint != nullptr && !may_use_plain(*endpoint, comm, use)) {
        return {&endpoint->self, comm, false};
    }
    return {nullptr, comm, false};
}

} // namespace hypre_ep
