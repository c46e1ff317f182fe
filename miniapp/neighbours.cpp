// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/neighbours.hpp"

#include <mpi.h>

namespace miniapp {
namespace {

// Cells that one patch wants from another.
struct Wish {
    long long source_patch;
    Box source;
    size_t target_patch; // among the wisher's own
    Box target;
};

template <class T>
using PerProcess = std::vector<std::vector<T>>;

template <class T>
PerProcess<T> swap_with_all(const PerProcess<T> &outgoing) {
    const size_t processes = outgoing.size();
    std::vector<int> send_counts(processes);
    std::vector<int> receive_counts(processes);
    std::transform(outgoing.begin(), outgoing.end(), send_counts.begin(),
                   [](const auto &items) { return static_cast<int>(items.size()); });
    MPI_Alltoall(send_counts.data(), 1, MPI_INT, receive_counts.data(), 1, MPI_INT, MPI_COMM_WORLD);

    MPI_Datatype item = MPI_DATATYPE_NULL;
    MPI_Type_contiguous(sizeof(T), MPI_BYTE, &item);
    MPI_Type_commit(&item);
    PerProcess<T> incoming(processes);
    std::vector<MPI_Request> requests;
    for (int other = 0; other < static_cast<int>(processes); ++other) {
        incoming[other].resize(receive_counts[other]);
        if (receive_counts[other] > 0) {
            MPI_Irecv(incoming[other].data(), receive_counts[other], item, other, 0, MPI_COMM_WORLD,
                      &requests.emplace_back());
        }
        if (send_counts[other] > 0) {
            MPI_Isend(outgoing[other].data(), send_counts[other], item, other, 0, MPI_COMM_WORLD,
                      &requests.emplace_back());
        }
    }
    MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
    MPI_Type_free(&item);
    return incoming;
}

PerProcess<Wish> wishes_of(const Grid &grid, const Assignment &assignment,
                           const std::vector<Patch> &patches) {
    const Box bounds = grid.bounds();
    PerProcess<Wish> wishes(assignment.processes);
    for (size_t index = 0; index < patches.size(); ++index) {
        for (int face = 0; face < 6; ++face) {
            const int axis = face / 2;
            const int side = face % 2 == 0 ? -1 : 1;
            Box layer = patches[index].box;
            layer.lower[axis] = layer.upper[axis] =
                (side < 0 ? layer.lower[axis] : layer.upper[axis]) + side;
            const bool wraps = grid.periodic[axis] && layer.meet(bounds).cells() == 0;
            const int shift = wraps ? -side * bounds.size(axis) : 0;
            layer = layer.shifted(axis, shift);
            for (const long long number : grid.patches_in(layer)) {
                const Box source = layer.meet(grid.patch(number));
                wishes[assignment.process_of(number)].push_back(
                    {number, source, index, source.shifted(axis, -shift)});
            }
        }
    }
    return wishes;
}

} // namespace

void fetch_neighbours(const Grid &grid, const Assignment &assignment, std::vector<Patch> &patches) {
    int process = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &process);
    const PerProcess<Wish> mine = wishes_of(grid, assignment, patches);
    const PerProcess<Wish> theirs = swap_with_all(mine);

    PerProcess<double> answers(theirs.size());
    for (size_t other = 0; other < theirs.size(); ++other) {
        for (const Wish &wish : theirs[other]) {
            const Patch &patch = patches[wish.source_patch - assignment.first_patch(process, 0)];
            const Box stored = patch.box.grown();
            wish.source.for_each([&](const Index &cell) {
                answers[other].push_back(patch.solution[stored.offset(cell)]);
            });
        }
    }

    const PerProcess<double> received = swap_with_all(answers);
    for (size_t other = 0; other < mine.size(); ++other) {
        auto value = received[other].begin();
        for (const Wish &wish : mine[other]) {
            Patch &patch = patches[wish.target_patch];
            const Box stored = patch.box.grown();
            wish.target.for_each(
                [&](const Index &cell) { patch.solution[stored.offset(cell)] = *value++; });
        }
    }
}

} // namespace miniapp
