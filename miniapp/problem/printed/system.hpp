// SPDX-License-Identifier: Apache-2.0 OR MIT
// A matrix and right-hand side from files. Each process reads only those that hold its cells.
#pragma once

#include "miniapp/layout/halo_exchange.hpp"
#include "miniapp/layout/world.hpp"
#include "miniapp/problem/equation.hpp"

#include <map>

namespace miniapp {

class PrintedSystem : public Equation {
public:
    // Collective; throws ReportedInputError.
    PrintedSystem(const World &world, const Input &input, const std::vector<Patch> &patches,
                  const HaloExchange &halo);

    std::vector<double> coefficients(const Box &patch, int step) const override;
    std::vector<double> source(const Box &patch, int step) const override;
    std::vector<double> guess(const Box &patch) const override;
    void multiply(const Patch &patch, int step, const ProductVisitor &visit) const override;

    // For each patch, one array with ghosts after another.
    using Fields = std::vector<std::vector<double>>;

private:
    void clear_outward_entries(const std::vector<Patch> &patches, const HaloExchange &halo);
    // Each cell's values are followed by `zeros` more.
    std::vector<double> cell_by_cell(const Fields &fields, const Box &patch, size_t zeros) const;

    const Input &input_;
    std::map<Index, size_t> patch_at_;
    Fields matrix_;
    Fields rhs_;
    Fields guess_;
};

} // namespace miniapp
