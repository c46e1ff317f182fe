// SPDX-License-Identifier: Apache-2.0 OR MIT
// The model pressure equation, mass * p - div(grad(p) / density) = b, on cell centres. Every value
// depends on the cell and the step alone, never on how the grid is shared out.
#pragma once

#include "miniapp/problem/density.hpp"
#include "miniapp/problem/equation.hpp"
#include "miniapp/problem/weights.hpp"

namespace miniapp {

class ModelEquation : public Equation {
public:
    explicit ModelEquation(const Input &input);

    std::vector<double> coefficients(const Box &patch, int step) const override;
    std::vector<double> source(const Box &patch, int step) const override;
    void multiply(const Patch &patch, int step, const ProductVisitor &visit) const override;

    // Which of a row's entries are not zero. That is the same at every step.
    struct Pattern {
        PerSide<bool> coupled;
        bool
            is_dominant; // the diagonal exceeds the others' sum, so the cell's part is not singular
    };

    std::vector<Pattern> patterns(const Box &patch) const;
    long long solid_cells(const Box &patch) const;

private:
    // One cell's coefficients. A neighbour that is solid or outside the grid has 0.
    struct Row {
        double centre = 0;
        std::array<double, 3> below{};
        std::array<double, 3> above{};
        bool is_dominant = false;
        bool is_identity = false;
    };

    template <class Visit>
    void for_each_row(const Box &patch, int step, const Visit &visit) const;

    const Input &input_;
    Box bounds_;
    DensityField density_;
    Weights weights_;
};

} // namespace miniapp
