// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/multigrid/compact/compact_cycle.hpp"

#include "ep/kernels/obstacles.hpp"
#include "ep/kernels/vector_passes.hpp"
#include "ep/multigrid/compact/device/vectors.hpp"
#include "ep/multigrid/compact/finest/vectors.hpp"
#include "ep/multigrid/compact/hierarchy.hpp"

namespace hypre_ep::compact {
namespace {

// The set-up, which is the same wherever the data is.
class CompactCycle : public BufferedCycle {
public:
    explicit CompactCycle(MakeLevelSolver make_solver) : make_solver_(make_solver) {}

    const char *set_up(const Matrix &a, HYPRE_Int gather_cells) {
        Owned<Level> given = make<Level>();
        if (const char *obstacle =
                agree_on_obstacle(given->layout.read(a.grid, boxes_.origin), a.grid.comm)) {
            return obstacle;
        }
        // The setting counts PFMG's cells, each of which costs several of this cycle's.
        hierarchy_.least_cells = 8.0 * gather_cells;
        hierarchy_.finest_cells = given->layout.cells();
        boxes_.own = given->layout.own();
        given_ = given.get();
        make_vectors();

        Level &first = hierarchy_.levels.add();
        if (first.layout.regroup(given->layout, hierarchy_.least_cells)) {
            first.allocate(true);
            given->allocate(false);
            to_first_.plan(first.layout, given->own_cells(), first.stored_cells());
            from_first_.plan(first.layout, first.own_cells(), given->own_cells());
            apart_ = std::move(given);
        } else {
            given->allocate(true);
            hierarchy_.levels.replace(0, std::move(given));
        }
        return read(a);
    }

    const char *refresh(const Matrix &a, bool is_rewritten, bool /*will_apply*/) override {
        if (!is_rewritten) {
            return nullptr;
        }
        const char *obstacle = agree_on_obstacle(obstacle_to_fusing(a), a.grid.comm);
        return obstacle != nullptr ? obstacle : read(a);
    }

    Real apply(const Vector &b, const Vector &x, Real b_squared) override {
        load(b, b_squared);
        const Real share = run();
        store(b, 0, x);
        return has_weights() ? vector_passes().inner_product(b, x) : share;
    }

    double contrast() const override { return factors_.contrast; }
    double strongest_coupling() const override {
        return factors_.strongest / std::abs(factors_.scale);
    }
    bool has_weights() const override { return factors_.is_weighted; }

    void describe(const char *solver) const override {
        report_once(given_->layout.comm,
                    "%s: compact cycle on %zu levels%s%s%s; the smoother's settings are ignored",
                    solver, hierarchy_.levels.size(),
                    hierarchy_.handover != nullptr ? ", of which PFMG takes the last" : "",
                    has_weights() ? ", with scaled rows" : "",
                    given_->storage.is_on_device ? ", on the device" : "");
    }

protected:
    // Takes b to the first level, calls `cycle()`, and brings x back.
    template <class Cycle>
    void around_hierarchy(const Cycle &cycle) {
        const Arrays &first = hierarchy_.levels[0]->arrays;
        to_first_level(given_->arrays.b, first.b);
        cycle();
        if (apart_ != nullptr) {
            from_first_.run(first.x, apart_->arrays.x);
        }
    }

    Hierarchy hierarchy_;
    Level *given_ = nullptr; // on the caller's boxes
    CallerBoxes boxes_;
    RowFactors factors_;

private:
    virtual void make_vectors() = 0;
    virtual void note_new_levels() {}

    // With the ghosts.
    void to_first_level(const float *from, float *to) {
        (apart_ != nullptr ? to_first_ : given_->ghosts).run(from, to);
    }

    const char *read(const Matrix &a) {
        const Phase phase("Compact set-up");
        note_new_levels();
        if (const char *obstacle = obstacle_in(a.stencil)) {
            return obstacle;
        }
        if (const char *obstacle =
                read_conductances(MatrixRows(a, given_->layout, boxes_), *given_, factors_)) {
            return obstacle;
        }
        const Arrays &first = hierarchy_.levels[0]->arrays;
        for (int axis = 0; axis < 3; ++axis) {
            if (given_->layout.bounds.size(axis) > 1) {
                to_first_level(given_->arrays.face[axis], first.face[axis]);
            }
        }
        if (apart_ != nullptr) {
            to_first_.run(apart_->arrays.excess(), first.excess());
        }
        return hierarchy_.coarsen(make_solver_);
    }

    MakeLevelSolver make_solver_;
    Owned<Level> apart_; // owns the given level, if the hierarchy's first has other boxes
    Transfer to_first_;
    Transfer from_first_;
};

class HostCycle final : public CompactCycle {
public:
    using CompactCycle::CompactCycle;

    void load(const Vector &r, Real r_squared) override {
        const Phase phase("Conversion");
        vectors_->load(r, r_squared);
    }

    Real step_and_load(Real alpha, const Vector &p, const Vector &s, const Vector &x,
                       const Vector &r, Real earlier_r_squared) override {
        return vectors_->step_and_load(alpha, p, s, x, r, earlier_r_squared);
    }

    Real run() override {
        double b_dot_x = 0;
        around_hierarchy([&] { b_dot_x = hierarchy_.cycle(); });
        return vectors_->inner_product(b_dot_x);
    }

    void store(const Vector &r, Real beta, const Vector &p) override {
        vectors_->store(r, beta, p);
    }

    Real weighted_dot(const Vector &x, const Vector &y) const override {
        return vectors_->weighted_dot(x, y);
    }

private:
    void make_vectors() override { vectors_ = make<FinestVectors>(*given_, boxes_, factors_); }

    Owned<FinestVectors> vectors_;
};

class DeviceCycle final : public CompactCycle, QueuedSteps {
public:
    using CompactCycle::CompactCycle;

    void load(const Vector &r, Real r_squared) override { vectors_->load(r, {r_squared}); }

    Real step_and_load(Real alpha, const Vector &p, const Vector &s, const Vector &x,
                       const Vector &r, Real earlier_r_squared) override {
        return device::sum_of<Real>(
            [&](Real *r_dot_r) { queue_step({alpha}, p, s, x, r, {earlier_r_squared}, r_dot_r); });
    }

    Real run() override {
        return device::sum_of<Real>([&](Real *r_dot_z) { queue_cycle({}, {}, r_dot_z); });
    }

    void store(const Vector &r, Real beta, const Vector &p) override {
        vectors_->store(r, {beta}, p);
    }

    Real weighted_dot(const Vector &x, const Vector &y) const override {
        return device::sum_of<Real>([&](Real *dot) { vectors_->weighted_dot(x, y, dot); });
    }

    QueuedSteps *queued_steps() override { return this; }

private:
    using Scalar = device::Scalar<Real>;

    void queue_step(Scalar alpha, const Vector &p, const Vector &s, const Vector &x,
                    const Vector &r, Scalar earlier_r_squared, Real *r_dot_r) override {
        vectors_->step_and_load(alpha, p, s, x, r, earlier_r_squared, r_dot_r);
    }

    void queue_cycle(const Vector & /*r*/, const Vector & /*z*/, Real *r_dot_z) override {
        const Phase phase("Compact cycle");
        cycle_.run(
            [&] { around_hierarchy([&] { hierarchy_.record_cycle(vectors_->b_dot_x()); }); });
        vectors_->inner_product(r_dot_z);
    }

    void queue_direction(const Vector &r, const Vector & /*z*/, Scalar beta,
                         const Vector &p) override {
        vectors_->store(r, beta, p);
    }

    void make_vectors() override { vectors_ = make<DeviceVectors>(*given_, boxes_, factors_); }
    void note_new_levels() override { cycle_.forget(); }

    Owned<DeviceVectors> vectors_;
    device::Program cycle_;
};

} // namespace
} // namespace hypre_ep::compact

hypre_ep::Candidate<hypre_ep::BufferedCycle>
hypre_ep::make_compact_cycle(const Matrix &a, HYPRE_Int gather_cells, MakeLevelSolver make_solver) {
    Owned<compact::CompactCycle> cycle;
    if (device::in_use()) {
        cycle = make<compact::DeviceCycle>(make_solver);
    } else {
        cycle = make<compact::HostCycle>(make_solver);
    }
    const char *obstacle = cycle->set_up(a, gather_cells);
    return {obstacle == nullptr ? std::move(cycle) : nullptr, obstacle};
}
