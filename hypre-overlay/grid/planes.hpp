// SPDX-License-Identifier: Apache-2.0 OR MIT
// Shares a vector's cells among threads, plane by plane, with sums that do not depend on them.
#pragma once

#include "ep/grid/vector.hpp"
#include "ep/loops/tiles.hpp"

namespace hypre_ep {

// Two sums that one pass makes.
struct SumPair {
    Real first;
    Real second;

    SumPair &operator+=(const SumPair &other) {
        return *this = {first + other.first, second + other.second};
    }
};

// Adds up `work(part of one plane)`.
template <class Work>
auto sum_over_planes(const Region &region, const Work &work) {
    using Total = decltype(work(region));
    if (region.empty()) {
        return Total{};
    }
    const Int rows = region.size(1);
    return Tiles(rows * region.size(2), region.cells()).sum([&](Int first, Int last) {
        Total sum{};
        while (first < last) {
            const Int j = first % rows;
            const Int count = std::min(last - first, rows - j);
            sum += work(region.plane(region.lo[2] + first / rows)
                            .with(1, region.lo[1] + j, region.lo[1] + j + count - 1));
            first += count;
        }
        return sum;
    });
}

// Adds up `work(box, part of one plane)`.
template <class Work>
auto sum_over_planes(const Vector &vector, const Work &work) {
    decltype(work(0, Region())) total{};
    for_each_box(vector.boxes, [&](Int box, const Region &cells) {
        total += sum_over_planes(cells, [&](const Region &part) { return work(box, part); });
    });
    return total;
}

} // namespace hypre_ep
