// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/layout/prediction.hpp"

#include "miniapp/layout/owners.hpp"

#include <map>

namespace miniapp {
namespace {

constexpr long long paper_messages_per_face = 18;

// What one rank receives from another.
struct Contact {
    long long face_cells = 0;
    long long all_cells = 0;
    long long patch_faces = 0;
};

std::map<int, Contact> contacts_of(const Grid &grid, const Owners &owners, const PatchSet &share) {
    std::map<int, Contact> contacts;
    for (const PatchRange &range : share) {
        const Box own = cells_of(grid, range);
        owners.for_each_around(own, [&](Owners::Ownership ownership, const Box &cells,
                                        const Index &shift) {
            Contact &contact = contacts[ownership.owner];
            contact.all_cells += cells.cells();
            // Moved one cell inwards, the cells on a face fall inside the box.
            Box inside = cells.shifted(shift);
            int outside_axes = 0;
            for (int axis = 0; axis < 3; ++axis) {
                if (inside.upper[axis] < own.lower[axis] || inside.lower[axis] > own.upper[axis]) {
                    inside.lower[axis] = inside.upper[axis] =
                        std::clamp(inside.lower[axis], own.lower[axis], own.upper[axis]);
                    ++outside_axes;
                }
            }
            if (outside_axes == 1) {
                inside = inside.intersection(own);
                contact.face_cells += inside.cells();
                contact.patch_faces += grid.blocks[range.block].places_of(inside).cells();
            }
        });
    }
    return contacts;
}

// Counts one process's part of an exchange.
class Tally {
public:
    explicit Tally(ExchangeTraffic &total) : total_(total) {}

    void add(long long cells, bool other_process, bool other_node) {
        const auto add_to = [&](Traffic &traffic, bool counts) {
            traffic.messages += counts && cells > 0 ? 1 : 0;
            traffic.bytes += counts ? cells * static_cast<long long>(sizeof(double)) : 0;
        };
        add_to(total_.between_ranks, true);
        add_to(total_.between_processes, other_process);
        add_to(total_.between_nodes, other_node);
        add_to(own_, other_process);
        total_.busiest_process = std::max(total_.busiest_process, 2 * own_.messages);
    }

private:
    ExchangeTraffic &total_;
    Traffic own_;
};

void add_load(const Grid &grid, const PatchSet &share, Prediction &prediction) {
    long long cells = 0;
    for (const PatchRange &range : share) {
        cells += cells_of(grid, range).cells();
    }
    prediction.most_cells = std::max(prediction.most_cells, cells);
    prediction.idle_ranks += cells == 0 ? 1 : 0;
}

} // namespace

Prediction predict(const Input &input) {
    const int processes = input.planned_processes;
    const int nodes = input.planned_nodes;
    std::vector<PatchSet> shares;
    for (const PatchSet &of_process : process_shares(input, processes)) {
        for (PatchSet &share : endpoint_shares(input, of_process)) {
            shares.push_back(std::move(share));
        }
    }
    const Owners owners(input.grid, shares);
    const auto node_of = [&](long long process) { return process * nodes / processes; };

    Prediction prediction;
    for (int process = 0, rank = 0; process < processes; ++process) {
        Tally faces(prediction.faces);
        Tally all(prediction.all_neighbours);
        long long patch_faces = 0;
        for (; rank < (process + 1) * input.endpoints; ++rank) {
            add_load(input.grid, shares[rank], prediction);
            std::map<int, Contact> contacts = contacts_of(input.grid, owners, shares[rank]);
            contacts.erase(rank);
            for (const auto &[other, contact] : contacts) {
                const bool other_process = other / input.endpoints != process;
                const bool other_node = node_of(other / input.endpoints) != node_of(process);
                faces.add(contact.face_cells, other_process, other_node);
                all.add(contact.all_cells, other_process, other_node);
                patch_faces += other_process ? contact.patch_faces : 0;
            }
        }
        prediction.paper_messages =
            std::max(prediction.paper_messages, paper_messages_per_face * patch_faces);
    }
    prediction.imbalance = static_cast<double>(prediction.most_cells) *
                           static_cast<double>(shares.size()) /
                           static_cast<double>(input.grid.cells());
    return prediction;
}

} // namespace miniapp
