// SPDX-License-Identifier: Apache-2.0 OR MIT
// Reads each Krylov solver's settings, and leaves the results, log and output that it would have.
#include "ep/adapter/compact/krylov.h"

#include "ep/adapter/compact/stand_in.hpp"
#include "ep/adapter/grid/grid_state.hpp"

#include <climits>

using namespace hypre_ep;
using compact::Goal;
using compact::Outcome;

namespace {

// Each returns nothing if a setting has a meaning only in hypre's own loop.
std::optional<Goal> goal_of(const hypre_PCGData &pcg) {
    const bool is_absolute = pcg.stop_crit != 0 && pcg.rel_change == 0;
    Goal goal;
    goal.tolerance = is_absolute ? 0 : pcg.tol;
    goal.absolute_tolerance = is_absolute ? pcg.tol : pcg.a_tol;
    goal.two_norm = pcg.two_norm != 0;
    goal.tests_change = pcg.rel_change != 0;
    goal.acceptable =
        pcg.recompute_residual != 0 && goal.two_norm ? 0 : hypre_KrylovResidualLimit(0);
    return pcg.atolf > 0 || pcg.rtol != 0 ? std::nullopt : std::optional(goal);
}

template <class Data>
std::optional<Goal> goal_of(const Data &gmres) {
    Goal goal;
    goal.least_iterations = gmres.min_iter;
    goal.tolerance = gmres.tol;
    goal.absolute_tolerance = gmres.a_tol;
    // Its two variants ignore that setting.
    goal.tests_change = std::is_same_v<Data, hypre_GMRESData> && gmres.rel_change != 0;
    if constexpr (std::is_same_v<Data, hypre_FlexGMRESData>) {
        if (gmres.functions->modify_pc != hypre_FlexGMRESModifyPCDefault) {
            return std::nullopt;
        }
    }
    return goal;
}

std::optional<Goal> goal_of(const hypre_BiCGSTABData &bicgstab) {
    const bool is_absolute = bicgstab.stop_crit != 0;
    Goal goal;
    goal.least_iterations = bicgstab.min_iter;
    goal.tolerance = is_absolute ? 0 : bicgstab.tol;
    goal.absolute_tolerance = is_absolute && bicgstab.a_tol == 0 ? bicgstab.tol : bicgstab.a_tol;
    return goal;
}

// A line of the solver's table, in its format.
void print_line(const hypre_PCGData &pcg, HYPRE_Int i, HYPRE_Real norm_of_b) {
    const bool is_absolute = pcg.two_norm != 0 && pcg.stop_crit != 0 && pcg.rel_change == 0;
    if (i > 0) {
        hypre_printf(is_absolute ? "% 5d    %e    %f\n" : "% 5d    %e    %f    %e\n", i,
                     pcg.norms[i], pcg.norms[i] / pcg.norms[i - 1], pcg.rel_norms[i]);
        return;
    }
    hypre_printf("%s: %e\n\n\n", pcg.two_norm != 0 ? "<b,b>" : "<C*b,b>", norm_of_b * norm_of_b);
    hypre_printf(is_absolute
                     ? "Iters       ||r||_2     conv.rate\n-----    ------------   ---------\n"
                 : pcg.two_norm != 0 ? "Iters       ||r||_2     conv.rate  ||r||_2/||b||_2\n"
                                       "-----    ------------   ---------  ------------ \n"
                                     : "Iters       ||r||_C     conv.rate  ||r||_C/||b||_C\n"
                                       "-----    ------------    ---------  ------------ \n");
}

template <class Data>
void print_line(const Data &data, HYPRE_Int i, HYPRE_Real norm_of_b) {
    if (i > 0) {
        hypre_printf("% 5d    %e    %f   %e\n", i, data.norms[i], data.norms[i] / data.norms[i - 1],
                     data.norms[i] / norm_of_b);
        return;
    }
    hypre_printf("L2 norm of b: %e\nInitial L2 norm of residual: %e\n", norm_of_b, data.norms[0]);
    hypre_printf("=============================================\n\n"
                 "Iters     resid.norm     conv.rate  rel.res.norm\n"
                 "-----    ------------    ---------- ------------\n");
}

template <class Data>
class KrylovSystem final : public CompactSystem {
public:
    KrylovSystem(Data &data, const StructSystem &given, SpareVectors &spares)
        : CompactSystem(given, static_cast<hypre_StructVector *>(data.r), spares), data_(data),
          prints_(data.print_level > (std::is_same_v<Data, hypre_BiCGSTABData> ? 0 : 1) &&
                  mpi::rank(hypre_StructMatrixComm(given.a)) == 0) {}

    void log(Int cycles, double norm, double norm_of_b) override {
        const HYPRE_Int iterations = iterations_of(cycles);
        if (data_.logging > 0 || data_.print_level > 0) {
            data_.norms[iterations] = static_cast<HYPRE_Real>(norm);
            if constexpr (is_pcg) {
                data_.rel_norms[iterations] = static_cast<HYPRE_Real>(norm / norm_of_b);
            }
        }
        norm_of_b_ = static_cast<HYPRE_Real>(norm_of_b);
        if (prints_ && cycles % cycles_in_iteration == 0) {
            print_line(data_, iterations, norm_of_b_);
        }
    }

    // Returns the iterations, of which the last may have been only begun.
    HYPRE_Int end_log(Int cycles) const {
        if (prints_ && cycles % cycles_in_iteration != 0) {
            print_line(data_, iterations_of(cycles), norm_of_b_);
        }
        return iterations_of(cycles);
    }

    void finish(const Outcome &outcome) const {
        data_.rel_residual_norm = static_cast<HYPRE_Real>(outcome.relative_norm);
        data_.converged = outcome.end == Outcome::converged ? 1 : 0;
        if (prints_ && !is_pcg && data_.converged != 0) {
            hypre_printf("\n\nFinal L2 norm of residual: %e\n\n",
                         data_.norms[data_.num_iterations]);
        }
        if (prints_ && !std::is_same_v<Data, hypre_BiCGSTABData>) {
            hypre_printf("\n\n");
        }
        bool is_inside_hybrid = false;
        if constexpr (!std::is_same_v<Data, hypre_FlexGMRESData> &&
                      !std::is_same_v<Data, hypre_LGMRESData>) {
            is_inside_hybrid = data_.hybrid == -1;
        }
        if (outcome.misses_tolerance && !is_inside_hybrid) {
            hypre_error_w_msg(HYPRE_ERROR_CONV, "Reached max iterations before convergence");
        }
    }

    static constexpr bool is_pcg = std::is_same_v<Data, hypre_PCGData>;
    static constexpr Int cycles_in_iteration = std::is_same_v<Data, hypre_BiCGSTABData> ? 2 : 1;

private:
    static HYPRE_Int iterations_of(Int cycles) {
        return (cycles + cycles_in_iteration - 1) / cycles_in_iteration;
    }

    Data &data_;
    HYPRE_Real norm_of_b_ = 0;
    bool prints_;
};

template <class Data>
bool solve(const char *name, Data &data, const StructSystem &given) {
    if (data.functions->Matvec != hypre_StructKrylovMatvec) {
        return false;
    }
    const std::optional<OwnSolver> own = StandIn::behind(
        reinterpret_cast<HYPRE_PtrToStructSolverFcn>(data.functions->precond), data.precond_data);
    std::optional<Goal> goal = goal_of(data);
    // With more cycles in each iteration, the caller's limit is meant for fewer iterations.
    if (!own || !goal || own->max_iter != 1 || data.cf_tol > 0 || data.max_iter <= 0 ||
        !have_same_boxes(StandIn::of(*own)->matrix.matrix(), given.a)) {
        return false;
    }
    StandIn &stand_in = *StandIn::of(*own);
    if (!stand_in.refresh(*own, given)) {
        return false;
    }
    goal->use = Goal::krylov;
    KrylovSystem<Data> system(data, given, stand_in.spares);
    const auto cycles_in = [&](HYPRE_Int count) {
        return std::min<Int>(count, INT_MAX / 4) * system.cycles_in_iteration;
    };
    goal->limit = cycles_in(data.max_iter);
    goal->least_iterations = cycles_in(goal->least_iterations);
    const Outcome outcome = stand_in.solver->solve(system, *goal);
    const HYPRE_Int iterations = system.end_log(outcome.iterations);
    own->num_iterations = 1;
    if (iterations > 0 || outcome.end == Outcome::converged) {
        report_once(hypre_StructMatrixComm(given.a),
                    "%s: conjugate gradients in single precision, with the compact cycle", name);
    }
    if (outcome.end == Outcome::converged || outcome.end == Outcome::at_limit) {
        data.num_iterations = iterations;
        system.finish(outcome);
        return true;
    }
    // No other preconditioner gets below rounding, and the loop has its own way to end there.
    if (outcome.needs_own_solver() && (outcome.end != Outcome::stalled || system.is_pcg)) {
        stand_in.withdraw(*own, outcome.obstacle(), given);
    }
    return false;
}

} // namespace

HYPRE_Int hypre_EPCompactKrylov(hypre_EPKrylovMethod method, void *data, void *A, void *b,
                                void *x) {
    const StructSystem system{static_cast<hypre_StructMatrix *>(A),
                              static_cast<hypre_StructVector *>(b),
                              static_cast<hypre_StructVector *>(x)};
    switch (method) {
    case hypre_EP_PCG:
        return solve("PCG", *static_cast<hypre_PCGData *>(data), system) ? 1 : 0;
    case hypre_EP_GMRES:
        return solve("GMRES", *static_cast<hypre_GMRESData *>(data), system) ? 1 : 0;
    case hypre_EP_FLEXGMRES:
        return solve("FlexGMRES", *static_cast<hypre_FlexGMRESData *>(data), system) ? 1 : 0;
    case hypre_EP_LGMRES:
        return solve("LGMRES", *static_cast<hypre_LGMRESData *>(data), system) ? 1 : 0;
    default:
        return solve("BiCGSTAB", *static_cast<hypre_BiCGSTABData *>(data), system) ? 1 : 0;
    }
}
