// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/multigrid/ghosts.hpp"

#include "ep/endpoints/scatter.hpp"

namespace hypre_ep {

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

bool GhostPlan::build(hypre_StructGrid *grid, const Array<Region> &boxes, const Links &links,
                      const Filter &filter) {
    comm_ = hypre_StructGridComm(grid);
    HYPRE_Int self = 0;
    hypre_MPI_Comm_rank(comm_, &self);
    const auto is_wanted = [&](const Link &link) {
        return filter.axis < 0 || is_odd(link.as_received.lo[filter.axis]) == filter.odd;
    };
    const auto is_wrap = [&](const Link &link) {
        const Region &box = boxes[link.own_box];
        return link.receiver_box == link.own_box && wraps(grid, box) &&
               !box.spans(0, link.as_received.lo[0]);
    };

    for (const Link &link : links.sends) {
        const bool local = link.rank == self;
        if (!is_wanted(link) || (filter.skip_wraps && local && is_wrap(link))) {
            continue;
        }
        const ptrdiff_t start = reserve(local ? nullptr : &outgoing_, link.rank, link.own.cells());
        sent_.push_back({link.own_box, link.own, start});
        if (local) {
            ghosts_.push_back({link.receiver_box, link.as_received, start});
        }
    }
    bool overlap = false;
    for (const Link &link : links.receives) {
        overlap = overlap || !link.own.meet(boxes[link.own_box]).empty();
        if (link.rank != self && is_wanted(link)) {
            ghosts_.push_back(
                {link.own_box, link.own, reserve(&incoming_, link.rank, link.own.cells())});
        }
    }

    std::sort(ghosts_.begin(), ghosts_.end(),
              [](const Piece &a, const Piece &b) { return a.box < b.box; });
    for (HYPRE_Int box = 0; box <= static_cast<HYPRE_Int>(boxes.size()); ++box) {
        first_ghost_.push_back(
            std::partition_point(ghosts_.begin(), ghosts_.end(),
                                 [=](const Piece &piece) { return piece.box < box; }) -
            ghosts_.begin());
    }
    requests_.assign_zeros(incoming_.size() + outgoing_.size());
    for_each_peer([&](HYPRE_Int rank) {
        crosses_processes_ = crosses_processes_ || !shares_process(comm_, rank);
    });
    return !overlap;
}

} // namespace hypre_ep
