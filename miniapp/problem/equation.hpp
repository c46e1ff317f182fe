// SPDX-License-Identifier: Apache-2.0 OR MIT
// A linear system on the input's grid and stencil. Values run over a patch's cells with x fastest.
#pragma once

#include "miniapp/geometry/patch.hpp"
#include "miniapp/input/input.hpp"

namespace miniapp {

class Equation {
public:
    using ProductVisitor = std::function<void(double x, double diagonal, double product)>;

    virtual ~Equation() = default;

    // For each cell, the stencil's entries.
    virtual std::vector<double> coefficients(const Box &patch, int step) const = 0;
    virtual std::vector<double> source(const Box &patch, int step) const = 0;
    // Empty if the equation brings none.
    virtual std::vector<double> guess(const Box & /*patch*/) const { return {}; }

    // The matrix times the patch's solution, which must hold its neighbours' values.
    virtual void multiply(const Patch &patch, int step, const ProductVisitor &visit) const = 0;
};

} // namespace miniapp
