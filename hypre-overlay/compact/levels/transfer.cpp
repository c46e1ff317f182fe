// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/compact/levels/transfer.hpp"

namespace hypre_ep::compact {
namespace {

// The cells of a region that have one parity along each axis. They lie at fixed strides.
struct Lattice {
    size_t source;
    size_t target;
    Int size[3];
    Int from[3];
    Int to[3];

    ptrdiff_t cells() const { return ptrdiff_t{size[0]} * size[1] * size[2]; }
    Copy copy(const Strided &read, const Strided &written) const {
        return {{size[0], size[1], size[2]}, read, written};
    }
};

template <class Visit>
void for_each_lattice(size_t source, size_t target, const Region &arriving, const Int (&shift)[3],
                      const Visit &visit) {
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

// Two boxes that have cells in common, and the rank of the one that may not be this rank's.
struct Pair {
    Int rank;
    size_t source;
    size_t target;
};

// Those of this rank's boxes at one end with all at the other. Both ends of a message go through
// its parts in this order.
void find_pairs(const Domain &domain, const Transfer::End &own, const Transfer::End &all,
                bool sends, Array<Pair> &pairs) {
    const BoxTree tree(own.storage.boxes.size(),
                       [&](size_t box) { return own.boxes[own.own + box].cells; });
    Array<Int> near;
    for (size_t other = 0; other < all.boxes.size(); ++other) {
        const Int rank = all.boxes[other].rank;
        if (sends || rank != domain.self) {
            domain.find_near(tree, all.boxes[other].cells, near);
            for (const Int box : near) {
                pairs.push_back(sends ? Pair{rank, own.own + box, other}
                                      : Pair{rank, other, own.own + box});
            }
        }
    }
    std::sort(pairs.begin(), pairs.end(), [](const Pair &a, const Pair &b) {
        return std::tie(a.rank, a.source, a.target) < std::tie(b.rank, b.source, b.target);
    });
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
    const auto for_each_part = [&](bool sends, const auto &visit) {
        Array<Pair> pairs;
        find_pairs(domain, sends ? from : to, sends ? to : from, sends, pairs);
        for (const Pair &pair : pairs) {
            const Region &given = from.boxes[pair.source].cells;
            const Region &wanted = to.boxes[pair.target].cells;
            domain.for_each_image(given, wanted, [&](const Int(&shift)[3]) {
                const bool stays = shift[0] == 0 && shift[1] == 0 && shift[2] == 0;
                if (!(plan_.in_place && pair.source == pair.target && stays)) {
                    for_each_lattice(pair.source, pair.target,
                                     given.moved(shift).intersection(wanted), shift,
                                     [&](const Lattice &part) { visit(pair.rank, part); });
                }
            });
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
    for_each_part(true, [&](Int rank, const Lattice &part) {
        if (rank == domain.self) {
            plan_.local.push_back(part.copy(read(part), written(part)));
            local_sources.push_back(part.source);
        } else {
            const ptrdiff_t start = plan_.add_send(rank, part.cells());
            plan_.packing.push_back(part.copy(read(part), packed(start, part.size)));
        }
    });
    for_each_part(false, [&](Int rank, const Lattice &part) {
        const ptrdiff_t start = plan_.add_receive(rank, part.cells());
        plan_.unpacking.push_back(part.copy(packed(start, part.size), written(part)));
        remote_sources.push_back(part.source);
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
