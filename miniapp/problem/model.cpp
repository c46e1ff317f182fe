// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/problem/model.hpp"

#include <cmath>
#include <cstdint>

namespace miniapp {
namespace {

constexpr double two_pi = 6.283185307179586;
constexpr double helium_density = 0.14; // beside air's 1
constexpr double bubble_density = 1e-3;
constexpr double bubble_radius = 0.25;

// The axes differ, so that PFMG never has to break a tie between them.
constexpr std::array<double, 3> plume_sharpness{0.6, 1.7, 2.3};
constexpr std::array<double, 3> plume_start{0.35, 0.48, 0.54};
constexpr std::array<double, 3> plume_sway{0.10, 0.05, 0.03};
constexpr std::array<double, 3> bubble_centre{0.43, 0.51, 0.56};

// In [-0.5, 0.5).
double noise(const Index &cell, int step) {
    uint64_t bits = step;
    for (const int coordinate : cell) {
        bits = (bits + static_cast<uint64_t>(coordinate) + 1) * 0x9E3779B97F4A7C15ULL;
        bits ^= bits >> 29;
    }
    return static_cast<double>((bits * 0xBF58476D1CE4E5B9ULL) >> 11) * 0x1p-53 - 0.5;
}

// `value(axis, cell)` for each cell along each axis of a box.
class AxisTables {
public:
    template <class Value>
    AxisTables(const Box &box, const Value &value) : lower_(box.lower) {
        for (int axis = 0; axis < 3; ++axis) {
            for (int cell = box.lower[axis]; cell <= box.upper[axis]; ++cell) {
                tables_[axis].push_back(value(axis, cell));
            }
        }
    }

    double sum(const Index &cell) const { return at(0, cell) + at(1, cell) + at(2, cell); }
    double product(const Index &cell) const { return at(0, cell) * at(1, cell) * at(2, cell); }

private:
    double at(int axis, const Index &cell) const {
        return tables_[axis][cell[axis] - lower_[axis]];
    }

    Index lower_;
    std::array<std::vector<double>, 3> tables_;
};

int wrapped(int cell, int lower, int size) {
    return lower + (cell - lower + size) % size;
}

} // namespace

ModelEquation::ModelEquation(const Input &input)
    : grid_(input.grid), blocks_(grid_.boxes()), bounds_(grid_.bounds()),
      kind_(input.problem == "plume"    ? Kind::plume
            : input.problem == "bubble" ? Kind::bubble
                                        : Kind::laplace),
      symmetric_(input.symmetric), source_is_one_(input.problem == "paper") {
    const double finest = *std::min_element(grid_.spacing.begin(), grid_.spacing.end());
    bool has_outlet = false;
    for (int axis = 0; axis < 3; ++axis) {
        weight_[axis] = std::pow(finest / grid_.spacing[axis], 2);
        if (kind_ == Kind::laplace) {
            open_below_[axis] = open_above_[axis] = !grid_.periodic[axis];
        } else if (!has_outlet && !grid_.periodic[axis] && bounds_.size(axis) > 1) {
            open_above_[axis] = has_outlet = true;
        }
        // A cell that is its own neighbour exchanges nothing with itself.
        if (grid_.periodic[axis] && bounds_.size(axis) == 1) {
            weight_[axis] = 0;
        }
    }
}

bool ModelEquation::singular() const {
    return !open_above_[0] && !open_above_[1] && !open_above_[2];
}

double ModelEquation::position(int axis, int cell) const {
    return (wrapped(cell, bounds_.lower[axis], bounds_.size(axis)) - bounds_.lower[axis] + 0.5) /
           bounds_.size(axis);
}

std::vector<double> ModelEquation::densities(const Box &region, int step) const {
    const AxisTables plume(region, [&](int axis, int cell) {
        const double centre =
            plume_start[axis] + plume_sway[axis] * std::sin(0.1 * (axis + 1) * (step - 1));
        return std::exp(plume_sharpness[axis] *
                        (std::cos(two_pi * (position(axis, cell) - centre)) - 1));
    });
    const AxisTables distance(region, [&](int axis, int cell) {
        return bounds_.size(axis) == 1 ? 0
                                       : std::pow(position(axis, cell) - bubble_centre[axis], 2);
    });

    std::vector<double> values;
    values.reserve(region.cells());
    region.for_each([&](const Index &cell) {
        Index image = cell;
        for (int axis = 0; axis < 3; ++axis) {
            if (grid_.periodic[axis]) {
                image[axis] = wrapped(cell[axis], bounds_.lower[axis], bounds_.size(axis));
            }
        }
        double inside = 0;
        blocks_.for_each_intersecting({image, image}, [&](size_t, const Box &) { inside = 1; });
        double density = 1;
        if (kind_ == Kind::plume) {
            density = 1 - (1 - helium_density) * plume.product(cell);
        } else if (kind_ == Kind::bubble && distance.sum(cell) < bubble_radius * bubble_radius) {
            density = bubble_density;
        }
        values.push_back(inside * density);
    });
    return values;
}

template <class Visit>
void ModelEquation::for_each_row(const Box &patch, int step, const Visit &visit) const {
    const Box region = patch.grown();
    const std::vector<double> density = densities(region, step);
    const std::array<ptrdiff_t, 3> pitch{region.pitch(0), region.pitch(1), region.pitch(2)};
    patch.for_each([&](const Index &cell) {
        const double *here = &density[region.offset(cell)];
        Row row;
        const auto couple = [&](int axis, double there, bool open, double &coefficient) {
            if (there > 0) {
                coefficient = -2 * weight_[axis] / (*here + there);
                row.centre -= coefficient;
            } else if (open) {
                row.centre += weight_[axis] / *here;
            }
        };
        for (int axis = 0; axis < 3; ++axis) {
            couple(axis, here[-pitch[axis]], open_below_[axis], row.below[axis]);
            couple(axis, here[pitch[axis]], open_above_[axis], row.above[axis]);
        }
        visit(cell, row);
    });
}

std::vector<double> ModelEquation::coefficients(const Box &patch, int step) const {
    std::vector<double> values;
    values.reserve((symmetric_ ? 4 : 7) * patch.cells());
    for_each_row(patch, step, [&](const Index & /*cell*/, const Row &row) {
        values.push_back(row.centre);
        for (int axis = 0; axis < 3; ++axis) {
            if (!symmetric_) {
                values.push_back(row.above[axis]);
            }
            values.push_back(row.below[axis]);
        }
    });
    return values;
}

void ModelEquation::multiply(const Patch &patch, int step, const ProductVisitor &visit) const {
    const Box stored = patch.box.grown();
    const std::array<ptrdiff_t, 3> pitch{stored.pitch(0), stored.pitch(1), stored.pitch(2)};
    for_each_row(patch.box, step, [&](const Index &cell, const Row &row) {
        const double *x = &patch.solution[stored.offset(cell)];
        double product = row.centre * *x;
        for (int axis = 0; axis < 3; ++axis) {
            product += row.below[axis] * x[-pitch[axis]] + row.above[axis] * x[pitch[axis]];
        }
        visit(*x, row.centre, product);
    });
}

std::vector<double> ModelEquation::source(const Box &patch, int step) const {
    if (source_is_one_ && !singular()) {
        return std::vector<double>(patch.cells(), 1); // NOLINT(modernize-return-braced-init-list)
    }
    const AxisTables wave(patch, [&](int axis, int cell) {
        return std::cos(two_pi * (axis + 1) * position(axis, cell) + (1.3 + 0.4 * axis) * step);
    });
    std::vector<double> values;
    values.reserve(patch.cells());
    patch.for_each(
        [&](const Index &cell) { values.push_back(wave.product(cell) + noise(cell, step)); });
    return values;
}

} // namespace miniapp
