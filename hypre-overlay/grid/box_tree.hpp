// SPDX-License-Identifier: Apache-2.0 OR MIT
// Finds the boxes that meet a region, in a time that grows with the logarithm of their number.
#pragma once

#include "ep/grid/grid.hpp"

namespace hypre_ep {

class BoxTree {
public:
    // Numbers the boxes from 0. Empty ones are never found.
    template <class RegionOf>
    BoxTree(size_t count, const RegionOf &region_of) {
        Array<Node> leaves;
        for (size_t number = 0; number < count; ++number) {
            if (const Region cells = region_of(number); !cells.empty()) {
                leaves.push_back({cells, static_cast<Int>(number), 0});
            }
        }
        add(leaves.begin(), leaves.end());
    }

    explicit BoxTree(const Boxes &boxes)
        : BoxTree(boxes.size(), [&](size_t box) { return boxes[static_cast<Int>(box)]; }) {}

    // The number of any box for which `accept(number)` holds, or -1.
    template <class Accept>
    Int find_any(const Region &region, const Accept &accept) const {
        for (const Node *node = nodes_.begin(); node != nodes_.end();) {
            const bool meets = node->hull.meets(region);
            if (meets && node->number >= 0 && accept(node->number)) {
                return node->number;
            }
            node += meets ? 1 : node->size;
        }
        return -1;
    }

    Int find_any(const Region &region) const {
        return find_any(region, [](Int /*number*/) { return true; });
    }

    // Adds their numbers to a list, which is left ascending and without repeats.
    void find_all(const Region &region, Array<Int> &numbers) const;

    bool any_overlap() const;
    Region hull() const {
        return nodes_.empty() ? Region{{0, 0, 0}, {-1, -1, -1}} : nodes_[0].hull;
    }

private:
    // A subtree's nodes follow its root.
    struct Node {
        Region hull;
        Int number; // negative unless it is a leaf
        Int size;   // of the subtree
    };

    void add(Node *first, Node *last);

    Array<Node> nodes_;
};

} // namespace hypre_ep
