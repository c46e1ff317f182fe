// SPDX-License-Identifier: Apache-2.0 OR MIT
#pragma once

#include "_hypre_struct_mv.h"
#include "ep/halo/exchange.hpp"

namespace hypre_ep {

// One of the overlay's exchanges, behind a handle of hypre's.
struct RunningExchange {
    // Null for a handle of stock's, none of which has a negative count of requests.
    static RunningExchange *of(hypre_CommHandle *handle) {
        return handle->num_requests < 0 ? reinterpret_cast<RunningExchange *>(handle) : nullptr;
    }

    hypre_CommHandle *start(hypre_CommPkg &package, const ExchangePlan &plan, Transport &transport,
                            HYPRE_Int tag) {
        handle.comm_pkg = &package;
        handle.num_requests = -1;
        exchange.start(plan, transport, tag);
        return &handle;
    }

    hypre_CommHandle handle{}; // first, so that it also points to this
    Exchange exchange;
    Owned<Transport> own_transport; // if it has one, both last for one exchange only
};

// What a package keeps for exchanges between two arrays, and within one.
template <class Plan>
struct PackagePlans {
    static Owned<Plan> &in(void *&field, bool in_place) {
        field = field != nullptr ? field : make<PackagePlans>().release();
        return static_cast<PackagePlans *>(field)->plans[in_place ? 1 : 0];
    }
    static void destroy(void *field) {
        const Owned<PackagePlans> owner(static_cast<PackagePlans *>(field));
    }

    Owned<Plan> plans[2];
};

} // namespace hypre_ep
