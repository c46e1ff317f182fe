// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/layout/halo_exchange.hpp"

#include "miniapp/layout/owners.hpp"

#include <mpi.h>

namespace miniapp {
namespace {

template <class T>
using PerProcess = std::vector<std::vector<T>>;

template <class T>
PerProcess<T> exchange_with_all(const PerProcess<T> &outgoing) {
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

} // namespace

HaloExchange::HaloExchange(const Grid &grid, const std::vector<PatchSet> &process_shares,
                           const std::vector<Patch> &patches)
    : patches_(patches), wanted_(process_shares.size()), offered_(process_shares.size()) {
    const Owners owners(grid, process_shares);
    PerProcess<Box> needed(process_shares.size());
    std::vector<Box> boxes;
    for (const Patch &patch : patches) {
        owners.for_each_around(
            patch.box, [&](Owners::Ownership ownership, const Box &cells, const Index &shift) {
                const Block &block = grid.blocks[ownership.block];
                block.places_of(cells).for_each([&](const Index &place) {
                    const Box source = block.cells_of({place, place}).intersection(cells);
                    if (!source.shifted(shift).intersects(patch.box)) {
                        needed[ownership.owner].push_back(source);
                        wanted_[ownership.owner].push_back({boxes.size(), source.shifted(shift)});
                    }
                });
            });
        boxes.push_back(patch.box);
    }

    const BoxTree own(boxes);
    const PerProcess<Box> asked = exchange_with_all(needed);
    for (size_t other = 0; other < asked.size(); ++other) {
        for (const Box &source : asked[other]) {
            own.for_each_intersecting(source, [&](size_t patch, const Box & /*box*/) {
                offered_[other].push_back({patch, source});
            });
        }
    }
}

void HaloExchange::fill(const std::function<double *(size_t)> &values_of) const {
    const auto for_each_value = [&](const std::vector<Part> &parts, const auto &visit) {
        for (const Part &part : parts) {
            double *values = values_of(part.patch);
            const Box stored = patches_[part.patch].with_ghosts();
            part.cells.for_each([&](const Index &cell) { visit(values[stored.offset(cell)]); });
        }
    };
    PerProcess<double> answers(offered_.size());
    for (size_t other = 0; other < answers.size(); ++other) {
        for_each_value(offered_[other], [&](double value) { answers[other].push_back(value); });
    }
    const PerProcess<double> received = exchange_with_all(answers);
    for (size_t other = 0; other < received.size(); ++other) {
        auto next = received[other].begin();
        for_each_value(wanted_[other], [&](double &value) { value = *next++; });
    }
}

} // namespace miniapp
