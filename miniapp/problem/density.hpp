// SPDX-License-Identifier: Apache-2.0 OR MIT
// What fills each cell: a fluid of some density, a solid, or nothing.
#pragma once

#include "miniapp/geometry/box_tree.hpp"
#include "miniapp/input/input.hpp"
#include "miniapp/problem/media.hpp"

namespace miniapp {

class DensityField {
public:
    // A fluid's density is above both.
    static constexpr double outside = 0;
    static constexpr double solid = -1;

    explicit DensityField(const Input &input);

    // For each cell of `region`, after wrapping periodic axes.
    std::vector<double> values(const Box &region, int step) const;

private:
    bool is_solid(const Index &cell) const;

    const Grid &grid_;
    const Physics &physics_;
    BoxTree blocks_;
    Box bounds_;
    bool is_plume_;
    Medium medium_;
};

} // namespace miniapp
