// SPDX-License-Identifier: Apache-2.0 OR MIT
// A V-cycle with PFMG's hierarchy and iterates, on the host or on a device.
// All calls that take a matrix or a vector are collective.
#pragma once

#include "_hypre_utilities.h"
#include "ep/device/sum.hpp"
#include "ep/grid/matrix.hpp"
#include "ep/grid/vector.hpp"
#include "ep/runtime/owned.hpp"

#include <cmath>

namespace hypre_ep {

// What a caller asks of a cycle that is the solver.
struct Iteration {
    Int max_cycles;
    HYPRE_Real tolerance; // of the relative residual; none if it is not above 0
    bool zero_guess;
    bool tests_change;    // the last correction must be within the tolerance too
    HYPRE_Real b_squared; // a PfmgCycle reads it only if there is a tolerance
    HYPRE_Real *norms;    // for each cycle; both are null if nothing is logged
    HYPRE_Real *relative_norms;
    HYPRE_Real *last_relative_norm;

    // Records the residual after so many cycles.
    void log(Int done, HYPRE_Real r_squared) const {
        *last_relative_norm = std::sqrt(r_squared / b_squared);
        if (norms != nullptr && done < max_cycles) {
            norms[done] = std::sqrt(r_squared);
            relative_norms[done] = *last_relative_norm;
        }
    }

    // With one cycle a tolerance stops nothing, but it is how a caller asks for the residual's
    // norm.
    bool is_preconditioner() const { return max_cycles == 1 && zero_guess && !(tolerance > 0); }
};

// PCG's steps around a cycle on a device. None waits for a sum, so a program may record them. Sums
// are added to places on the device.
class QueuedSteps {
public:
    // x += alpha p and r -= alpha s, unless alpha is 0.
    virtual void queue_step(device::Scalar<Real> alpha, const Vector &p, const Vector &s,
                            const Vector &x, const Vector &r,
                            device::Scalar<Real> earlier_r_squared, Real *r_dot_r) = 0;
    // z = M r, for the r of the last step. The cycle may keep z in memory of its own.
    virtual void queue_cycle(const Vector &r, const Vector &z, Real *r_dot_z) = 0;
    // p = z + beta p
    virtual void queue_direction(const Vector &r, const Vector &z, device::Scalar<Real> beta,
                                 const Vector &p) = 0;

protected:
    ~QueuedSteps() = default;
};

class PfmgCycle : public Interface {
public:
    // Call it before each solve. `is_rewritten` says that this rank's values are not those of the
    // last call or the set-up, and `will_apply` that the solve calls `apply`. Returns why it must
    // be stock's, or null.
    virtual const char *refresh(const Matrix &a, bool is_rewritten, bool will_apply) = 0;

    // x = M b, whatever x held. Returns this rank's share of <b, x>. `b_squared` need only be near.
    virtual Real apply(const Vector &b, const Vector &x, Real b_squared) = 0;

    // Says in the report what it is, and which solver it stands in for.
    virtual void describe(const char *solver) const = 0;

    // Whether `apply` reads `b_squared`.
    virtual bool needs_rhs_norm() const { return false; }

    // Null on the host.
    virtual QueuedSteps *queued_steps() { return nullptr; }

    // Cycles until the tolerance or the limit is reached. That is at least 1. Returns the number of
    // cycles.
    virtual Int iterate(const Vector &b, const Vector &x, const Iteration &iteration) = 0;
};

// The result of a set-up. All ranks get a cycle, or all get an obstacle.
struct Candidate {
    Owned<PfmgCycle> cycle;
    const char *obstacle = nullptr;
};

} // namespace hypre_ep
