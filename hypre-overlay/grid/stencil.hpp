// SPDX-License-Identifier: Apache-2.0 OR MIT
// Which neighbours of a cell a matrix couples it to.
#pragma once

#include "ep/grid/region.hpp"

#include <cstring>

namespace hypre_ep {

constexpr int max_neighbours = 26;

struct Stencil {
    int entries = 0; // all that were added, numbered in that order
    int centre = -1;
    int count = 0; // of the others, which follow
    int entry[max_neighbours]{};
    int offset[max_neighbours][3]{};
    int reach[3]{};

    void add(const int (&step)[3]);
    // Whether it is a centre with some of its 26 neighbours. The kernels take no other.
    bool is_near() const {
        return centre >= 0 && count > 0 && entries == count + 1 &&
               *std::max_element(reach, reach + 3) == 1;
    }

    // Whether each neighbour lies along one axis.
    bool is_star() const {
        return std::all_of(offset, offset + count, [](const int(&step)[3]) {
            return (step[0] != 0 ? 1 : 0) + (step[1] != 0 ? 1 : 0) + (step[2] != 0 ? 1 : 0) == 1;
        });
    }

    bool operator==(const Stencil &other) const { return memcmp(this, &other, sizeof other) == 0; }
};

} // namespace hypre_ep
