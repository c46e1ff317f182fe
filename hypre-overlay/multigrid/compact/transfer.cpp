// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/multigrid/compact/transfer.hpp"

namespace hypre_ep::compact {
namespace {

// The cells of a region that have one parity along each axis. They lie at fixed strides.
struct Lattice {
    size_t source;
    size_t target;
    HYPRE_Int size[3];
    HYPRE_Int from[3];
    HYPRE_Int to[3];

    ptrdiff_t cells() const { return ptrdiff_t{size[0]} * size[1] * size[2]; }
    Copy copy(const Strided &read, const Strided &written) const {
        return {{size[0], size[1], size[2]}, read, written};
    }
};

template <class Visit>
void for_each_lattice(size_t source, size_t target, const Region &arriving,
                      const HYPRE_Int (&shift)[3], const Visit &visit) {
    for (int corner = 0; corner < 8; ++corner) {
        Lattice lattice{source, target, {}, {}, {}};
        for (int axis = 0; axis < 3; ++axis) {
            const int offset = corner >> axis & 1;
            lattice.size[axis] = (arriving.size(axis) + 1 - offset) / 2;
            lattice.to[axis] = arriving.lo[axis] + offset;
            lattice.from[axis] = lattice.to[axis] - shift[axis];
        }
        if (lattice.cells() > 0) {
            visit(lattice);
        }
    }
}

// Calls `visit(rank, its first box, the end of its boxes)`.
template <class Visit>
void for_each_rank(const Array<RankBox> &boxes, const Visit &visit) {
    for (size_t first = 0, end = 0; first < boxes.size(); first = end) {
        while (end < boxes.size() && boxes[end].rank == boxes[first].rank) {
            ++end;
        }
        visit(boxes[first].rank, first, end);
    }
}

// Gives each of `sources` the first round in which no box that it overlaps writes.
void number_rounds(const Array<size_t> &sources, const Array<RankBox> &boxes, Array<int> &rounds) {
    struct Numbered {
        size_t source;
        int round;
    };
    Array<Numbered> done;
    for (const size_t source : sources) {
        if (done.empty() || done.back().source != source) {
            int round = 0;
            while (std::any_of(done.begin(), done.end(), [&](const Numbered &other) {
                return other.round == round &&
                       !boxes[other.source].cells.intersection(boxes[source].cells).empty();
            })) {
                ++round;
            }
            done.push_back({source, round});
        }
        rounds.push_back(done.back().round);
    }
}

} // namespace

void Transfer::plan(const Domain &domain, const End &from, const End &to) {
    plan_.comm = domain.comm;
    plan_.in_place = &from.storage == &to.storage;
    // Both ends of a message go through its parts in this order.
    const auto between = [&](size_t first_source, size_t sources_end, size_t first_target,
                             size_t targets_end, const auto &visit) {
        for (size_t source = first_source; source < sources_end; ++source) {
            for (size_t target = first_target; target < targets_end; ++target) {
                const Region &given = from.boxes[source].cells;
                const Region &wanted = to.boxes[target].cells;
                domain.for_each_image(given, wanted, [&](const HYPRE_Int(&shift)[3]) {
                    const bool stays = shift[0] == 0 && shift[1] == 0 && shift[2] == 0;
                    if (!(plan_.in_place && source == target && stays)) {
                        for_each_lattice(source, target, given.moved(shift).intersection(wanted),
                                         shift, visit);
                    }
                });
            }
        }
    };
    const auto read = [&](const Lattice &part) {
        return from.storage.boxes[part.source - from.own].every_second(part.from);
    };
    const auto written = [&](const Lattice &part) {
        return to.storage.boxes[part.target - to.own].every_second(part.to);
    };

    Array<size_t> local_sources;
    Array<size_t> remote_sources;
    for_each_rank(to.boxes, [&](HYPRE_Int rank, size_t first, size_t end) {
        between(from.own, from.own + from.storage.boxes.size(), first, end,
                [&](const Lattice &part) {
                    if (rank == domain.self) {
                        plan_.local.push_back(part.copy(read(part), written(part)));
                        local_sources.push_back(part.source);
                    } else {
                        const ptrdiff_t start = plan_.add_send(rank, part.cells());
                        plan_.packing.push_back(part.copy(read(part), packed(start, part.size)));
                    }
                });
    });
    for_each_rank(from.boxes, [&](HYPRE_Int rank, size_t first, size_t end) {
        const size_t targets = rank == domain.self ? 0 : to.storage.boxes.size();
        between(first, end, to.own, to.own + targets, [&](const Lattice &part) {
            const ptrdiff_t start = plan_.add_receive(rank, part.cells());
            plan_.unpacking.push_back(part.copy(packed(start, part.size), written(part)));
            remote_sources.push_back(part.source);
        });
    });
    if (from.storage.is_on_device) {
        Array<int> local_rounds;
        Array<int> remote_rounds;
        number_rounds(local_sources, from.boxes, local_rounds);
        number_rounds(remote_sources, from.boxes, remote_rounds);
        plan_.upload_in_rounds(local_rounds, remote_rounds);
        return;
    }
    // Endpoints get buffers too, since a sender goes on to change its cells.
    plan_.has_endpoint_peers = false;
    transport_ = make<HostTransport<float>>(plan_);
}

void Transfer::start(const float *from, float *to, bool adds) {
    if (transport_ == nullptr) {
        on_device_.start(plan_, from, to, adds);
        return;
    }
    transport_->bind(from, to, adds);
    exchange_.start(plan_, *transport_, 0);
}

void Transfer::finish() {
    transport_ != nullptr ? exchange_.finish() : on_device_.finish();
}

} // namespace hypre_ep::compact
