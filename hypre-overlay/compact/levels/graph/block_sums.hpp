// SPDX-License-Identifier: Apache-2.0 OR MIT
// Adds up the rows of one block's fine nodes, to make the rows of its aggregates.
#pragma once

#include "ep/compact/levels/graph/links.hpp"
#include "ep/loops/simd.hpp"

namespace hypre_ep::compact {

// An aggregate's sums. Its centre is the mean of its nodes' places, weighted by their strongest
// faces, so that a weak appendage does not move it.
template <class T>
struct NodeSums {
    // `corner` has a bit for each axis along which the node's cell is the block's second.
    [[gnu::always_inline]] void add(int corner, const T &kept, const T &strongest) {
        of[excess] = of[excess] + kept;
        of[weight] = of[weight] + strongest;
        for (int axis = 0; axis < 3; ++axis) {
            of[moment + axis] =
                of[moment + axis] + strongest * static_cast<float>(corner >> axis & 1);
        }
    }

    // The last two are for each axis. Inner faces are counted from both ends.
    enum { excess, weight, moment, inner = moment + 3, count = inner + 3 };
    T of[count];
};

class BlockSums {
public:
    using One = Simd<float, 1, 1>;
    using Sums = NodeSums<One>;

    // A part of the sums, for another rank. A slot of -1 ends a block.
    struct Term {
        int slot;
        Link link;
    };

    // It must come before the fine node's links.
    void add_node(int slot, int corner, float kept_excess, float strongest) {
        row_of(slot).sums.add(corner, {{kept_excess}}, {{strongest}});
    }

    // The link leads to a slot, and its side says whether that is in this block.
    [[gnu::always_inline]] void add_link(int slot, const Link &link) {
        Row &row = rows_[slot];
        if (link.side() < in_cell) {
            if (Link &first = row.first[link.side()];
                first.code == link.code || first.conductance == 0) {
                first.code = link.code;
                first.conductance += link.conductance;
                return;
            }
        } else if (link.other() == slot) {
            row[Sums::inner + link.axis()] += link.conductance;
            return;
        }
        add_other(row, link);
    }

    // For a whole block that has one aggregate, as have those around it. `value(number)` gives the
    // sums, and after them the faces on each side.
    template <class Value>
    void set_only_node(const Value &value) {
        rows_.resize(1);
        Row &row = rows_[0];
        for (int number = 0; number < Sums::count; ++number) {
            row[number] = value(number);
        }
        for (Side side = 0; side < 6; ++side) {
            row.first[side] = {0, side, value(Sums::count + static_cast<int>(side))};
        }
        row.others = 0;
    }

    // For each node, appends its links and then calls `take(node)`. Clears all.
    template <class Take>
    void finish(Array<Link> &links, const Take &take) {
        for (Row &row : rows_) {
            append_links(row, links);
            Node node{row[Sums::excess], {}};
            for (size_t axis = 0; axis < 3; ++axis) {
                const float across = 2 * inverse_or_zero(row[Sums::inner + axis]);
                node.resistance[2 * axis] =
                    row[Sums::moment + axis] * inverse_or_zero(row[Sums::weight]) * across;
                node.resistance[2 * axis + 1] = std::max(across - node.resistance[2 * axis], 0.0F);
            }
            take(node);
        }
        clear();
    }

    // Clears all too.
    void write(Array<Term> &terms) {
        for (size_t slot = 0; slot < rows_.size(); ++slot) {
            written_.resize(0);
            append_links(rows_[slot], written_);
            for (int number = 0; number < Sums::count; ++number) {
                written_.push_back({number, no_side, rows_[slot][number]});
            }
            for (const Link &link : written_) {
                terms.push_back({static_cast<int>(slot), link});
            }
        }
        terms.push_back({-1, {}});
        clear();
    }

    // Adds one block's terms, and returns the next block's.
    const Term *read(const Term *term) {
        for (; term->slot >= 0; ++term) {
            const Link &link = term->link;
            Row &row = row_of(term->slot);
            link.side() == no_side ? void(row[link.other()] += link.conductance)
                                   : add_link(term->slot, link);
        }
        return term + 1;
    }

private:
    static constexpr Side no_side = 6; // of a term that is one of the Sums

    // Most nodes have one link on each side. The others form a chain, numbered from 1.
    struct Row {
        float &operator[](size_t number) { return sums.of[number].part[0]; }

        Sums sums;
        Link first[6];
        size_t others;
    };
    struct Other {
        Link link;
        size_t next;
    };

    Row &row_of(size_t slot) {
        while (rows_.size() <= slot) {
            rows_.push_back({});
        }
        return rows_[slot];
    }

    void add_other(Row &row, const Link &link) {
        for (size_t next = row.others; next != 0; next = others_[next - 1].next) {
            if (Link &other = others_[next - 1].link; other.code == link.code) {
                other.conductance += link.conductance;
                return;
            }
        }
        others_.push_back({link, row.others});
        row.others = others_.size();
    }

    void append_links(const Row &row, Array<Link> &links) const {
        links.resize(links.size() + 6);
        Link *end = links.end() - 6;
        for (const Link &link : row.first) {
            *end = link;
            end += link.conductance > 0 ? 1 : 0;
        }
        links.resize(end - links.begin());
        for (size_t next = row.others; next != 0; next = others_[next - 1].next) {
            links.push_back(others_[next - 1].link);
        }
    }

    void clear() {
        rows_.resize(0);
        others_.resize(0);
    }

    Array<Row> rows_;
    Array<Other> others_;
    Array<Link> written_;
};

// A level whose nodes know their slots in the next.
class Blocks : public Interface {
public:
    Blocks(Layout &fine, const Coarsening &coarsening) : layout(fine), by(coarsening) {}

    // Adds the nodes of `cells`, which are the part of one block that lies in a box of this rank.
    virtual void add(size_t box, const Region &cells, BlockSums &sums) const = 0;

    int corner_of(Int i, Int j, Int k) const {
        return static_cast<int>((i & by.shift[0]) | (j & by.shift[1]) << 1 |
                                (k & by.shift[2]) << 2);
    }

    Layout &layout;
    Coarsening by;
};

} // namespace hypre_ep::compact
