// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/problem/printed/stencil.hpp"

#include "miniapp/input/text.hpp"

#include <set>

namespace miniapp {
namespace {

Index opposite(const Index &offset) {
    return {-offset[0], -offset[1], -offset[2]};
}

int axes_crossed(const Index &offset) {
    return 3 - static_cast<int>(std::count(offset.begin(), offset.end(), 0));
}

// Symmetric storage implies the opposite of each entry.
std::set<Index> points_of(const std::vector<Index> &stencil, bool symmetric) {
    std::set<Index> points;
    for (const Index &offset : stencil) {
        points.insert({offset, symmetric ? opposite(offset) : offset});
    }
    return points;
}

} // namespace

int reach_of(const std::vector<Index> &stencil) {
    int reach = 0;
    for (const Index &offset : stencil) {
        reach = std::max({reach, std::abs(offset[0]), std::abs(offset[1]), std::abs(offset[2])});
    }
    return reach;
}

void check_stencil(const std::vector<Index> &stencil, bool symmetric) {
    if (reach_of(stencil) > max_stencil_reach) {
        throw InputError("the stencil reaches past " + std::to_string(max_stencil_reach) +
                         " cells");
    }
    const std::set<Index> points = points_of(stencil, symmetric);
    if (points.count(Index{}) == 0) {
        throw InputError("the stencil has no centre");
    }
    if (points.size() != (symmetric ? 2 * stencil.size() - 1 : stencil.size())) {
        throw InputError("the stencil has an entry twice");
    }
}

std::vector<Index> entries_missing_for_multigrid(const std::vector<Index> &stencil, bool symmetric,
                                                 int dimensions) {
    if (reach_of(stencil) > 1) {
        throw InputError("smg, pfmg and sparsemsg take no stencil that reaches past the nearest "
                         "cells; try --solver gmres --preconditioner jacobi");
    }
    int most_axes = 1;
    for (const Index &offset : stencil) {
        most_axes = std::max(most_axes, axes_crossed(offset));
    }
    const std::set<Index> points = points_of(stencil, symmetric);
    const int depth = dimensions == 3 ? 1 : 0;
    const Box around{{-1, -1, -depth}, {1, 1, depth}};
    std::vector<Index> missing;
    around.for_each([&](const Index &offset) {
        const bool is_stored = !symmetric || around.offset(offset) < around.offset(Index{});
        if (is_stored && axes_crossed(offset) <= most_axes && points.count(offset) == 0) {
            missing.push_back(offset);
        }
    });
    return missing;
}

} // namespace miniapp
