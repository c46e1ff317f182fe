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
void for_each_lattice(const Overlap &overlap, const Visit &visit) {
    const Region &arriving = overlap.cells;
    for (int corner = 0; corner < 8; ++corner) {
        Lattice lattice{overlap.source, overlap.target, {}, {}, {}};
        for (int axis = 0; axis < 3; ++axis) {
            const int offset = corner >> axis & 1;
            lattice.size[axis] = (arriving.size(axis) + 1 - offset) / 2;
            lattice.to[axis] = arriving.lo[axis] + offset;
            lattice.from[axis] = lattice.to[axis] - overlap.shift[axis];
        }
        if (lattice.cells() > 0) {
            visit(lattice);
        }
    }
}

// Appends one value's copy, to the last one if their strides go on.
void extend(Array<Copy> &copies, Int from, Int to) {
    if (!copies.empty()) {
        Copy &last = copies.back();
        if (last.size[0] == 1) {
            last.from.step[0] = from - last.from.start;
            last.to.step[0] = to - last.to.start;
        }
        if (last.from.at(last.size[0], 0, 0) == from && last.to.at(last.size[0], 0, 0) == to) {
            ++last.size[0];
            return;
        }
    }
    copies.push_back({{1, 1, 1}, {from, {1, 0, 0}}, {to, {1, 0, 0}}});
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
    plan(domain, from, to, Overlaps(domain, from, to), both_colours);
}

void Transfer::plan_nearest(const Layout &layout, const Storage &storage, int colour) {
    const End from(layout, storage, same_cells);
    const End to(layout, storage, [&](const Region &cells) { return layout.grown(cells, 1); });
    Overlaps overlaps(layout, from, to);
    overlaps.keep_faces(layout);
    plan(layout, from, to, overlaps, colour);
}

void Transfer::plan(const Domain &domain, const End &from, const End &to, const Overlaps &overlaps,
                    int colour) {
    plan_.comm = domain.comm;
    plan_.in_place = &from.storage == &to.storage;
    const auto for_each_part = [&](const Array<Overlap> &list, const auto &visit) {
        for (const Overlap &overlap : list) {
            if (!(plan_.in_place && overlap.is_in_place())) {
                for_each_lattice(overlap, [&](const Lattice &part) {
                    if (colour == both_colours ||
                        ((part.to[0] ^ part.to[1] ^ part.to[2]) & 1) == colour) {
                        visit(overlap.rank, part);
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
    for_each_part(overlaps.sent, [&](Int rank, const Lattice &part) {
        if (rank == domain.self) {
            plan_.local.push_back(part.copy(read(part), written(part)));
            local_sources.push_back(part.source);
        } else {
            const ptrdiff_t start = plan_.add_send(rank, part.cells());
            plan_.packing.push_back(part.copy(read(part), packed(start, part.size)));
        }
    });
    for_each_part(overlaps.received, [&](Int rank, const Lattice &part) {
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
    plan_for_host();
}

void Transfer::plan(const Domain &domain, const Array<RankPlace> &sent,
                    const Array<RankPlace> &received) {
    plan_.comm = domain.comm;
    for_each_rank(sent, [&](Int rank, Span<RankPlace> values) {
        auto at = static_cast<Int>(plan_.add_send(rank, values.end() - values.begin()));
        for (const RankPlace &value : values) {
            extend(plan_.packing, value.place, at++);
        }
    });
    for_each_rank(received, [&](Int rank, Span<RankPlace> values) {
        auto at = static_cast<Int>(plan_.add_receive(rank, values.end() - values.begin()));
        for (const RankPlace &value : values) {
            extend(plan_.unpacking, at++, value.place);
        }
    });
    domain.is_on_device ? plan_.upload() : plan_for_host();
}

void Transfer::plan_for_host() {
    // Endpoints get buffers too, since a sender goes on to change its cells.
    plan_.has_endpoint_peers = false;
    std::get<0>(transports_).on_host = make<HostTransport<float>>(plan_);
}

template <class T>
void Transfer::start(const T *from, T *to, bool adds) {
    auto &[on_host, on_device] = std::get<Transports<T>>(transports_);
    if (!is_on_host()) {
        on_device.start(plan_, from, to, adds);
        return;
    }
    if constexpr (std::is_same_v<T, double>) {
        if (on_host == nullptr) {
            on_host = make<HostTransport<T>>(*std::get<0>(transports_).on_host);
        }
    }
    on_host->bind(from, to, adds);
    exchange_.start(plan_, *on_host, 0);
}

template <class T>
void Transfer::finish() {
    is_on_host() ? exchange_.finish() : std::get<Transports<T>>(transports_).on_device.finish();
}

template void Transfer::start(const float *, float *, bool);
template void Transfer::start(const double *, double *, bool);
template void Transfer::finish<float>();
template void Transfer::finish<double>();

} // namespace hypre_ep::compact
