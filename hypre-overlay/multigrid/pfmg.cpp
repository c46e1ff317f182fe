// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/multigrid/pfmg.hpp"

#include "ep/boxes/hooks.h"
#include "ep/multigrid/gathering.hpp"
#include "ep/multigrid/hooks.h"
#include "ep/runtime/context.hpp"
#include "ep/runtime/messages.hpp"

#include <cmath>

namespace hypre_ep {
namespace {

// Returns this rank's share of <b, x>.
template <class AnyCycle>
Real run_from_cleared(AnyCycle &cycle) {
    cycle.descend_finest(Guess::cleared, false);
    cycle.visit_coarse_levels();
    return cycle.ascend_finest(true);
}

// The fused cycle needs neither its packages nor its vectors.
void set_up_stock_cycle(hypre_PFMGData &solver) {
    hypre_EPVectorHugePages(solver.tx_l[0]);
    for (HYPRE_Int level = 1; level < solver.num_levels; ++level) {
        hypre_EPVectorHugePages(solver.b_l[level]);
        hypre_EPVectorHugePages(solver.x_l[level]);
    }
    hypre_PFMGSetupCycle(&solver);
}

// Collective. Returns why a solver that some rank wants in single precision cannot be, or null.
const char *obstacle_to_single(bool one_cycle, MPI_Comm comm, bool &wanted) {
    HYPRE_Int here[] = {settings().single_precision ? 1 : 0, settings().single_precision ? 0 : 1};
    HYPRE_Int anywhere[2];
    hypre_MPI_Allreduce(here, anywhere, 2, HYPRE_MPI_INT, hypre_MPI_MAX, comm);
    wanted = anywhere[0] != 0 && sizeof(Real) > sizeof(float);
    if (anywhere[1] != 0) {
        return "the ranks disagree on HYPRE_EP_PRECISION";
    }
    if (device::in_use()) {
        return "the data is on a device";
    }
    return one_cycle ? nullptr
                     : "only one cycle from a zero guess, with no tolerance, is a preconditioner";
}

} // namespace

FusedPfmg::~FusedPfmg() {
    destroy(full_);
    destroy(single_);
    destroy(device_);
}

FusedPfmg *FusedPfmg::as_preconditioner(void (*solve)(), void *data, hypre_StructMatrix *matrix) {
    if (solve != reinterpret_cast<void (*)()>(HYPRE_StructPFMGSolve)) {
        return nullptr;
    }
    FusedPfmg *fused = of(*static_cast<hypre_PFMGData *>(data));
    return fused != nullptr && fused->is_one_cycle() && fused->prepare(matrix) ? fused : nullptr;
}

const char *FusedPfmg::set_up(hypre_PFMGData &solver, const HYPRE_Real *jacobi_weights,
                              HYPRE_Int bottom_side) {
    const char *obstacle = hierarchy_.build(solver, jacobi_weights, bottom_side);
    if (obstacle == nullptr && device::in_use()) {
        device_ = create<DeviceCycle>();
        obstacle = device_->build(hierarchy_);
    }
    obstacle = agree_on_obstacle(obstacle, hierarchy_.comm);
    if (obstacle != nullptr) {
        return obstacle;
    }
    if (device_ == nullptr) {
        gather_coarse_levels(hierarchy_);
    }
    bool wanted = false;
    obstacle = obstacle_to_single(is_one_cycle(), hierarchy_.comm, wanted);
    if (wanted && obstacle == nullptr) {
        single_ = create<SinglePrecision>();
        obstacle = single_->narrow(hierarchy_);
        if (obstacle != nullptr) {
            destroy(std::exchange(single_, nullptr));
        } else {
            prepare(solver.A_l[0]);
        }
    }
    report_once(hierarchy_.comm, "PFMG: fused cycle on %lld levels, in %s precision%s",
                wide(solver.num_levels),
                is_single() || sizeof(Real) == sizeof(float) ? "single" : "double",
                device_ != nullptr ? ", on the device" : "");
    if (wanted && obstacle != nullptr) {
        report_once(hierarchy_.comm, "PFMG: not in single precision: %s", obstacle);
    }
    return nullptr;
}

// With one cycle a tolerance stops nothing, but it is how a caller asks for the residual's norm.
bool FusedPfmg::is_one_cycle() const {
    const hypre_PFMGData &solver = *hierarchy_.solver;
    return solver.max_iter == 1 && solver.zero_guess != 0 && !(solver.tol > 0);
}

void FusedPfmg::set_up_stock_cycle_once() {
    if (!std::exchange(has_stock_cycle_, true)) {
        set_up_stock_cycle(*hierarchy_.solver);
    }
}

bool FusedPfmg::remembers() const {
    return hierarchy_.relax_type >= 2 &&
           std::any_of(hierarchy_.levels.begin(), hierarchy_.levels.end() - 1,
                       [](const Geometry *level) { return level->has_odd_period; });
}

void FusedPfmg::leave_single_precision(const char *reason) {
    if (is_single()) {
        report_once(hierarchy_.comm, "PFMG: back to double precision: %s", reason);
        single_->widen();
        destroy(std::exchange(single_, nullptr));
    }
}

bool FusedPfmg::prepare(hypre_StructMatrix *matrix) {
    matrix_ = matrix;
    Shape shape;
    if (hypre_StructMatrixConstantCoefficient(matrix) != 0 ||
        !shape.read(hypre_StructMatrixStencil(matrix)) || !(shape == hierarchy_.levels[0]->shape)) {
        const char *reason = "Solve's matrix has another stencil than Setup's";
        leave_single_precision(reason);
        report_once(hierarchy_.comm, "PFMG: stock cycle: %s", reason);
        return false;
    }
    if (is_single()) {
        if (const char *reason = is_one_cycle() ? single_->follow(matrix)
                                                : "it is no longer one cycle from a zero guess") {
            leave_single_precision(reason);
        }
    }
    return true;
}

Cycle<Real> &FusedPfmg::full_cycle_for(hypre_StructVector *b, hypre_StructVector *x) {
    if (full_ == nullptr) {
        full_ = create<Cycle<Real>>();
        full_->build(hierarchy_);
    }
    full_->set_system(matrix_, as_real(hypre_StructMatrixData(matrix_)), b, x);
    return *full_;
}

Real FusedPfmg::precondition(hypre_StructVector *b, hypre_StructVector *x, Real b_squared) {
    hierarchy_.solver->num_iterations = 1;
    if (is_single()) {
        if (Cycle<float> *cycle = single_->cycle_for(b, x, b_squared)) {
            return run_from_cleared(*cycle);
        }
        leave_single_precision("the right-hand side is subnormal or infinite");
    }
    if (device_ != nullptr) {
        device_->set_system(matrix_, b, x, false);
        return run_from_cleared(*device_);
    }
    return run_from_cleared(full_cycle_for(b, x));
}

void FusedPfmg::iterate(hypre_StructVector *b, hypre_StructVector *x, HYPRE_Real b_squared) {
    if (is_single()) {
        precondition(b, x, static_cast<Real>(hypre_StructInnerProd(b, b)));
    } else if (device_ != nullptr) {
        device_->set_system(matrix_, b, x, true);
        iterate_with(*device_, b_squared);
    } else {
        iterate_with(full_cycle_for(b, x), b_squared);
    }
}

template <class AnyCycle>
void FusedPfmg::iterate_with(AnyCycle &cycle, HYPRE_Real b_squared) {
    hypre_PFMGData &solver = *hierarchy_.solver;
    const bool tests = solver.tol > 0;
    const HYPRE_Real limit = solver.tol * solver.tol;
    HYPRE_Real relative_change = 0;
    for (HYPRE_Int iteration = 0; iteration < solver.max_iter; ++iteration) {
        const Real share = cycle.descend_finest(
            iteration == 0 && solver.zero_guess != 0 ? Guess::zero : Guess::given, tests);
        if (tests) {
            const HYPRE_Real r_squared = sum_over_ranks(share, hierarchy_.comm);
            if (solver.logging > 0) {
                solver.norms[iteration] = std::sqrt(r_squared);
                solver.rel_norms[iteration] = b_squared > 0 ? std::sqrt(r_squared / b_squared) : 0;
            }
            if (iteration > 0 && r_squared / b_squared < limit &&
                (solver.rel_change == 0 || relative_change < limit)) {
                cycle.stop_early();
                return;
            }
        }
        cycle.visit_coarse_levels();
        if (tests && solver.rel_change != 0) {
            const Real correction =
                sum_over_ranks(cycle.sum_correction_squared(false), hierarchy_.comm);
            relative_change =
                correction / sum_over_ranks(cycle.sum_correction_squared(true), hierarchy_.comm);
        }
        cycle.ascend_finest(false);
        solver.num_iterations = iteration + 1;
    }
}

} // namespace hypre_ep

using namespace hypre_ep;

void hypre_EPPFMGSetup(void *pfmg_data, const HYPRE_Real *jacobi_weights, HYPRE_Int bottom_side) {
    auto &solver = *static_cast<hypre_PFMGData *>(pfmg_data);
    hypre_EPPFMGDestroy(pfmg_data);
    solver.fused = create<FusedPfmg>();
    if (const char *obstacle = FusedPfmg::of(solver)->set_up(solver, jacobi_weights, bottom_side)) {
        report_once(hypre_StructMatrixComm(solver.A_l[0]), "PFMG: stock cycle: %s", obstacle);
        hypre_EPPFMGDestroy(pfmg_data);
    }
    if (solver.fused == nullptr) {
        set_up_stock_cycle(solver);
    } else if (device::in_use()) {
        FusedPfmg::of(solver)->set_up_stock_cycle_once();
    }
}

HYPRE_Int hypre_EPPFMGIterate(void *pfmg_data, HYPRE_Real b_dot_b) {
    auto &solver = *static_cast<hypre_PFMGData *>(pfmg_data);
    FusedPfmg *fused = FusedPfmg::of(solver);
    if (fused == nullptr) {
        return 0;
    }
    if (!fused->prepare(solver.A_l[0])) {
        fused->set_up_stock_cycle_once();
        return 0;
    }
    fused->iterate(solver.b_l[0], solver.x_l[0], b_dot_b);
    return 1;
}

void hypre_EPPFMGDestroy(void *pfmg_data) {
    auto &solver = *static_cast<hypre_PFMGData *>(pfmg_data);
    destroy(FusedPfmg::of(solver));
    solver.fused = nullptr;
}
