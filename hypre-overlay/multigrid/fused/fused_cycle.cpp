// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/multigrid/fused/fused_cycle.hpp"

#include "ep/multigrid/fused/gathering.hpp"
#include "ep/multigrid/fused/single_precision.hpp"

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
        if (single) {
            single_ = make<SinglePrecision>();
            not_single_ = single_->narrow(hierarchy_);
            if (not_single_ != nullptr) {
                single_.reset();
            }
        }
        return refresh(hierarchy_.original.levels[0].matrix, true, true);
    }

    const char *refresh(const Matrix &a, bool is_rewritten, bool is_preconditioner) override {
        matrix_ = a;
        const char *obstacle = obstacle_at_solve(a, hierarchy_.original);
        if (single_ != nullptr) {
            leave_single_precision(obstacle != nullptr ? obstacle
                                   : is_preconditioner
                                       ? single_->refresh(a, is_rewritten)
                                       : "it is no longer one cycle from a zero guess");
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
        return apply_once(double_cycle_for(b, x));
    }

    HYPRE_Int iterate(const Vector &b, const Vector &x, const Iteration &iteration) override {
        if (single_ == nullptr) {
            return iterate_as_stock(double_cycle_for(b, x), iteration, hierarchy_.comm);
        }
        HYPRE_EP_ASSERT(iteration.max_cycles == 1 && iteration.zero_guess);
        apply(b, x, static_cast<Real>(iteration.b_squared));
        return 1;
    }

    void describe(const char *solver) const override {
        describe_fused(solver, hierarchy_.original, single_ != nullptr, "");
        if (not_single_ != nullptr) {
            report_once(hierarchy_.comm, "PFMG: not in single precision: %s", not_single_);
        }
    }

    bool needs_rhs_norm() const override { return single_ != nullptr; }
    bool keeps_state() const override { return hierarchy_.original.keeps_state(); }

private:
    // Does nothing without a reason.
    void leave_single_precision(const char *reason) {
        if (reason != nullptr) {
            report_once(hierarchy_.comm, "PFMG: back to double precision: %s", reason);
            single_->widen();
            single_.reset();
        }
    }

    VCycle<Real> &double_cycle_for(const Vector &b, const Vector &x) {
        if (double_ == nullptr) {
            double_ = make<VCycle<Real>>();
            double_->build(hierarchy_);
        }
        double_->set_system(matrix_, matrix_.data, b, x);
        return *double_;
    }

    Hierarchy hierarchy_;
    Matrix matrix_;
    Owned<VCycle<Real>> double_;
    Owned<SinglePrecision> single_;
    const char *not_single_ = nullptr;
};

} // namespace

Candidate<PfmgCycle> make_fused_cycle(StockSolver &stock, bool single) {
    Owned<FusedCycle> cycle = make<FusedCycle>(stock);
    const char *obstacle = cycle->set_up(single);
    return {obstacle == nullptr ? std::move(cycle) : nullptr, obstacle};
}

} // namespace hypre_ep
