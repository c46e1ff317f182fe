// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/problem/source.hpp"

#include "miniapp/problem/axis_tables.hpp"

#include <cmath>
#include <cstdint>

namespace miniapp {

double noise(const Index &cell, int step) {
    uint64_t bits = step;
    for (const int coordinate : cell) {
        bits = (bits + static_cast<uint64_t>(coordinate) + 1) * 0x9E3779B97F4A7C15ULL;
        bits ^= bits >> 29;
    }
    return static_cast<double>((bits * 0xBF58476D1CE4E5B9ULL) >> 11) * 0x1p-53 - 0.5;
}

std::vector<double> waves_and_noise(const Box &bounds, const Box &patch, int step) {
    const AxisTables wave(patch, [&](int axis, int cell) {
        return std::cos(two_pi * (axis + 1) * position(bounds, axis, cell) +
                        (1.3 + 0.4 * axis) * step);
    });
    std::vector<double> values;
    values.reserve(patch.cells());
    patch.for_each(
        [&](const Index &cell) { values.push_back(wave.product(cell) + noise(cell, step)); });
    return values;
}

} // namespace miniapp
