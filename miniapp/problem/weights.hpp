// SPDX-License-Identifier: Apache-2.0 OR MIT
// The constants of each model equation's matrix.
#pragma once

#include "miniapp/input/input.hpp"

namespace miniapp {

constexpr int ice_courant_number = 10;

// A face between two fluid cells has -face / (their mean density), and adds as much to the
// diagonal. A face on the boundary adds boundary / (the cell's density), which is 0 for a wall.
struct Weights {
    std::array<double, 3> face{};
    PerSide<double> boundary{};
    double mass = 0; // on every fluid cell's diagonal

    // Whether the matrix is singular, whatever solids there are.
    bool is_closed() const { return mass == 0 && boundary == PerSide<double>{}; }
};

Weights weights_of(const Input &input);

} // namespace miniapp
