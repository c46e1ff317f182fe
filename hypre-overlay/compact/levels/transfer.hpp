// SPDX-License-Identifier: Apache-2.0 OR MIT
// Copies or adds one layout's cells to wherever another stores them or their periodic images. That
// is a ghost exchange, a gathering or the sum of an aggregate's parts, or all in one round.
#pragma once

#include "ep/compact/levels/overlaps.hpp"
#include "ep/compact/levels/storage.hpp"
#include "ep/halo/transports/device.hpp"
#include "ep/halo/transports/host.hpp"

#include <tuple>

namespace hypre_ep::compact {

// One value of a message.
struct RankPlace {
    Int rank;
    Int place;
};

class Transfer {
public:
    static constexpr int both_colours = -1;

    // With this rank's boxes in memory.
    struct End : BoxList {
        template <class RegionOf>
        End(const Layout &layout, const Storage &memory, const RegionOf &region_of)
            : BoxList(layout, region_of), storage(memory) {}

        const Storage &storage;
    };

    // Does not communicate. With one storage at both ends, only the ghosts are written.
    void plan(const Domain &domain, const End &from, const End &to);
    // For the nearest ghosts across the boxes' faces, of one colour or of both.
    void plan_nearest(const Layout &layout, const Storage &storage, int colour = both_colours);
    // For single values, in the order of their ranks, which must all be other ranks.
    void plan(const Domain &domain, const Array<RankPlace> &sent, const Array<RankPlace> &received);

    // T is float or double.
    template <class T>
    void start(const T *from, T *to, bool adds);
    template <class T>
    void finish();
    template <class T>
    void run(const T *from, T *to, bool adds = false) {
        start(from, to, adds);
        finish<T>();
    }

private:
    template <class T>
    struct Transports {
        Owned<HostTransport<T>> on_host;
        DeviceExchange<T> on_device;
    };

    bool is_on_host() const { return std::get<0>(transports_).on_host != nullptr; }
    void plan(const Domain &domain, const End &from, const End &to, const Overlaps &overlaps,
              int colour);
    void plan_for_host();

    DevicePlan plan_;
    std::tuple<Transports<float>, Transports<double>> transports_;
    Exchange exchange_;
};

} // namespace hypre_ep::compact
