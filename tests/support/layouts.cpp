// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "tests/support/layouts.hpp"

#include <HYPRE_endpoints.h>
#include <_hypre_utilities.h>
#include <cmath>
#include <thread>

namespace {

// Takes the scalars from the first rank, any rank's error, and every rank's cells.
Outcome combined(const std::vector<Outcome> &local) {
    Outcome all = local.empty() ? Outcome() : local.front();
    auto count = static_cast<int>(all.values.size());
    MPI_Bcast(&count, 1, MPI_INT, 0, MPI_COMM_WORLD);
    all.values.assign(count, 0);
    for (const Outcome &part : local) {
        all.error |= part.error;
        std::transform(part.values.begin(), part.values.end(), all.values.begin(),
                       all.values.begin(), std::plus<>());
    }
    MPI_Bcast(&all.iterations, 1, MPI_INT, 0, MPI_COMM_WORLD);
    MPI_Bcast(&all.residual, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    MPI_Allreduce(MPI_IN_PLACE, &all.error, 1, MPI_INT, MPI_BOR, MPI_COMM_WORLD);
    MPI_Allreduce(MPI_IN_PLACE, all.values.data(), count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return all;
}

} // namespace

const std::vector<Layout> &endpoint_layouts() {
    static const std::vector<Layout> layouts{{4}, {2, 2}, {1, 3}, {1, 1, 1, 1}};
    return layouts;
}

int world_rank() {
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

Outcome on_processes(const std::function<Outcome(MPI_Comm)> &program) {
    return combined({program(MPI_COMM_WORLD)});
}

Outcome on_endpoints(const Layout &layout, const std::function<Outcome(MPI_Comm)> &program) {
    const bool takes_part = world_rank() < static_cast<int>(layout.size());
    MPI_Comm parent = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, takes_part ? 0 : MPI_UNDEFINED, 0, &parent);
    if (!takes_part) {
        return combined({});
    }
    std::vector<Outcome> outcomes(layout[world_rank()]);
    HYPRE_Endpoints endpoints = nullptr;
    HYPRE_EndpointsCreate(parent, layout[world_rank()], &endpoints);
    std::vector<std::thread> threads(outcomes.size());
    for (int index = 0; index < layout[world_rank()]; ++index) {
        threads[index] = std::thread([&, index] {
            MPI_Comm comm = MPI_COMM_NULL;
            HYPRE_EndpointsAttach(endpoints, index, &comm);
            outcomes[index] = program(comm);
            HYPRE_EndpointsDetach(endpoints);
        });
    }
    for (std::thread &thread : threads) {
        thread.join();
    }
    outcomes[0].error |= HYPRE_EndpointsDestroy(endpoints);
    MPI_Comm_free(&parent);
    return combined(outcomes);
}

bool holds_on_endpoints(const Layout &layout,
                        const std::function<bool(MPI_Comm, int, int)> &program) {
    const auto checked = [&](MPI_Comm comm) {
        HYPRE_Int rank = 0;
        HYPRE_Int size = 0;
        hypre_MPI_Comm_rank(comm, &rank);
        hypre_MPI_Comm_size(comm, &size);
        return Outcome{0, program(comm, rank, size) ? 0 : 1, 0, {}};
    };
    return on_endpoints(layout, checked).error == 0;
}

double difference(const Outcome &expected, const Outcome &actual) {
    double scale = 0;
    double worst = 0;
    for (size_t i = 0; i < expected.values.size(); ++i) {
        const double gap = std::abs(expected.values[i] - actual.values.at(i));
        if (std::isnan(gap)) {
            return gap;
        }
        scale = std::max(scale, std::abs(expected.values[i]));
        worst = std::max(worst, gap);
    }
    return worst / scale;
}
