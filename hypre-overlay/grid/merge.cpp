// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/grid/merge.hpp"

namespace hypre_ep {
namespace {

double volume(const Region &box) {
    double cells = 1;
    for (int d = 0; d < 3; ++d) {
        cells *= std::max(0.0, static_cast<double>(box.hi[d]) - static_cast<double>(box.lo[d]) + 1);
    }
    return cells;
}

// Orders boxes by their extents across `axis`: negative, zero or positive.
int compare_cross_sections(const Region &a, const Region &b, int axis) {
    for (int d = 2; d >= 0; --d) {
        if (d != axis && a.lo[d] != b.lo[d]) {
            return a.lo[d] < b.lo[d] ? -1 : 1;
        }
        if (d != axis && a.hi[d] != b.hi[d]) {
            return a.hi[d] < b.hi[d] ? -1 : 1;
        }
    }
    return 0;
}

void join_along(Array<Region> &boxes, int axis) {
    std::sort(boxes.begin(), boxes.end(), [axis](const Region &a, const Region &b) {
        const bool is_lower = a.lo[axis] < b.lo[axis];
        const int order = compare_cross_sections(a, b, axis);
        return order != 0 ? order < 0 : is_lower;
    });
    size_t last = 0;
    for (size_t next = 1; next < boxes.size(); ++next) {
        if (compare_cross_sections(boxes[last], boxes[next], axis) == 0 &&
            boxes[last].hi[axis] + 1 == boxes[next].lo[axis]) {
            boxes[last].hi[axis] = boxes[next].hi[axis];
        } else {
            boxes[++last] = boxes[next];
        }
    }
    boxes.resize(last + 1);
}

// Boxes laid like a pinwheel fill a box although no two of them do.
void join_if_solid(Array<Region> &boxes) {
    Region bounds = boxes[0];
    double cells = 0;
    for (const Region &box : boxes) {
        cells += volume(box);
        bounds = bounds.hull(box);
    }
    if (cells == volume(bounds)) {
        boxes[0] = bounds;
        boxes.resize(1);
    }
}

} // namespace

void merge_boxes(Array<Region> &boxes, int ndim) {
    const auto is_empty = [](const Region &box) { return volume(box) == 0; };
    boxes.resize(std::remove_if(boxes.begin(), boxes.end(), is_empty) - boxes.begin());
    if (boxes.empty()) {
        return;
    }
    // The first axis goes first: long rows are what the vector loops want.
    for (size_t before = 0; before != boxes.size();) {
        before = boxes.size();
        for (int axis = 0; axis < ndim; ++axis) {
            join_along(boxes, axis);
        }
    }
    join_if_solid(boxes);
    std::sort(boxes.begin(), boxes.end(), [top = ndim - 1](const Region &a, const Region &b) {
        return a.lo[top] != b.lo[top] ? a.lo[top] < b.lo[top]
                                      : compare_cross_sections(a, b, top) < 0;
    });
}

} // namespace hypre_ep
