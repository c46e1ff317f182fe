// SPDX-License-Identifier: Apache-2.0 OR MIT
// The public API has no bare message, so this calls the wrappers that hypre's own exchanges use.
#include "miniapp/run/timing/ping_pong.hpp"

#include "miniapp/input/text.hpp"
#include "miniapp/run/library.hpp"

#include <_hypre_utilities.h>

namespace miniapp {
namespace {

// A reduction, a face of 64 x 64 cells, and one that only the bandwidth limits.
constexpr std::array<int, 3> message_sizes{8, 32 << 10, 1 << 20};
constexpr double seconds_per_sample = 0.05;

struct Pairing {
    bool sends_first;
    int pair;
    int partner; // a process
};

Pairing pair_up(const World &world) {
    const int half = world.size / 2;
    world.check_on_all([&] {
        if (world.size % 2 != 0 || (world.nodes > 1 && world.size_of_node != half)) {
            throw InputError("--ping-pong needs two nodes with equally many processes, or an even "
                             "number of processes on one");
        }
    });
    const int position = world.nodes == 1 ? world.rank : world.node * half + world.rank_on_node;
    std::vector<int> positions(world.size);
    MPI_Allgather(&position, 1, MPI_INT, positions.data(), 1, MPI_INT, MPI_COMM_WORLD);
    const auto partner =
        std::find(positions.begin(), positions.end(), (position + half) % world.size);
    return {position < half, position % half, static_cast<int>(partner - positions.begin())};
}

// Returns the seconds of one round trip, after a first that is not timed.
double time_round_trips(std::vector<char> message, bool sends_first, int peer, int trips,
                        MPI_Comm comm) {
    const auto bytes = static_cast<HYPRE_Int>(message.size());
    double start = 0;
    for (int leg = -2; leg < 2 * trips; ++leg) {
        start = leg == 0 ? MPI_Wtime() : start;
        if ((leg % 2 == 0) == sends_first) {
            hypre_MPI_Send(message.data(), bytes, hypre_MPI_BYTE, peer, 0, comm);
        } else {
            hypre_MPI_Status status;
            hypre_MPI_Recv(message.data(), bytes, hypre_MPI_BYTE, peer, 0, comm, &status);
        }
    }
    return (MPI_Wtime() - start) / trips;
}

} // namespace

LinkTest ping_pong(const World &world, const Input &input, const Pinning &pinning) {
    const Pairing pairing = pair_up(world);
    const Ranks ranks(input, pinning);
    const int endpoints = input.endpoints;
    const auto slowest_trip = [&](int bytes, int flows, int trips) {
        std::vector<double> times(endpoints);
        ranks.run([&](int endpoint, MPI_Comm comm) {
            // Flows fill the processes in turn.
            if (endpoint * (world.size / 2) + pairing.pair < flows) {
                times[endpoint] =
                    time_round_trips(std::vector<char>(bytes, 1), pairing.sends_first,
                                     pairing.partner * endpoints + endpoint, trips, comm);
            }
        });
        double slowest = *std::max_element(times.begin(), times.end());
        MPI_Allreduce(MPI_IN_PLACE, &slowest, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
        return slowest;
    };

    LinkTest test{world.nodes, world.size, endpoints, {}};
    const int most = world.size / 2 * endpoints;
    for (const int bytes : message_sizes) {
        test.series.push_back({bytes, {}});
        for (int doubled = 1; doubled < 2 * most; doubled *= 2) {
            const int flows = std::min(doubled, most);
            const double estimate = slowest_trip(bytes, flows, 10);
            const auto trips =
                static_cast<int>(std::clamp(seconds_per_sample / estimate, 10.0, 1e5));
            std::array<double, 5> samples{};
            std::generate(samples.begin(), samples.end(),
                          [&] { return slowest_trip(bytes, flows, trips); });
            std::sort(samples.begin(), samples.end());
            test.series.back().points.push_back({flows, samples[samples.size() / 2]});
        }
    }
    return test;
}

} // namespace miniapp
