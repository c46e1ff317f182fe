// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/fused/pfmg/host/fused_cycle.hpp"

#include "ep/fused/pfmg/host/single_precision.hpp"
#include "ep/fused/pfmg/levels/gathering.hpp"
#include "ep/fused/pfmg/levels/scaling.hpp"

namespace hypre_ep {

namespace {

class FusedCycle final : public PfmgCycle {
public:
    explicit FusedCycle(StockSolver &stock) : hierarchy_(stock) {}

    const char *set_up(bool single) {
        if (const char *obstacle = agree_on_obstacle(hierarchy_.build(), hierarchy_.comm)) {
            return obstacle;
        }
        gather_coarse_levels(hierarchy_);
        hierarchy_.drop_flat_axes();
        if (single) {
            single_ = make<SinglePrecision>();
            not_single_ = single_->narrow(hierarchy_);
            if (not_single_ != nullptr) {
                single_.reset();
            }
        }
        return nullptr;
    }

    const char *refresh(const Matrix &a, bool is_rewritten, bool will_apply) override {
        matrix_ = a;
        const char *obstacle = obstacle_at_solve(a, hierarchy_.original);
        if (single_ != nullptr) {
            if (is_rewritten) {
                single_->note_rewrite();
            }
            leave_single_precision(obstacle == nullptr && will_apply ? single_->agree_on_copy(a)
                                                                     : obstacle);
        }
        return obstacle;
    }

    Real apply(const Vector &b, const Vector &x, Real b_squared) override {
        if (single_ != nullptr) {
            if (VCycle<float> *cycle = single_->cycle_for(matrix_, b, x, b_squared)) {
                return apply_once(*cycle);
            }
            leave_single_precision("the right-hand side is subnormal or infinite");
        }
        return apply_once(double_cycle_for(nullptr, b, x));
    }

    // The vectors stay double, so that the ranks need not agree on a scale and the cycle is linear.
    // A solver's residual must also come from the finest matrix itself.
    Int iterate(const Vector &b, const Vector &x, const Iteration &iteration) override {
        leave_single_precision(obstacle_to_single_precision(iteration));
        float *copy = single_ != nullptr && iteration.is_preconditioner()
                          ? single_->copy_of(matrix_)
                          : nullptr;
        StallMonitor monitor;
        return iterate_as_stock(double_cycle_for(copy, b, x), iteration, hierarchy_.comm,
                                [&](Int done, HYPRE_Real r_squared) {
                                    if (single_ != nullptr &&
                                        monitor.would_miss(iteration, done, r_squared)) {
                                        leave_single_precision("it converges too slowly");
                                    }
                                });
    }

    void describe(const char *solver) const override {
        describe_fused(solver, hierarchy_.original, single_ != nullptr, "");
        if (not_single_ != nullptr) {
            report_once(hierarchy_.comm, "PFMG: not in single precision: %s", not_single_);
        }
    }

    bool needs_rhs_norm() const override { return single_ != nullptr; }

private:
    // Does nothing without a reason.
    void leave_single_precision(const char *reason) {
        if (reason != nullptr && single_ != nullptr) {
            report_once(hierarchy_.comm, "PFMG: back to double precision: %s", reason);
            single_->widen();
            single_.reset();
            if (double_ != nullptr) {
                double_->read_operators(0);
            }
        }
    }

    VCycle<Real> &double_cycle_for(float *copy, const Vector &b, const Vector &x) {
        if (double_ == nullptr) {
            double_ = make<VCycle<Real>>();
            double_->build(hierarchy_);
            double_->read_operators(single_ != nullptr ? single_->factor() : 0);
        }
        double_->set_system(matrix_, copy, b, x);
        return *double_;
    }

    Hierarchy hierarchy_;
    Matrix matrix_;
    Owned<VCycle<Real>> double_;
    Owned<SinglePrecision> single_;
    const char *not_single_ = nullptr;
};

} // namespace

Candidate make_fused_cycle(StockSolver &stock, bool single) {
    Owned<FusedCycle> cycle = make<FusedCycle>(stock);
    const char *obstacle = cycle->set_up(single);
    return {obstacle == nullptr ? std::move(cycle) : nullptr, obstacle};
}

} // namespace hypre_ep
