// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/problem/verify.hpp"

#include <cmath>
#include <limits>
#include <mpi.h>

namespace miniapp {
namespace {

// Solvers stop on a residual that they update, which drifts a little from the true one.
constexpr double tolerance_slack = 1.5;

// No x in double precision does better than about epsilon * |A||x|. The cap keeps a solution that
// has blown up from excusing itself.
constexpr double rounding_slack = 10 * std::numeric_limits<double>::epsilon();
constexpr double max_rounding = 1e-6;

enum Sum { residual_squared, rhs_squared, terms_squared, solution_squared, sum_count };

// A captured solver may stop by another test than the relative two-norm.
double expected_residual(const Parameters &parameters, double reported) {
    if (parameters.computes_no_residual()) {
        return std::numeric_limits<float>::max();
    }
    const double expected = parameters.has_fixed_count() || parameters.has_absolute_tolerance()
                                ? std::max(parameters.tolerance, reported)
                                : parameters.tolerance;
    return parameters.uses_preconditioned_norm()
               ? std::max(expected, std::min(norm_slack * expected, std::sqrt(expected)))
               : expected;
}

} // namespace

Verification verify(const Input &input, const Equation &equation,
                    const SingularParts &singular_parts, int matrix_step,
                    const std::vector<Patch> &patches, double reported_residual) {
    std::array<double, sum_count> sums{};
    for (const Patch &patch : patches) {
        auto rhs = patch.rhs.begin();
        equation.multiply(patch, matrix_step, [&](double x, double diagonal, double product) {
            const double residual = *rhs - product;
            const double terms = 2 * diagonal * x;
            sums[residual_squared] += residual * residual;
            sums[rhs_squared] += *rhs * *rhs;
            sums[terms_squared] += terms * terms;
            sums[solution_squared] += x * x;
            ++rhs;
        });
    }
    MPI_Allreduce(MPI_IN_PLACE, sums.data(), sum_count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);

    const auto cells = static_cast<double>(input.grid.cells());
    const double squares = sums[solution_squared] - singular_parts.squares_of_means(patches);
    const double scale = sums[rhs_squared] > 0 ? sums[rhs_squared] : 1;
    const double rounding = rounding_slack * std::sqrt(sums[terms_squared] / scale);
    Verification verification;
    verification.true_residual = std::sqrt(sums[residual_squared] / scale);
    verification.limit = tolerance_slack * expected_residual(input.parameters, reported_residual) +
                         std::min(max_rounding, rounding);
    verification.solution_norm = std::sqrt(std::max(0.0, squares / cells));
    return verification;
}

} // namespace miniapp
