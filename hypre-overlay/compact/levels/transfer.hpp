// SPDX-License-Identifier: Apache-2.0 OR MIT
// Copies or adds one layout's cells to wherever another stores them or their periodic images. That
// is a ghost exchange, a gathering or the sum of an aggregate's parts, or all in one round.
#pragma once

#include "ep/compact/levels/storage.hpp"
#include "ep/halo/transports/device.hpp"
#include "ep/halo/transports/host.hpp"

namespace hypre_ep::compact {

class Transfer {
public:
    // The boxes of all ranks, and this rank's in memory.
    struct End {
        template <class RegionOf>
        End(const Layout &layout, const Storage &memory, const RegionOf &region_of)
            : storage(memory), own(layout.own().begin() - layout.boxes.begin()) {
            for (const RankBox &box : layout.boxes) {
                boxes.push_back({box.rank, box.number, region_of(box.cells)});
            }
        }

        const Storage &storage;
        size_t own; // the first of this rank's
        Array<RankBox> boxes;
    };

    // Does not communicate. With one storage at both ends, only the ghosts are written.
    void plan(const Domain &domain, const End &from, const End &to);

    void start(const float *from, float *to, bool adds);
    void finish();
    void run(const float *from, float *to, bool adds = false) {
        start(from, to, adds);
        finish();
    }

private:
    DevicePlan plan_;
    Owned<HostTransport<float>> transport_; // null on a device
    Exchange exchange_;
    DeviceExchange<float> on_device_;
};

} // namespace hypre_ep::compact
