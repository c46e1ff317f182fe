// SPDX-License-Identifier: Apache-2.0 OR MIT
// The compact solver in the place of one of hypre's multigrid solvers: what hypre's settings ask of
// it, and when it makes way. All calls are collective unless they say otherwise.
#pragma once

#include "ep/compact/solver.hpp"

namespace hypre_ep::compact {

// Both have the names of hypre's own fields.
struct MultigridSettings {
    const char *name;
    double tol;
    Int max_iter;
    bool rel_change;
    bool zero_guess;
    Int logging;
    Int print_level;
};

struct KrylovSettings {
    enum Method { pcg, gmres, flex_gmres, lgmres, bicgstab };

    Method method;
    double tol;
    double a_tol;
    double cf_tol;
    Int max_iter;
    Int print_level;
    Int min_iter = 0;
    double atolf = 0;
    double rtol = 0;
    bool two_norm = true;
    bool rel_change = false;
    bool stop_crit = false;
    bool recompute_residual = false;
    bool modify_pc = false;
};

// One Setup or Solve, of the multigrid solver or of a Krylov solver that it preconditions.
class Call : public Interface {
public:
    // Local. Whether the values differ from those at the last call.
    virtual bool matrix_has_changed() = 0;
    virtual Matrix matrix() = 0;
    // What the owner knows against the matrix, in a set-up on this rank, and otherwise on any.
    virtual const char *obstacle(bool sets_up) = 0;
    // It is asked for once, if the compact solver runs.
    virtual System &system() = 0;
    // Local. For the log of the solver that was called.
    virtual void note_norm(Int /*iterations*/, double /*norm*/, double /*relative*/) {}
    virtual void set_up_own_solver() = 0;

    Comm comm{};
    MultigridSettings own{};
    bool is_nested = false; // in another solver's call
    bool has_idle_ranks = false;
};

struct Result {
    // What is left for the caller to do.
    enum Rest { nothing, clear_x, own_solve, own_solve_from_x };

    bool is_final() const { return rest < own_solve; }

    Rest rest;
    Int iterations = 0;
    double relative_norm = 0;
    bool is_measured = false; // else there is no norm
    bool converged = false;
    bool misses_tolerance = false;
};

class StandIn {
public:
    StandIn() = default;
    StandIn(const StandIn &) = delete;
    StandIn &operator=(const StandIn &) = delete;
    // Local. The next Setup may use the solver's memory.
    ~StandIn();

    // Returns false, and says why in the report, if the matrix is declined.
    bool set_up(Call &call);
    Result solve(Call &call);
    Result solve(Call &call, const KrylovSettings &krylov);

    bool is_at_work() const { return solver_ != nullptr; }
    bool has_set_up_own_solver() const { return has_set_up_own_solver_; }
    // How often a Solve has found new values, on any rank.
    long long changes() const { return changes_; }

private:
    // Returns false if the caller's solver must do the solve.
    bool refresh(Call &call);
    // Leaves the solves to the caller's solver until the matrix has changed.
    void withdraw(Call &call, const char *obstacle);

    Owned<Solver> solver_;
    bool any_rank_logs_ = false;
    bool has_set_up_own_solver_ = false;
    long long changes_ = 0;
    // It waits for twice as many changes each time, so that new attempts cost little in all.
    long long next_wait_ = 1;
    long long next_attempt_ = 0;
};

} // namespace hypre_ep::compact
