// SPDX-License-Identifier: Apache-2.0 OR MIT
// The parts of the grid that are coupled to no other, and whose rows all sum to zero: a closed
// domain, a cavity in a solid, or one of a stack of planes. Each adds a constant to the null space.
#pragma once

#include "miniapp/layout/halo_exchange.hpp"
#include "miniapp/problem/model.hpp"

namespace miniapp {

// All calls are collective over MPI_COMM_WORLD. `patches` are the process's.
class SingularParts {
public:
    SingularParts() = default;
    SingularParts(const ModelEquation &equation, const std::vector<Patch> &patches,
                  const HaloExchange &halo);

    size_t count() const { return cells_.size(); }

    // Makes the right-hand side sum to zero on each part, so that there is a solution.
    void remove_means(std::vector<Patch> &patches) const;

    // What the parts' means add to the solution's sum of squares.
    double squares_of_means(const std::vector<Patch> &patches) const;

private:
    // For each part, the sum of `value(patch, cell)`.
    template <class Value>
    std::vector<double> sums(const std::vector<Patch> &patches, const Value &value) const;

    std::vector<std::vector<int>> part_of_; // for each cell of each patch; -1 is none
    std::vector<double> cells_;             // for each part
};

} // namespace miniapp
