// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/compact/levels/graph/graph.hpp"

#include <limits>

namespace hypre_ep::compact {
namespace {

template <class T>
void reserve(Array<T> &items, size_t count) {
    items.resize(0);
    items.resize(count);
    items.resize(0);
}

Region with_neighbours(const Domain &domain, Region cells) {
    for (int axis = 0; axis < 3; ++axis) {
        const Int reach = domain.bounds.size(axis) > 1 ? 1 : 0;
        cells = cells.with(axis, cells.lo[axis] - reach, cells.hi[axis] + reach);
    }
    return cells;
}

} // namespace

void Graph::assemble(const Blocks &fine, double crowding) {
    using Term = BlockSums::Term;
    const BoxList from(fine.layout, [&](const Region &cells) { return fine.by.parents(cells); });
    const BoxList to(layout, same_cells);
    const Overlaps overlaps(layout, from, to);
    BlockSums sums;
    const auto add_block = [&](size_t source, Int i, Int j, Int k) {
        const Region block = fine.by.children({{i, j, k}, {i, j, k}});
        fine.add(source - from.own, block.intersection(fine.layout.boxes[source].cells), sums);
    };
    Array<Term> arrived;
    exchange_arrays(layout, overlaps.sent, overlaps.received, arrived,
                    [&](const Overlap &overlap, Array<Term> &terms) {
                        for_each_ijk(overlap.cells, [&](Int i, Int j, Int k) {
                            add_block(overlap.source, i, j, k);
                            sums.write(terms);
                        });
                    });

    struct Part {
        const Overlap *overlap;
        const Term *next; // null if this rank has the fine nodes
    };
    Array<Part> parts;
    for (const Overlap &overlap : overlaps.sent) {
        if (overlap.rank == layout.self) {
            parts.push_back({&overlap, nullptr});
        }
    }
    const Term *term = arrived.data();
    for (const Overlap &overlap : overlaps.received) {
        parts.push_back({&overlap, term});
        for (ptrdiff_t left = overlap.cells.cells(); left > 0; ++term) {
            left -= term->slot < 0 ? 1 : 0;
        }
    }
    std::sort(parts.begin(), parts.end(), [](const Part &a, const Part &b) {
        return std::tie(a.overlap->target, a.overlap->source) <
               std::tie(b.overlap->target, b.overlap->source);
    });

    near.table.allocate(
        {layout, [&](const Region &cells) { return with_neighbours(layout, cells); }});
    // Room that is not used costs no memory.
    size_t room = 0;
    for (const RankBox &box : layout.own()) {
        room += static_cast<size_t>(4 * crowding * static_cast<double>(box.cells.cells()));
    }
    reserve(nodes, room);
    reserve(links, 7 * room);
    reserve(first_link, room);
    advise_huge_pages(links.data(), 7 * room * sizeof(Link));
    first_link.push_back(0);
    extra_nodes = 0;
    Array<Part *> in_row;
    for (Part *first = parts.begin(), *last = first; first != parts.end(); first = last) {
        const size_t target = first->overlap->target;
        last = std::find_if(first, parts.end(),
                            [=](const Part &part) { return part.overlap->target != target; });
        const Region &cells = to.boxes[target].cells;
        for_each_ijk(cells, [&](Int i, Int j, Int k) {
            if (i == cells.lo[0]) {
                in_row.resize(0);
                for (Part *part = first; part != last; ++part) {
                    if (part->overlap->cells.spans(1, j) && part->overlap->cells.spans(2, k)) {
                        in_row.push_back(part);
                    }
                }
            }
            for (Part *part : in_row) {
                if (part->overlap->cells.spans(0, i)) {
                    part->next != nullptr ? void(part->next = sums.read(part->next))
                                          : add_block(part->overlap->source, i, j, k);
                }
            }
            const auto before = static_cast<Int>(nodes.size());
            sums.finish(links, [&](const Node &node) {
                nodes.push_back(node);
                first_link.push_back(static_cast<Int>(links.size()));
            });
            *near.table[target - to.own].at(i, j, k) = {before,
                                                        static_cast<Int>(nodes.size()) - before};
            extra_nodes += std::max<Int>(static_cast<Int>(nodes.size()) - before - 1, 0);
        });
    }
    own_nodes = all_nodes = static_cast<Int>(nodes.size());
}

void Graph::copy(const BoxList &wanted, NodeCopies &copies) {
    copies.table.allocate(wanted);
    copy(wanted, copies, false);
}

void Graph::copy(const BoxList &wanted, NodeCopies &copies, bool is_near) {
    const BoxList owned(layout, same_cells);
    Overlaps overlaps(layout, owned, wanted);
    if (is_near) {
        overlaps.keep_faces(layout);
    }
    const auto for_each_source = [&](const Overlap &overlap, const auto &visit) {
        const View<NodeTable::Cell> cells = near.table[overlap.source - owned.own];
        const Int(&shift)[3] = overlap.shift;
        for_each_ijk(overlap.cells, [&](Int i, Int j, Int k) {
            visit(i, j, k, *cells.at(i - shift[0], j - shift[1], k - shift[2]));
        });
    };
    Array<Int> counts;
    exchange_arrays(layout, overlaps.sent, overlaps.received, counts,
                    [&](const Overlap &overlap, Array<Int> &message) {
                        for_each_source(overlap, [&](Int /*i*/, Int /*j*/, Int /*k*/,
                                                     const NodeTable::Cell &cell) {
                            message.push_back(cell.count);
                            for (Int node = cell.first; node < cell.first + cell.count; ++node) {
                                copies.sent.push_back({overlap.rank, node});
                            }
                        });
                    });
    for (const Overlap &overlap : overlaps.sent) {
        if (overlap.rank == layout.self && !(is_near && overlap.is_in_place())) {
            const View<NodeTable::Cell> cells = copies.table[overlap.target - wanted.own];
            for_each_source(overlap, [&](Int i, Int j, Int k, const NodeTable::Cell &cell) {
                *cells.at(i, j, k) = cell;
            });
        }
    }
    const Int *count = counts.data();
    for (const Overlap &overlap : overlaps.received) {
        for_each_ijk(overlap.cells, [&](Int i, Int j, Int k) {
            *copies.table[overlap.target - wanted.own].at(i, j, k) = {all_nodes, *count};
            for (Int left = *count++; left > 0; --left) {
                copies.received.push_back({overlap.rank, all_nodes++});
            }
        });
    }
}

void Graph::connect() {
    copy({layout, [&](const Region &cells) { return with_neighbours(layout, cells); }}, near, true);
    fetch_neighbours(nodes);
    if (static_cast<double>(all_nodes) >= most_nodes_of_a_rank ||
        links.size() > std::numeric_limits<Int>::max()) {
        abort_job("a level of the compact cycle is too large for one rank; use more ranks");
    }
    strongest.resize(own_nodes);
    for_each_node([&](size_t box, Int i, Int j, Int k, Int node) {
        const View<NodeTable::Cell> &view = near.table[box];
        const NodeTable::Cell *cell = view.at(i, j, k);
        const ptrdiff_t beside[16] = {-1, 1, -view.row, view.row, -view.plane, view.plane};
        float along[3]{};
        float most = 0;
        for (Int at = first_link[node]; at < first_link[node + 1]; ++at) {
            const Link sum = links[at];
            const int axis = sum.axis();
            const Int other = cell[beside[sum.side()]].first + sum.other();
            // In series with the way from each centre. That halves the sum where the coefficient is
            // smooth, and leaves a thin wall as it is. Within one cell, the way is not known.
            const float resistance =
                sum.side() >= in_cell
                    ? 0
                    : nodes[node].resistance[sum.side()] + nodes[other].resistance[sum.side() ^ 1];
            const float conductance =
                sum.conductance / std::min(1 + sum.conductance * resistance, 2.0F);
            links[at] = {other, sum.side(), conductance};
            along[axis] += conductance;
            most = std::max(most, conductance);
        }
        strongest[node] = most;
        const float diagonal = nodes[node].excess + along[0] + along[1] + along[2];
        for (int axis = 0; most > 0 && axis < 3; ++axis) {
            strength[axis] += along[axis] / diagonal;
        }
    });
    for (int axis = 0; axis < 3; ++axis) {
        strength[axis] = layout.bounds.size(axis) > 1 ? strength[axis] : 0;
    }
}

} // namespace hypre_ep::compact
