// SPDX-License-Identifier: Apache-2.0 OR MIT
// A buffered cycle as a solver. All calls are collective.
#pragma once

#include "ep/halo/vector_exchange.hpp"
#include "ep/multigrid/cycle.hpp"
#include "ep/multigrid/rate_monitor.hpp"

namespace hypre_ep {

class CycleSolver {
public:
    static constexpr size_t vectors_needed = 3;

    struct Outcome {
        HYPRE_Int cycles;
        RateMonitor::Verdict verdict; // unless it is good, the solve is unfinished
    };

    CycleSolver(BufferedCycle &cycle, const Matrix &a, VectorExchange &ghosts, const Vector *work)
        : cycle_(cycle), a_(a), ghosts_(ghosts), r_(work[0]), p_(work[1]), s_(work[2]) {}

    // PCG, until the true residual meets the tolerance. With a zero guess, x must hold zeros.
    Outcome accelerate(const Vector &b, const Vector &x, const Iteration &wanted);
    // x += M (b - A x), again and again. Returns the number of cycles. All ranks must agree on
    // whether the residual after the last is wanted.
    HYPRE_Int repeat(const Vector &b, const Vector &x, const Iteration &wanted, bool measures_last);
    // Whether a few such cycles converge quickly on b. It changes none of the caller's vectors.
    bool passes_trial(const Vector &b, Real b_squared);

private:
    // r = b - A x. Returns <r, r>.
    Real residual(const Vector &b, const Vector &x);
    Real dot(const Vector &x, const Vector &y) const;

    BufferedCycle &cycle_;
    const Matrix &a_;
    VectorExchange &ghosts_;
    Vector r_;
    Vector p_;
    Vector s_;
};

} // namespace hypre_ep
