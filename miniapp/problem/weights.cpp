// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/problem/weights.hpp"

#include <cmath>

namespace miniapp {
namespace {

// 1 / (gamma p), for air at one atmosphere.
constexpr double compressibility = 1 / (1.4 * 101325);

// These are scaled so that the largest weight is 1.
Weights generic_weights(const Input &input) {
    const Grid &grid = input.grid;
    const bool all_open = input.problem != "plume" && input.problem != "bubble";
    const double finest = *std::min_element(grid.spacing.begin(), grid.spacing.end());
    Weights weights;
    weights.mass = input.problem == "heat" ? 0.05 : 0;
    for (int axis = 0; axis < 3; ++axis) {
        const double weight = std::pow(finest / grid.spacing[axis], 2) *
                              (input.problem == "aniso" && axis != 1 ? 0.01 : 1);
        const bool is_flat = grid.bounds().size(axis) == 1;
        // A cell that is its own neighbour exchanges nothing with itself.
        weights.face[axis] = grid.periodic[axis] && is_flat ? 0 : weight;
        if (!grid.periodic[axis] && all_open && (axis == 0 || input.problem != "furnace")) {
            weights.boundary[axis] = {weight, weight};
        } else if (!grid.periodic[axis] && !all_open && !is_flat && weights.is_closed()) {
            weights.boundary[axis][1] = weight;
        }
    }
    return weights;
}

// Faces have scale / spacing^2. An open side holds the pressure at a distance from the cell's
// centre, in cells: on the face, or in the centre of a cell beyond it.
Weights component_weights(const Input &input, double scale, double open_distance) {
    const Grid &grid = input.grid;
    Weights weights;
    for (int axis = 0; axis < 3; ++axis) {
        if (input.physics.coupled[axis]) {
            weights.face[axis] = scale / (grid.spacing[axis] * grid.spacing[axis]);
        }
        for (int side = 0; side < 2; ++side) {
            if (input.physics.open[axis][side] && !grid.periodic[axis]) {
                weights.boundary[axis][side] = weights.face[axis] / open_distance;
            }
        }
    }
    return weights;
}

// Of the axes that have more than one cell, if any has.
double finest_spacing(const Grid &grid) {
    std::array<std::pair<bool, double>, 3> axes{};
    for (int axis = 0; axis < 3; ++axis) {
        axes[axis] = {grid.bounds().size(axis) == 1, grid.spacing[axis]};
    }
    return std::min_element(axes.begin(), axes.end())->second;
}

// Sound travels at sqrt(1 / compressibility) where the density is 1.
Weights ice_weights(const Input &input, double volume) {
    const double step_squared =
        compressibility * std::pow(ice_courant_number * finest_spacing(input.grid), 2);
    Weights weights = component_weights(input, volume * step_squared, 1);
    weights.mass = volume * compressibility;
    return weights;
}

} // namespace

Weights weights_of(const Input &input) {
    const Point &spacing = input.grid.spacing;
    const double volume = spacing[0] * spacing[1] * spacing[2];
    switch (input.physics.component) {
    case Component::arches:
        return component_weights(input, volume, 0.5);
    case Component::wasatch:
        return component_weights(input, 1, 0.5);
    case Component::ice:
        return ice_weights(input, volume);
    default:
        return generic_weights(input);
    }
}

} // namespace miniapp
