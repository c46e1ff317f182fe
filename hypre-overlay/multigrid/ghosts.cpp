// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/multigrid/ghosts.hpp"

#include <tuple>

namespace hypre_ep {
namespace {

// One piece, as either end knows it.
struct Link {
    HYPRE_Int rank; // of the other end
    HYPRE_Int receiver_box;
    Region as_received;
    HYPRE_Int own_box;
    Region own;

    // Both ends sort by this, so they agree on a message's layout without talking.
    auto key() const {
        return std::tuple(rank, receiver_box, as_received.lo[2], as_received.lo[1],
                          as_received.lo[0]);
    }
};

void collect(hypre_CommInfo *info, bool sends, const GhostPlan::Filter &filter,
             Array<Link> &links) {
    hypre_BoxArrayArray *lists = sends ? info->send_boxes : info->recv_boxes;
    for (HYPRE_Int box = 0; box < hypre_BoxArrayArraySize(lists); ++box) {
        hypre_BoxArray *list = hypre_BoxArrayArrayBoxArray(lists, box);
        for (HYPRE_Int i = 0; i < hypre_BoxArraySize(list); ++i) {
            const Region own = region_of(hypre_BoxArrayBox(list, i));
            Link link{0, box, own, box, own};
            link.rank = (sends ? info->send_processes : info->recv_processes)[box][i];
            if (sends) {
                link.receiver_box = info->send_rboxnums[box][i];
                link.as_received = region_of(
                    hypre_BoxArrayBox(hypre_BoxArrayArrayBoxArray(info->send_rboxes, box), i));
            }
            if (!own.empty() &&
                (filter.axis < 0 || is_odd(link.as_received.lo[filter.axis]) == filter.odd)) {
                links.push_back(link);
            }
        }
    }
    std::sort(links.begin(), links.end(),
              [](const Link &a, const Link &b) { return a.key() < b.key(); });
}

} // namespace

// `messages` is null for values that stay on this rank.
ptrdiff_t GhostPlan::reserve(Array<Message> *messages, HYPRE_Int rank, ptrdiff_t values) {
    if (messages != nullptr) {
        if (messages->empty() || messages->back().rank != rank) {
            messages->push_back({rank, buffer_size_, 0});
        }
        messages->back().values += values;
    }
    return std::exchange(buffer_size_, buffer_size_ + values);
}

bool GhostPlan::build(hypre_StructGrid *grid, hypre_StructStencil *stencil, const Filter &filter) {
    comm_ = hypre_StructGridComm(grid);
    HYPRE_Int self = 0;
    hypre_MPI_Comm_rank(comm_, &self);
    const auto box_at = [&](HYPRE_Int box) { return region_of(hypre_StructGridBox(grid, box)); };

    hypre_CommInfo *info = nullptr;
    hypre_CreateCommInfoFromStencil(grid, stencil, &info);
    Array<Link> sends;
    Array<Link> receives;
    collect(info, true, filter, sends);
    collect(info, false, filter, receives);
    hypre_CommInfoDestroy(info);

    for (const Link &link : sends) {
        const Region box = box_at(link.own_box);
        const bool local = link.rank == self;
        if (filter.skip_wraps && local && link.receiver_box == link.own_box && wraps(grid, box) &&
            !box.spans(0, link.as_received.lo[0])) {
            continue;
        }
        const ptrdiff_t start = reserve(local ? nullptr : &outgoing_, link.rank, link.own.cells());
        sent_.push_back({link.own_box, link.own, start});
        if (local) {
            ghosts_.push_back({link.receiver_box, link.as_received, start});
        }
    }
    bool overlap = false;
    for (const Link &link : receives) {
        overlap = overlap || !link.own.meet(box_at(link.own_box)).empty();
        if (link.rank != self) {
            ghosts_.push_back(
                {link.own_box, link.own, reserve(&incoming_, link.rank, link.own.cells())});
        }
    }

    std::sort(ghosts_.begin(), ghosts_.end(),
              [](const Piece &a, const Piece &b) { return a.box < b.box; });
    for (HYPRE_Int box = 0; box <= hypre_StructGridNumBoxes(grid); ++box) {
        first_ghost_.push_back(
            std::partition_point(ghosts_.begin(), ghosts_.end(),
                                 [=](const Piece &piece) { return piece.box < box; }) -
            ghosts_.begin());
    }
    requests_.assign_zeros(incoming_.size() + outgoing_.size());
    return !overlap;
}

} // namespace hypre_ep
