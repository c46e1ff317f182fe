// SPDX-License-Identifier: Apache-2.0 OR MIT
// The model pressure equation, -div(grad(p) / density) = b, on cell centres. Every value depends on
// the cell and the step alone, never on how the grid is shared out.
#pragma once

#include "miniapp/geometry/box_tree.hpp"
#include "miniapp/problem/equation.hpp"

namespace miniapp {

class ModelEquation : public Equation {
public:
    explicit ModelEquation(const Input &input);

    bool singular() const override;
    std::vector<double> coefficients(const Box &patch, int step) const override;

    // Waves and noise, except for the paper's ones. No solve starts near its answer.
    std::vector<double> source(const Box &patch, int step) const override;
    void multiply(const Patch &patch, int step, const ProductVisitor &visit) const override;

private:
    enum class Kind { laplace, plume, bubble };

    // One cell's coefficients. A neighbour outside the grid has 0.
    struct Row {
        double centre = 0;
        std::array<double, 3> below{};
        std::array<double, 3> above{};
    };

    template <class Visit>
    void for_each_row(const Box &patch, int step, const Visit &visit) const;

    // For each cell of `region`, after wrapping periodic axes; 0 outside the grid.
    std::vector<double> densities(const Box &region, int step) const;

    // From 0 to 1 across the grid.
    double position(int axis, int cell) const;

    Grid grid_;
    BoxTree blocks_;
    Box bounds_;
    Kind kind_;
    bool symmetric_;
    bool source_is_one_;
    std::array<double, 3> weight_{};
    // Where the pressure is held at 0. The other faces let nothing through.
    std::array<bool, 3> open_below_{};
    std::array<bool, 3> open_above_{};
};

} // namespace miniapp
