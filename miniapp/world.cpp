// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/world.hpp"

#include "miniapp/text.hpp"

#include <climits>
#include <cstdio>
#include <mpi.h>

namespace miniapp {

World::World() {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm shared = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &shared);
    MPI_Comm_rank(shared, &rank_on_node);
    MPI_Comm_size(shared, &size_of_node);
    const int leads = rank_on_node == 0 ? 1 : 0;
    MPI_Allreduce(&leads, &nodes, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    MPI_Scan(&leads, &node, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    --node;
    MPI_Bcast(&node, 1, MPI_INT, 0, shared);
    MPI_Comm_free(&shared);
}

bool World::say_once(const char *kind, const std::string &message) const {
    int first = message.empty() ? INT_MAX : rank;
    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (first == rank) {
        fprintf(stderr, "hypre-miniapp: %s: %s\n", kind, message.c_str());
    }
    return first != INT_MAX;
}

void World::together(const std::function<void()> &action) const {
    if (say_once("error", error_of(action))) {
        throw Refused();
    }
}

std::vector<std::string>
World::from_first(const std::function<std::vector<std::string>()> &read) const {
    std::vector<std::string> texts;
    together([&] { texts = rank == 0 ? read() : texts; });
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

std::string error_of(const std::function<void()> &action) {
    try {
        action();
        return "";
    } catch (const InputError &error) {
        return error.what();
    }
}

} // namespace miniapp
