// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/compact/levels/overlaps.hpp"

namespace hypre_ep::compact {
namespace {

void find(const Domain &domain, const BoxList &from, const BoxList &to, bool sends,
          Array<Overlap> &overlaps) {
    const BoxList &own = sends ? from : to;
    const BoxList &all = sends ? to : from;
    const BoxTree tree(own.own_count, [&](size_t box) { return own.boxes[own.own + box].cells; });
    Array<Int> near;
    for (size_t other = 0; other < all.boxes.size(); ++other) {
        const Int rank = all.boxes[other].rank;
        if (!sends && rank == domain.self) {
            continue;
        }
        domain.find_near(tree, all.boxes[other].cells, near);
        for (const Int box : near) {
            const size_t source = sends ? own.own + box : other;
            const size_t target = sends ? other : own.own + box;
            const Region &given = from.boxes[source].cells;
            const Region &wanted = to.boxes[target].cells;
            domain.for_each_image(given, wanted, [&](const Int(&by)[3]) {
                overlaps.push_back({rank,
                                    source,
                                    target,
                                    given.moved(by).intersection(wanted),
                                    {by[0], by[1], by[2]}});
            });
        }
    }
    const auto key = [](const Overlap &one) {
        return std::tie(one.rank, one.source, one.target, one.shift[2], one.shift[1], one.shift[0]);
    };
    std::sort(overlaps.begin(), overlaps.end(),
              [&](const Overlap &a, const Overlap &b) { return key(a) < key(b); });
}

} // namespace

Overlaps::Overlaps(const Domain &domain, const BoxList &from, const BoxList &to) {
    find(domain, from, to, true, sent);
    find(domain, from, to, false, received);
}

void Overlaps::keep_faces(const Layout &layout) {
    const auto is_edge = [&](const Overlap &overlap) {
        const Region common = overlap.cells.intersection(layout.boxes[overlap.target].cells);
        return int{common.size(0) == 0} + int{common.size(1) == 0} + int{common.size(2) == 0} > 1;
    };
    for (Array<Overlap> *list : {&sent, &received}) {
        list->resize(std::remove_if(list->begin(), list->end(), is_edge) - list->begin());
    }
}

} // namespace hypre_ep::compact
