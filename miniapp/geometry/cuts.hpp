// SPDX-License-Identifier: Apache-2.0 OR MIT
// Ways to cut a box into equal parts.
#pragma once

#include "miniapp/geometry/box.hpp"

#include <optional>
#include <vector>

namespace miniapp {

inline std::vector<int> divisors_of(int number) {
    std::vector<int> divisors;
    for (int low = 1; low <= number / low; ++low) {
        if (number % low == 0) {
            divisors.insert(divisors.end(), {low, number / low});
        }
    }
    std::sort(divisors.begin(), divisors.end());
    return divisors;
}

// The parts along each axis that make `parts` with the least cut area, among those for which
// `allowed(axis, parts along it)`. Of equals it cuts z first and x last, which keeps rows long.
template <class Allowed>
std::optional<Index> least_cut_shape(const Box &box, int parts, const Allowed &allowed) {
    std::optional<Index> best;
    double least = 0;
    const std::vector<int> divisors = divisors_of(parts);
    for (const int x : divisors) {
        for (const int y : divisors) {
            const Index shape{x, y, parts / x / y};
            if (parts / x % y != 0 || !allowed(0, x) || !allowed(1, y) || !allowed(2, shape[2])) {
                continue;
            }
            double area = 0;
            for (int axis = 0; axis < 3; ++axis) {
                area += (shape[axis] - 1.0) * box.size((axis + 1) % 3) * box.size((axis + 2) % 3);
            }
            if (!best || area < least) {
                best = shape;
                least = area;
            }
        }
    }
    return best;
}

} // namespace miniapp
