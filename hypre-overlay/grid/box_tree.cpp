// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/grid/box_tree.hpp"

#include <tuple>

namespace hypre_ep {

// Halves the boxes across the axis along which their corners lie furthest apart.
void BoxTree::add(Node *first, Node *last) {
    if (first == last) {
        return;
    }
    const auto count = static_cast<Int>(last - first);
    Region hull = first->hull;
    long long highest[3] = {hull.lo[0], hull.lo[1], hull.lo[2]};
    for (const Node *leaf = first; leaf != last; ++leaf) {
        hull = hull.hull(leaf->hull);
        for (int d = 0; d < 3; ++d) {
            highest[d] = std::max<long long>(highest[d], leaf->hull.lo[d]);
        }
    }
    nodes_.push_back({hull, count == 1 ? first->number : -1, 2 * count - 1});
    if (count == 1) {
        return;
    }
    int axis = 0;
    for (int d = 1; d < 3; ++d) {
        axis = highest[d] - hull.lo[d] >= highest[axis] - hull.lo[axis] ? d : axis;
    }
    const auto key = [axis](const Node &leaf) {
        const Int *corner = leaf.hull.lo;
        return std::tuple(corner[axis], corner[(axis + 1) % 3], corner[(axis + 2) % 3]);
    };
    Node *middle = first + count / 2;
    std::nth_element(first, middle, last,
                     [&](const Node &a, const Node &b) { return key(a) < key(b); });
    add(first, middle);
    add(middle, last);
}

void BoxTree::find_all(const Region &region, Array<Int> &numbers) const {
    find_any(region, [&](Int number) {
        numbers.push_back(number);
        return false;
    });
    std::sort(numbers.begin(), numbers.end());
    numbers.resize(std::unique(numbers.begin(), numbers.end()) - numbers.begin());
}

bool BoxTree::any_overlap() const {
    return std::any_of(nodes_.begin(), nodes_.end(), [&](const Node &node) {
        return node.number >= 0 &&
               find_any(node.hull, [&](Int other) { return other != node.number; }) >= 0;
    });
}

} // namespace hypre_ep
