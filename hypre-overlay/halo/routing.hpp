// SPDX-License-Identifier: Apache-2.0 OR MIT
// Delivers items to ranks that do not know who sends them any.
#pragma once

#include "ep/halo/array_messages.hpp"

namespace hypre_ep {

template <class T>
struct Addressed {
    Int to;
    T item;
};

// Collective. Leaves each rank the items that are addressed to it, in an order that repeats. The
// ranks are halved again and again, and each hands one partner all that is for the other half.
template <class T>
void route(Array<Addressed<T>> &items, Comm comm) {
    const Int self = mpi::rank(comm);
    ArrayMessages messages(comm);
    Array<Addressed<T>> leaving;
    for (Int first = 0, end = mpi::size(comm); end - first > 1;) {
        const Int upper = (end - first) / 2;
        const Int middle = end - upper;
        const bool is_lower = self < middle;
        const auto *kept = std::partition(items.begin(), items.end(), [=](const Addressed<T> &one) {
            return (one.to < middle) == is_lower;
        });
        leaving.resize(0);
        leaving.append(kept, items.end() - kept);
        items.resize(kept - items.begin());
        // Of an odd number, the lower half's last rank shares a partner, and receives nothing.
        const Int partner =
            is_lower ? std::min(middle + self - first, end - 1) : first + self - middle;
        messages.send(partner, leaving);
        if (self - first != upper || !is_lower) {
            messages.receive(partner, items);
        }
        if (self == end - 1 && middle - first > upper) {
            messages.receive(middle - 1, items);
        }
        messages.finish();
        (is_lower ? end : first) = middle;
    }
}

} // namespace hypre_ep
