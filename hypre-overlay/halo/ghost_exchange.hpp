// SPDX-License-Identifier: Apache-2.0 OR MIT
// Fills a vector's ghosts by a pattern. Unlike hypre's packages it takes any layout, which may
// change on some ranks alone.
#pragma once

#include "ep/grid/vector.hpp"
#include "ep/halo/pattern.hpp"
#include "ep/halo/transports/device.hpp"
#include "ep/halo/transports/host.hpp"

namespace hypre_ep {

class GhostExchange {
public:
    explicit GhostExchange(Comm comm) : comm_(comm) {}

    // Collective among neighbours. Ghosts for which the vector has no room are dropped.
    void run(const Vector &x);

    HaloPattern pattern;

private:
    bool is_planned_for(const Vector &x) const;
    void plan_for(const Vector &x);

    Comm comm_;
    Array<Region> stored_;
    Owned<DevicePlan> plan_;
    Owned<HostTransport<Real>> transport_; // null on a device
};

} // namespace hypre_ep
