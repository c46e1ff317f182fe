// SPDX-License-Identifier: Apache-2.0 OR MIT
// The model pressure equation, -div(grad(p) / density) = b, on cell centres. Every value depends on
// the cell and the step alone, never on how the grid is shared out.
#pragma once

#include "miniapp/input.hpp"

#include <functional>

namespace miniapp {

// One cell's coefficients. A neighbour outside the grid has 0.
struct Row {
    double centre = 0;
    std::array<double, 3> below{};
    std::array<double, 3> above{};
};

class Model {
public:
    explicit Model(const Input &input);

    // True if no boundary fixes the pressure's level. The right-hand side must then sum to zero.
    bool singular() const;

    // Visits the patch's cells with x fastest.
    void for_each_row(const Box &patch, int step,
                      const std::function<void(const Index &, const Row &)> &visit) const;

    // Waves and noise. Each step's is unlike the last, so no solve starts near its answer.
    std::vector<double> source(const Box &patch, int step) const;

private:
    enum class Kind { laplace, plume, bubble };

    // For each cell of `region`, after wrapping periodic axes; 0 outside the grid.
    std::vector<double> densities(const Box &region, int step) const;

    // From 0 to 1 across the grid.
    double position(int axis, int cell) const;

    Grid grid_;
    Box bounds_;
    Kind kind_;
    std::array<double, 3> weight_{};
    // Where the pressure is held at 0. The other faces let nothing through.
    std::array<bool, 3> open_below_{};
    std::array<bool, 3> open_above_{};
};

} // namespace miniapp
