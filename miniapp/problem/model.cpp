// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/problem/model.hpp"

#include "miniapp/problem/axis_tables.hpp"
#include "miniapp/problem/source.hpp"

namespace miniapp {

ModelEquation::ModelEquation(const Input &input)
    : input_(input), bounds_(input.grid.bounds()), density_(input), weights_(weights_of(input)) {}

template <class Visit>
void ModelEquation::for_each_row(const Box &patch, int step, const Visit &visit) const {
    const Box region = patch.grown();
    const std::vector<double> density = density_.values(region, step);
    const std::array<ptrdiff_t, 3> pitch{region.pitch(0), region.pitch(1), region.pitch(2)};
    const bool has_widths = has_cell_widths(input_.problem);
    const bool is_scaled = input_.problem == "scaled";
    const AxisTables width(region, [&](int axis, int cell) {
        return cell_width(input_.problem, bounds_, axis, cell);
    });
    patch.for_each([&](const Index &cell) {
        const double *here = &density[region.offset(cell)];
        Row row;
        const auto couple = [&](int axis, int side, double there, double &coefficient) {
            // The face's area over the distance between the centres.
            double shape = 1;
            if (has_widths) {
                const double own = width.along(axis, cell[axis]);
                shape = 2 * width.product(cell) / own /
                        (own + width.along(axis, cell[axis] - 1 + 2 * side));
            }
            if (there > 0) {
                coefficient = -2 * shape * weights_.face[axis] / (*here + there);
                row.centre -= coefficient;
            } else if (there == DensityField::outside && weights_.boundary[axis][side] > 0) {
                row.centre += shape * weights_.boundary[axis][side] / *here;
                row.is_dominant = true;
            }
        };
        if (*here != DensityField::solid) {
            row.centre = weights_.mass;
            row.is_dominant = weights_.mass > 0;
            for (int axis = 0; axis < 3; ++axis) {
                couple(axis, 0, here[-pitch[axis]], row.below[axis]);
                couple(axis, 1, here[pitch[axis]], row.above[axis]);
            }
        }
        // A fluid cell with walls all round has no equation either.
        if (row.centre == 0) {
            row.centre = 1;
            row.is_dominant = row.is_identity = true;
        }
        for (int axis = 0; is_scaled && axis < 3; ++axis) {
            row.below[axis] /= row.centre;
            row.above[axis] /= row.centre;
        }
        row.centre = is_scaled ? 1 : row.centre;
        visit(cell, row);
    });
}

std::vector<double> ModelEquation::coefficients(const Box &patch, int step) const {
    std::vector<double> values;
    values.reserve((input_.symmetric ? 4 : 7) * patch.cells());
    for_each_row(patch, step, [&](const Index & /*cell*/, const Row &row) {
        values.push_back(row.centre);
        for (int axis = 0; axis < 3; ++axis) {
            if (!input_.symmetric) {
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
    if (input_.problem == "paper" && !weights_.is_closed()) {
        return std::vector<double>(patch.cells(), 1); // NOLINT(modernize-return-braced-init-list)
    }
    std::vector<double> values = waves_and_noise(bounds_, patch, step);
    if (input_.physics.component != Component::none || medium_has_solids(input_.problem)) {
        for_each_row(patch, step, [&](const Index &cell, const Row &row) {
            if (row.is_identity) {
                values[patch.offset(cell)] = 0;
            }
        });
    }
    return values;
}

std::vector<ModelEquation::Pattern> ModelEquation::patterns(const Box &patch) const {
    std::vector<Pattern> all;
    all.reserve(patch.cells());
    for_each_row(patch, 1, [&](const Index & /*cell*/, const Row &row) {
        Pattern &pattern = all.emplace_back();
        for (int axis = 0; axis < 3; ++axis) {
            pattern.coupled[axis] = {row.below[axis] != 0, row.above[axis] != 0};
        }
        pattern.is_dominant = row.is_dominant;
    });
    return all;
}

long long ModelEquation::solid_cells(const Box &patch) const {
    if (input_.physics.solids.empty() && !medium_has_solids(input_.problem)) {
        return 0;
    }
    const std::vector<double> density = density_.values(patch, 1);
    return std::count(density.begin(), density.end(), DensityField::solid);
}

} // namespace miniapp
