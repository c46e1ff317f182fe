// SPDX-License-Identifier: Apache-2.0 OR MIT
// Finds, among many boxes, those that intersect a region.
#pragma once

#include "miniapp/geometry/box.hpp"

#include <vector>

namespace miniapp {

class BoxTree {
public:
    BoxTree() = default;

    explicit BoxTree(const std::vector<Box> &boxes) {
        std::vector<Node> leaves;
        leaves.reserve(boxes.size());
        for (const Box &box : boxes) {
            leaves.push_back({box, leaves.size(), 1});
        }
        if (!leaves.empty()) {
            add(leaves.begin(), leaves.end());
        }
    }

    // Calls `visit(its number, the box)`.
    template <class Visit>
    void for_each_intersecting(const Box &region, const Visit &visit) const {
        for (size_t at = 0; at < nodes_.size();) {
            const Node &node = nodes_[at];
            const bool intersects = node.bounds.intersects(region);
            if (intersects && node.span == 1) {
                visit(node.number, node.bounds);
            }
            at += intersects ? 1 : node.span;
        }
    }

private:
    // Each is followed by its descendants.
    struct Node {
        Box bounds;
        size_t number;
        size_t span;
    };

    void add(std::vector<Node>::iterator first, std::vector<Node>::iterator last) {
        Node node = *first;
        node.span = 2 * (last - first) - 1;
        Box corners{node.bounds.lower, node.bounds.lower};
        std::for_each(first, last, [&](const Node &leaf) {
            node.bounds = node.bounds.hull(leaf.bounds);
            corners = corners.hull({leaf.bounds.lower, leaf.bounds.lower});
        });
        nodes_.push_back(node);
        if (node.span > 1) {
            const int axis = corners.axes_by_length()[0];
            const auto middle = first + (last - first) / 2;
            std::nth_element(first, middle, last, [=](const Node &a, const Node &b) {
                return a.bounds.lower[axis] < b.bounds.lower[axis];
            });
            add(first, middle);
            add(middle, last);
        }
    }

    std::vector<Node> nodes_;
};

} // namespace miniapp
