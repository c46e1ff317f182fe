// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/problem/media.hpp"

#include "miniapp/problem/axis_tables.hpp"
#include "miniapp/problem/source.hpp"

#include <cmath>
#include <map>

namespace miniapp {
namespace {

constexpr double solid = -1;
constexpr double gas = 1e-3;

std::array<double, 3> centre_of(const Box &bounds, const Index &cell) {
    return {position(bounds, 0, cell[0]), position(bounds, 1, cell[1]),
            position(bounds, 2, cell[2])};
}

// An axis of one cell does not count.
double distance_squared(const Box &bounds, const Index &cell, const std::array<double, 3> &point) {
    double sum = 0;
    for (int axis = 0; axis < 3; ++axis) {
        sum += bounds.size(axis) == 1
                   ? 0
                   : std::pow(position(bounds, axis, cell[axis]) - point[axis], 2);
    }
    return sum;
}

// In [0, 1), and the same throughout a block of cells.
double block_noise(const Index &cell, const Index &size, int seed) {
    return noise({(cell[0] + 1) / size[0], (cell[1] + 2) / size[1], cell[2] / size[2]}, seed) + 0.5;
}

double bubble(const Box &bounds, const Index &cell) {
    return distance_squared(bounds, cell, {0.43, 0.51, 0.56}) < 0.25 * 0.25 ? gas : 1;
}

// A wrinkled front, three cells thick, with a ratio of 7.
double flame(const Box &bounds, const Index &cell) {
    const auto [x, y, z] = centre_of(bounds, cell);
    const double height = 0.5 + 0.1 * std::sin(19 * x) * std::cos(13 * y);
    return 4 + 3 * std::tanh((z - height) * bounds.size(2) / 1.5);
}

// A ball above a sloping floor.
double masked(const Box &bounds, const Index &cell) {
    const auto [x, y, z] = centre_of(bounds, cell);
    return z < 0.3 * x || distance_squared(bounds, cell, {0.4, 0.55, 0.6}) < 0.03 ? solid : 1 + y;
}

// A pipe along x, 0.9 of the width across.
double furnace(const Box &bounds, const Index &cell) {
    const auto [x, y, z] = centre_of(bounds, cell);
    return std::hypot(y - 0.5, z - 0.5) > 0.45 ? solid : 1;
}

// Plates one cell thick, with a gap at alternate ends.
double walls(const Box &bounds, const Index &cell) {
    const double y = position(bounds, 1, cell[1]);
    return cell[0] % 12 == 6 && (cell[0] / 12 % 2 == 0 ? y < 0.8 : y > 0.2) ? solid : 1;
}

double layers(const Box & /*bounds*/, const Index &cell) {
    return cell[1] / 5 % 2 == 0 ? 1 : 1e-4;
}

// Each cube of 12 has its ball somewhere near the middle.
bool in_ball(const Box &bounds, const Index &cell, double radius) {
    const Index cube{cell[0] / 12, cell[1] / 12, cell[2] / 12};
    double squared = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const double offset = cell[axis] % 12 - 5.5 - 4 * noise(cube, axis);
        squared += bounds.size(axis) == 1 ? 0 : offset * offset;
    }
    return squared < radius * radius;
}

double drops(const Box &bounds, const Index &cell) {
    return in_ball(bounds, cell, 3.5) ? gas : 1;
}

// One bubble of radius 2 to 4 in each cube of 12.
double swarm(const Box &bounds, const Index &cell) {
    return in_ball(bounds, cell, 3 + 2 * noise({cell[0] / 12, cell[1] / 12, cell[2] / 12}, 3)) ? gas
                                                                                               : 1;
}

// Nearly normal, with variance 1, and correlated over so many cells along each axis.
double gaussian(const Index &cell, const std::array<double, 3> &lengths) {
    constexpr int waves = 32;
    double sum = 0;
    for (int wave = 0; wave < waves; ++wave) {
        double phase = noise({wave, 3, 7}, 0);
        for (int axis = 0; axis < 3; ++axis) {
            phase += noise({wave, axis, 7}, 0) * cell[axis] / lengths[axis];
        }
        sum += std::cos(two_pi * phase);
    }
    return sum / std::sqrt(waves / 2.0);
}

double lognormal(const Box & /*bounds*/, const Index &cell) {
    return std::exp(2 * gaussian(cell, {6, 6, 6}));
}

double aquifer(const Box & /*bounds*/, const Index &cell) {
    return std::exp(2.5 * gaussian(cell, {10, 10, 2}));
}

double blocks(const Box & /*bounds*/, const Index &cell) {
    return std::pow(1e-4, block_noise(cell, {5, 5, 5}, 1));
}

double foam(const Box & /*bounds*/, const Index &cell) {
    return block_noise(cell, {3, 5, 3}, 2) < 0.35 ? gas : 1;
}

} // namespace

Medium medium_of(const std::string &problem) {
    static const std::map<std::string, Medium> media{
        {"aquifer", aquifer},     {"blocks", blocks}, {"bubble", bubble},   {"drops", drops},
        {"flame", flame},         {"foam", foam},     {"furnace", furnace}, {"layers", layers},
        {"lognormal", lognormal}, {"masked", masked}, {"swarm", swarm},     {"walls", walls}};
    const auto found = media.find(problem);
    return found != media.end() ? found->second : nullptr;
}

bool medium_has_solids(const std::string &problem) {
    return problem == "furnace" || problem == "masked" || problem == "walls";
}

bool has_cell_widths(const std::string &problem) {
    return problem == "stretched" || problem == "cavity" || problem == "aquifer";
}

double cell_width(const std::string &problem, const Box &bounds, int axis, int cell) {
    if (problem == "cavity" || (problem == "stretched" && axis == 1)) {
        return 2 / std::tanh(2) / std::pow(std::cosh(4 * position(bounds, axis, cell) - 2), 2);
    }
    return problem == "aquifer" && axis == 2 ? 0.1 : 1;
}

} // namespace miniapp
