// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/report/model_summary.hpp"

#include "miniapp/input/text.hpp"
#include "miniapp/problem/weights.hpp"

namespace miniapp {
namespace {

std::string coefficients(const Physics &physics) {
    switch (physics.component) {
    case Component::arches:
        return "Arches' pressure equation: constant coefficients";
    case Component::wasatch:
        return std::string("Wasatch's pressure equation: ") +
               (physics.variable_density ? "the density of a moving plume" : "constant density");
    default:
        return "ICE's pressure equation: the density of a moving plume, a mass term for an "
               "acoustic Courant number of " +
               std::to_string(ice_courant_number);
    }
}

} // namespace

std::string model_summary(const Input &input) {
    const Physics &physics = input.physics;
    const std::string start = "a .ups file holds no matrix, so this is ";
    if (physics.component == Component::none) {
        return start + "the model equation '" + input.problem +
               "' on its grid; not modelled: its own equation, boundaries and solids";
    }
    std::vector<std::string> features{coefficients(physics)};
    std::string open;
    std::string walls;
    for (int axis = 0; axis < 3; ++axis) {
        if (!physics.coupled[axis]) {
            features.push_back(std::string("no coupling along ") + "xyz"[axis]);
        } else if (!input.grid.periodic[axis]) {
            for (int side = 0; side < 2; ++side) {
                (physics.open[axis][side] ? open : walls) += " " + side_name(axis, side);
            }
        }
    }
    features.push_back(open.empty() ? "no open side" : "open at" + open);
    if (!walls.empty()) {
        features.push_back("walls at" + walls);
    }
    if (const size_t count = physics.solids.size(); count > 0) {
        features.push_back(std::to_string(count) + (count == 1 ? " solid" : " solids"));
    }
    return start + "a model of " + joined(features) +
           (physics.not_modelled.empty() ? "" : "; not modelled: " + joined(physics.not_modelled));
}

} // namespace miniapp
