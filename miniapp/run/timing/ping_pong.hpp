// SPDX-License-Identifier: Apache-2.0 OR MIT
// Measures the link between two nodes with more and more pairs of ranks, each bouncing a message.
#pragma once

#include "miniapp/input/input.hpp"
#include "miniapp/layout/pinning.hpp"
#include "miniapp/layout/world.hpp"

namespace miniapp {

struct LinkPoint {
    int flows;
    double round_trip_seconds;
};

struct LinkSeries {
    int message_bytes;
    std::vector<LinkPoint> points;

    double bytes_per_second(const LinkPoint &point) const {
        return 2.0 * message_bytes * point.flows / point.round_trip_seconds;
    }

    // The fewest flows that carry nine tenths of the most that any number did.
    int saturating_flows() const {
        double most = 0;
        for (const LinkPoint &point : points) {
            most = std::max(most, bytes_per_second(point));
        }
        const auto saturates = [&](const LinkPoint &point) {
            return bytes_per_second(point) >= 0.9 * most;
        };
        return std::find_if(points.begin(), points.end(), saturates)->flows;
    }
};

struct LinkTest {
    int nodes;
    int processes;
    int endpoints;
    std::vector<LinkSeries> series;
};

// On one node, its two halves stand in for two. Collective; throws ReportedInputError.
LinkTest ping_pong(const World &world, const Input &input, const Pinning &pinning);

} // namespace miniapp
