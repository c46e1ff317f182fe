// SPDX-License-Identifier: Apache-2.0 OR MIT
// The compact solver's interface. It solves pressure equations by conjugate gradients
// with a multigrid cycle, in single precision, and decides when the caller's own solver must take
// over. All calls are collective unless they say otherwise.
#pragma once

#include "ep/grid/matrix.hpp"
#include "ep/grid/vector.hpp"
#include "ep/runtime/owned.hpp"

namespace hypre_ep::compact {

// What the solver asks of whoever owns the data. Boxes and indices are the caller's.
class System : public Interface {
public:
    // Fills the ghosts of x or of the spare vector.
    virtual void fill_ghosts(const Vector &guess) = 0;
    // out = b - A guess on some rows of one plane. It is local, and any thread may call it.
    virtual void residual(const Vector &guess, Int box, const Region &rows,
                          const View<Real> &out) const = 0;
    // out = A guess, in the same way.
    virtual void product(const Vector &guess, Int box, const Region &rows,
                         const View<Real> &out) const = 0;
    // On a device: r = b - A guess. It is local.
    virtual void residual_on_device(const Vector &guess) = 0;

    // Vectors like x, which few solves need. After the Krylov loop, `r` holds the true residual.
    // The calls are local.
    virtual const Vector &r() = 0;
    virtual const Vector &spare() = 0;

    Vector b;
    Vector x;
};

class Log : public Interface {
public:
    // The norms of the residual after so many cycles, and of b. It is local.
    virtual void add(Int cycles, double norm, double norm_of_b) = 0;
};

// All ranks give the same.
struct Goal {
    enum Use {
        alone,  // the caller's multigrid solver was called
        inner,  // by another solver, so it must stay a linear operator
        krylov, // a Krylov solver was called, and has handed over its whole solve
    };

    Use use = alone;
    Int limit = 1; // at least 1
    Int least_iterations = 1;
    double tolerance = 0; // relative to b
    double absolute_tolerance = 0;
    bool two_norm = true;       // else the norm is that of <r, M r>
    bool zero_guess = false;    // whatever x holds
    bool tests_change = false;  // the last correction must be within the tolerance too
    bool measures_last = false; // single cycles log the residual after the last one too
    // Once rounding stalls the true residual, PCG judges by the updated one. The true one must then
    // be below this, or 100 times the tolerance. With 0 it alone counts.
    double acceptable = 0;
    Log *log = nullptr;
};

struct Outcome {
    enum End {
        converged,
        at_limit,
        zero_b, // x is untouched
        // In the rest, the caller's solver must start from x.
        stalled, // at the level of rounding
        failed,
        late,
        slow,
        // These two are for single cycles.
        imprecise,
        unwatched,
    };

    bool needs_own_solver() const { return end >= stalled; }
    // Why, in the words of the report.
    const char *obstacle() const;

    End end;
    Int iterations = 0;
    double relative_norm = 0;
    bool misses_tolerance = false; // of the residual, at the limit
};

class Solver : public Interface {
public:
    // For new values on the same grid. Returns why it declines them, or null.
    virtual const char *refresh(const Matrix &a) = 0;
    virtual Outcome solve(System &system, const Goal &goal) = 0;
    // Says in the report what it is, and which solver it stands in for.
    virtual void describe(const char *name) const = 0;
};

class Backend;
struct Finest;

struct Options {
    bool is_wanted = true;
    const char *obstacle = nullptr; // one that the caller knows of, on this rank
    // In place of the quickest back end for the data's memory.
    Owned<Backend> (*make_backend)(const Finest &finest) = nullptr;
};

// All ranks get a solver, or all get an obstacle. If no rank wants one, there is neither.
struct Choice {
    Owned<Solver> solver;
    const char *obstacle = nullptr;
};

// `earlier` is null, or a solver that is no longer needed. If all ranks give the same, and the
// boxes have not changed, its memory and plans serve again.
Choice set_up(const Matrix &a, const Options &options, Owned<Solver> earlier = nullptr);

} // namespace hypre_ep::compact
