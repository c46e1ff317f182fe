// SPDX-License-Identifier: Apache-2.0 OR MIT
// Any Struct solver: its settings, and the way of its Setup and Solve through the shim.
#pragma once

#include "ep/compact/stand_in.hpp"
#include "shim/objects.hpp"

#include <optional>

namespace hypre_ep::shim {

using Function = HYPRE_PtrToStructSolverFcn;

// One Setup or Solve, as the program has called it.
struct Arguments {
    HYPRE_Int run() const { return real(solver, a, b, x); }

    Function real;
    HYPRE_StructSolver solver;
    HYPRE_StructMatrix a;
    HYPRE_StructVector b;
    HYPRE_StructVector x;
};

class Multigrid;

// This base leaves all work to hypre.
class Solver : public Record {
public:
    static HYPRE_Int enter(const Arguments &call, bool is_solve);

    // By the name of hypre's setter, without the "Set". What was never set is 0.
    using Setter = HYPRE_Int (*)(HYPRE_StructSolver, HYPRE_Int);
    void set(const char *setting, double value, Setter real = nullptr);
    double get(const char *setting) const;
    Int count(const char *setting) const { return static_cast<Int>(get(setting)); }

    virtual Multigrid *as_multigrid() { return nullptr; }
    // May replace hypre's vector by one with the last Solve's residual, which later ones update.
    virtual void show_residual(HYPRE_StructVector * /*r*/) {}

    const char *name = ""; // in the mini-app's words
    Comm comm{};
    Function public_solve = nullptr;
    HYPRE_Int (*get_iterations)(HYPRE_StructSolver, HYPRE_Int *) = nullptr;
    const char *default_preconditioner = "";
    Function precondition = nullptr;
    Function set_up_preconditioner = nullptr;
    void *preconditioner = nullptr;
    // Of the last Solve, unless hypre knows it.
    std::optional<compact::Result> result;

    // While it is set, none of the program's code runs between this solver's Solves.
    bool is_in_loop = false;
    bool skips_set_up = false; // since its Krylov solver's Setup has come late

protected:
    virtual HYPRE_Int set_up(const Arguments &call) { return call.run(); }
    virtual HYPRE_Int solve(const Arguments &call);

    static bool is_nested();
    // Runs hypre's Setup during a Solve. It sizes arrays by some counts, so those that have been
    // lowered since the caller's Setup are raised for that time.
    void set_up_late(const Arguments &call);
    // Null unless the preconditioner is one of hypre's solvers.
    Solver *inner() const;

    bool has_read_matrix_ = false; // in this loop

private:
    HYPRE_Int run(const Arguments &call, bool is_solve);
    void describe(capture::Description &description) const;

    struct Lowered {
        const char *setting;
        Setter real;
        Int most;
    };

    Array<capture::Setting> settings_;
    Array<Lowered> lowered_;
    bool is_running_ = false;
};

} // namespace hypre_ep::shim
