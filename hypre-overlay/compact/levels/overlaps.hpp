// SPDX-License-Identifier: Apache-2.0 OR MIT
// Where two sets of boxes have cells in common, periodic images included.
#pragma once

#include "ep/compact/levels/layout.hpp"
#include "ep/halo/array_messages.hpp"
#include "ep/runtime/owned.hpp"

namespace hypre_ep::compact {

// A region for each known box of a layout.
struct BoxList {
    template <class RegionOf>
    BoxList(const Layout &layout, const RegionOf &region_of)
        : own(std::partition_point(layout.boxes.begin(), layout.boxes.end(),
                                   [&](const RankBox &box) { return box.rank < layout.self; }) -
              layout.boxes.begin()),
          own_count(layout.own().end() - layout.own().begin()) {
        for (const RankBox &box : layout.boxes) {
            boxes.push_back({box.rank, box.number, region_of(box.cells)});
        }
    }

    size_t own; // the first of this rank's
    size_t own_count;
    Array<RankBox> boxes;
};

inline Region same_cells(const Region &cells) {
    return cells;
}

struct Overlap {
    Int rank; // of the box that may not be this rank's
    size_t source;
    size_t target;
    Region cells; // by the target's indices
    Int shift[3]; // from the source's

    bool is_in_place() const {
        return source == target && shift[0] == 0 && shift[1] == 0 && shift[2] == 0;
    }
};

// Both ends of a message have its overlaps in the same order.
struct Overlaps {
    Overlaps(const Domain &domain, const BoxList &from, const BoxList &to);
    // For ghosts: drops those at the edges and corners of the layout's boxes.
    void keep_faces(const Layout &layout);

    Array<Overlap> sent; // to this rank too
    Array<Overlap> received;
};

// Calls `visit(rank, its items)` for each run of one rank.
template <class T, class Visit>
void for_each_rank(const Array<T> &items, const Visit &visit) {
    for (const T *first = items.begin(), *last = first; first != items.end(); first = last) {
        while (last != items.end() && last->rank == first->rank) {
            ++last;
        }
        visit(first->rank, Span<T>{first, last});
    }
}

// Sends each other rank what `write(one of its items, the message)` appends. `arrived` gets the
// messages one after another.
template <class T, class Item, class Write>
void exchange_arrays(const Domain &domain, const Array<Item> &sent, const Array<Item> &received,
                     Array<T> &arrived, const Write &write) {
    ArrayMessages messages(domain.comm);
    OwnedList<Array<T>> outgoing;
    for_each_rank(sent, [&](Int rank, Span<Item> items) {
        if (rank != domain.self) {
            Array<T> &message = outgoing.add();
            for (const Item &item : items) {
                write(item, message);
            }
            messages.send(rank, message);
        }
    });
    for_each_rank(received,
                  [&](Int rank, Span<Item> /*items*/) { messages.receive(rank, arrived); });
    messages.finish();
}

} // namespace hypre_ep::compact
