// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/layout/world.hpp"

#include "miniapp/input/text.hpp"
#include "miniapp/layout/communicator.hpp"

#include <climits>
#include <cstdio>
#include <mpi.h>

namespace miniapp {

World::World() {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const Communicator shared = Communicator::of_node();
    rank_on_node = shared.rank();
    size_of_node = shared.size();
    const int leads = rank_on_node == 0 ? 1 : 0;
    MPI_Allreduce(&leads, &nodes, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    MPI_Scan(&leads, &node, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    --node;
    MPI_Bcast(&node, 1, MPI_INT, 0, shared.get());
}

bool World::print_once(const char *kind, const std::string &message) const {
    int first = message.empty() ? INT_MAX : rank;
    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (first == rank) {
        fprintf(stderr, "hypre-miniapp: %s: %s\n", kind, message.c_str());
    }
    return first != INT_MAX;
}

void World::check_on_all(const std::function<void()> &action) const {
    if (print_once("error", error_of(action))) {
        throw ReportedInputError();
    }
}

std::vector<std::string>
World::read_on_first(const std::function<std::vector<std::string>()> &read) const {
    std::vector<std::string> texts;
    check_on_all([&] { texts = rank == 0 ? read() : texts; });
    const auto take_size = [](auto &items) {
        auto count = static_cast<int>(items.size());
        MPI_Bcast(&count, 1, MPI_INT, 0, MPI_COMM_WORLD);
        items.resize(count);
        return count;
    };
    take_size(texts);
    for (std::string &text : texts) {
        const int length = take_size(text);
        MPI_Bcast(text.data(), length, MPI_CHAR, 0, MPI_COMM_WORLD);
    }
    return texts;
}

long long World::sum_on_node(long long value) const {
    std::vector<long long> sums(nodes);
    sums[node] = value;
    MPI_Allreduce(MPI_IN_PLACE, sums.data(), nodes, MPI_LONG_LONG, MPI_SUM, MPI_COMM_WORLD);
    return sums[node];
}

std::vector<Host> World::hosts() const {
    struct Place {
        int node;
        char name[MPI_MAX_PROCESSOR_NAME];
    } here{node, {}};
    int length = 0;
    MPI_Get_processor_name(here.name, &length);
    std::vector<Place> places(rank == 0 ? size : 0);
    MPI_Gather(&here, sizeof here, MPI_BYTE, places.data(), sizeof here, MPI_BYTE, 0,
               MPI_COMM_WORLD);
    std::vector<Host> all(rank == 0 ? nodes : 0);
    int process = 0;
    for (const Place &place : places) {
        all[place.node].name = place.name;
        all[place.node].ranks.push_back(process++);
    }
    return all;
}

std::string error_of(const std::function<void()> &action) {
    try {
        action();
        return "";
    } catch (const InputError &error) {
        return error.what();
    }
}

} // namespace miniapp
