// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/fused/pfmg/device/device_cycle.hpp"

#include "ep/fused/kernels/device/vector_passes.hpp"
#include "ep/fused/pfmg/device/narrowing.hpp"
#include "ep/fused/pfmg/device/v_cycle.hpp"
#include "ep/fused/pfmg/levels/gathering.hpp"
#include "ep/fused/pfmg/levels/scaling.hpp"

namespace hypre_ep {
namespace {

class DeviceCycle final : public PfmgCycle, QueuedSteps {
public:
    explicit DeviceCycle(StockSolver &stock) : hierarchy_(stock), cycle_(hierarchy_, levels_) {}

    const char *set_up(bool single) {
        if (const char *obstacle = agree_on_obstacle(hierarchy_.build(), hierarchy_.comm)) {
            return obstacle;
        }
        gather_coarse_levels(hierarchy_);
        hierarchy_.drop_flat_axes();
        levels_.build(hierarchy_);
        if (single) {
            not_single_ = operators_.narrow(hierarchy_, levels_);
            cycle_.note_new_operators(operators_.factor);
        }
        return nullptr;
    }

    const char *refresh(const Matrix &a, bool /*is_rewritten*/, bool /*will_apply*/) override {
        const char *obstacle = obstacle_at_solve(a, hierarchy_.original);
        for (Int box = 0; obstacle == nullptr && box < a.grid.boxes.size(); ++box) {
            levels_[0].matrix.wide[box] = a[box];
        }
        return obstacle;
    }

    Real apply(const Vector &b, const Vector &x, Real /*b_squared*/) override {
        return device::sum_of<Real>([&](Real *b_dot_x) { queue_cycle(b, x, b_dot_x); });
    }

    Int iterate(const Vector &b, const Vector &x, const Iteration &iteration) override {
        leave_single_precision(obstacle_to_single_precision(iteration));
        set_vectors(b, x, true);
        StallMonitor monitor;
        return iterate_as_stock(
            cycle_, iteration, hierarchy_.comm, [&](Int done, HYPRE_Real r_squared) {
                if (operators_.is_narrow && monitor.would_miss(iteration, done, r_squared)) {
                    leave_single_precision("it converges too slowly");
                }
            });
    }

    void describe(const char *solver) const override {
        describe_fused(solver, hierarchy_.original, operators_.is_narrow, ", on the device");
        if (not_single_ != nullptr) {
            report_once(hierarchy_.comm, "PFMG: not in single precision: %s", not_single_);
        }
    }

    QueuedSteps *queued_steps() override { return this; }

private:
    void queue_step(device::Scalar<Real> alpha, const Vector &p, const Vector &s, const Vector &x,
                    const Vector &r, device::Scalar<Real> /*earlier_r_squared*/,
                    Real *r_dot_r) override {
        device::step_and_square(alpha, p, s, x, r, r_dot_r);
    }

    void queue_cycle(const Vector &r, const Vector &z, Real *r_dot_z) override {
        set_vectors(r, z, false);
        cycle_.queue_once(r_dot_z);
    }

    void queue_direction(const Vector & /*r*/, const Vector &z, device::Scalar<Real> beta,
                         const Vector &p) override {
        device::update_direction(z, beta, p);
    }

    // Does nothing without a reason.
    void leave_single_precision(const char *reason) {
        if (reason != nullptr && operators_.is_narrow) {
            report_once(hierarchy_.comm, "PFMG: back to double precision: %s", reason);
            operators_.widen(levels_);
            cycle_.note_new_operators(operators_.factor);
        }
    }

    // A caller may have written x's ghosts at the edge of the grid; PCG's own hold zeros.
    void set_vectors(const Vector &b, const Vector &x, bool x_is_callers) {
        levels_.set_vectors(b, x);
        if (std::exchange(spare_has_callers_ghosts_, x_is_callers) || x_is_callers) {
            device::copy(x.data, x.size * sizeof(Real), levels_[0].spare.data);
        }
    }

    Hierarchy hierarchy_;
    DeviceLevels levels_;
    NarrowOperators operators_;
    DeviceVCycle cycle_;
    const char *not_single_ = nullptr;
    bool spare_has_callers_ghosts_ = false;
};

} // namespace

Candidate make_device_cycle(StockSolver &stock, bool single) {
    Owned<DeviceCycle> cycle = make<DeviceCycle>(stock);
    const char *obstacle = cycle->set_up(single);
    return {obstacle == nullptr ? std::move(cycle) : nullptr, obstacle};
}

} // namespace hypre_ep
