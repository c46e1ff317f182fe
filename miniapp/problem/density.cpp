// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/problem/density.hpp"

#include "miniapp/problem/axis_tables.hpp"

#include <cmath>

namespace miniapp {
namespace {

constexpr double helium_density = 0.14; // beside air's 1

// The axes differ, so that PFMG never has to break a tie between them.
constexpr std::array<double, 3> plume_sharpness{0.6, 1.7, 2.3};
constexpr std::array<double, 3> plume_start{0.35, 0.48, 0.54};
constexpr std::array<double, 3> plume_sway{0.10, 0.05, 0.03};

} // namespace

DensityField::DensityField(const Input &input)
    : grid_(input.grid), physics_(input.physics), blocks_(grid_.boxes()), bounds_(grid_.bounds()),
      is_plume_(input.matrix_changes()), medium_(medium_of(input.problem)) {}

// As in Uintah, the cell's centre decides.
bool DensityField::is_solid(const Index &cell) const {
    Point centre{};
    for (int axis = 0; axis < 3; ++axis) {
        centre[axis] =
            grid_.origin[axis] + physics_.size[axis] / bounds_.size(axis) * (cell[axis] + 0.5);
    }
    return std::any_of(physics_.solids.begin(), physics_.solids.end(),
                       [&](const Solid &piece) { return piece(centre); });
}

std::vector<double> DensityField::values(const Box &region, int step) const {
    const AxisTables plume(region, [&](int axis, int cell) {
        const double centre =
            plume_start[axis] + plume_sway[axis] * std::sin(0.1 * (axis + 1) * (step - 1));
        return std::exp(plume_sharpness[axis] *
                        (std::cos(two_pi * (position(bounds_, axis, cell) - centre)) - 1));
    });

    std::vector<double> densities;
    densities.reserve(region.cells());
    region.for_each([&](const Index &cell) {
        Index image = cell;
        for (int axis = 0; axis < 3; ++axis) {
            if (grid_.periodic[axis]) {
                image[axis] = wrapped(bounds_, axis, cell[axis]);
            }
        }
        bool inside = false;
        blocks_.for_each_intersecting({image, image}, [&](size_t, const Box &) { inside = true; });
        double density = 1;
        if (!inside) {
            density = outside;
        } else if (!physics_.solids.empty() && is_solid(image)) {
            density = solid;
        } else if (is_plume_) {
            density = 1 - (1 - helium_density) * plume.product(cell);
        } else if (medium_ != nullptr) {
            density = medium_(bounds_, image);
        }
        densities.push_back(density);
    });
    return densities;
}

} // namespace miniapp
