// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/boxes/merge.hpp"

namespace hypre_ep {
namespace {

double volume(const hypre_Box &box) {
    double cells = 1;
    for (int d = 0; d < box.ndim; ++d) {
        cells *=
            std::max(0.0, static_cast<double>(box.imax[d]) - static_cast<double>(box.imin[d]) + 1);
    }
    return cells;
}

// Orders boxes by their extents across `axis`: negative, zero or positive.
int compare_cross_sections(const hypre_Box &a, const hypre_Box &b, int axis) {
    for (auto d = a.ndim - 1; d >= 0; --d) {
        if (d != axis && a.imin[d] != b.imin[d]) {
            return a.imin[d] < b.imin[d] ? -1 : 1;
        }
        if (d != axis && a.imax[d] != b.imax[d]) {
            return a.imax[d] < b.imax[d] ? -1 : 1;
        }
    }
    return 0;
}

void join_along(Array<hypre_Box> &boxes, int axis) {
    std::sort(boxes.begin(), boxes.end(), [axis](const hypre_Box &a, const hypre_Box &b) {
        const int order = compare_cross_sections(a, b, axis);
        return order != 0 ? order < 0 : a.imin[axis] < b.imin[axis];
    });
    size_t last = 0;
    for (size_t next = 1; next < boxes.size(); ++next) {
        if (compare_cross_sections(boxes[last], boxes[next], axis) == 0 &&
            boxes[last].imax[axis] + 1 == boxes[next].imin[axis]) {
            boxes[last].imax[axis] = boxes[next].imax[axis];
        } else {
            boxes[++last] = boxes[next];
        }
    }
    boxes.resize(last + 1);
}

bool overlap(const hypre_Box &a, const hypre_Box &b) {
    for (int d = 0; d < a.ndim; ++d) {
        if (a.imax[d] < b.imin[d] || b.imax[d] < a.imin[d]) {
            return false;
        }
    }
    return true;
}

// Also sorts the boxes, so that the result does not depend on the caller's order.
bool any_overlap(Array<hypre_Box> &boxes) {
    const auto top = boxes[0].ndim - 1;
    std::sort(boxes.begin(), boxes.end(), [top](const hypre_Box &a, const hypre_Box &b) {
        return a.imin[top] != b.imin[top] ? a.imin[top] < b.imin[top]
                                          : compare_cross_sections(a, b, top) < 0;
    });
    for (size_t a = 0; a < boxes.size(); ++a) {
        for (size_t b = a + 1; b < boxes.size() && boxes[b].imin[top] <= boxes[a].imax[top]; ++b) {
            if (overlap(boxes[a], boxes[b])) {
                return true;
            }
        }
    }
    return false;
}

// Boxes laid like a pinwheel fill a box although no two of them do.
void join_if_solid(Array<hypre_Box> &boxes) {
    hypre_Box bounds = boxes[0];
    double cells = 0;
    for (const hypre_Box &box : boxes) {
        cells += volume(box);
        for (int d = 0; d < box.ndim; ++d) {
            bounds.imin[d] = std::min(bounds.imin[d], box.imin[d]);
            bounds.imax[d] = std::max(bounds.imax[d], box.imax[d]);
        }
    }
    if (cells == volume(bounds)) {
        boxes[0] = bounds;
        boxes.resize(1);
    }
}

} // namespace

bool merge_boxes(Array<hypre_Box> &boxes) {
    const auto is_empty = [](const hypre_Box &box) { return volume(box) == 0; };
    boxes.resize(std::remove_if(boxes.begin(), boxes.end(), is_empty) - boxes.begin());
    if (boxes.empty()) {
        return true;
    }
    // The first axis goes first: long rows are what the vector loops want.
    for (size_t before = 0; before != boxes.size();) {
        before = boxes.size();
        for (int axis = 0; axis < boxes[0].ndim; ++axis) {
            join_along(boxes, axis);
        }
    }
    if (any_overlap(boxes)) {
        return false;
    }
    join_if_solid(boxes);
    return true;
}

} // namespace hypre_ep
