// SPDX-License-Identifier: Apache-2.0 OR MIT
// One level's vectors and coefficients, in the fused cycle's precision.
#pragma once

#include "ep/fused/kernels/grid_transfer.hpp"
#include "ep/fused/pfmg/levels/geometry.hpp"
#include "ep/grid/field.hpp"

namespace hypre_ep {

// A source, three sweeps or half sweeps, and a residual.
constexpr int max_stages = 5;

template <class T>
struct Level {
    LevelGeometry *geometry = nullptr;
    Array<Coefficients<T>> matrix;
    Array<Coefficients<T>> interpolation;
    // Unless they are empty, these take the place of the two above. The first is scaled.
    Array<Coefficients<float>> narrow_matrix;
    Array<Coefficients<float>> narrow_interpolation;
    T narrow_factor = 1;

    Field<T> b;
    Field<T> x;
    Field<T> between_passes[2];

    // The next level's b and x lie here, by this level's boxes: a box that coarsening removes
    // still has to interpolate from its neighbours.
    Field<T> coarse_b;
    Field<T> coarse_x;

    Array<T> ghost_values[max_stages];
    Array<T> moved_values;

    // Calls `use(the box's GridTransfer)`.
    template <class Use>
    void with_transfer(Int box, const Use &use) const {
        if (narrow_interpolation.empty()) {
            const Coefficients<T> &weights = interpolation[box];
            use(GridTransfer<T>{geometry->axis, weights.of(0), weights.of(1)});
        } else {
            const Coefficients<float> &weights = narrow_interpolation[box];
            use(GridTransfer<T, float>{geometry->axis, weights.of(0), weights.of(1)});
        }
    }
};

} // namespace hypre_ep
