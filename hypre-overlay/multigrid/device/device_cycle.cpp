// SPDX-License-Identifier: Apache-2.0 OR MIT
// With one Jacobi sweep each way a level takes five launches for each box. Restriction and
// red-black sweeps are stock's, which take one already.
#include "ep/multigrid/device/device_cycle.hpp"

#include "ep/multigrid/device/level.hpp"

namespace hypre_ep {

namespace {

// Calls `work(a sum, or null if none is wanted)`, and returns the sum.
template <class Work>
Real summed(bool wanted, const Work &work) {
    if (!wanted) {
        work(nullptr);
        return 0;
    }
    device::Sum sum;
    work(&sum);
    return static_cast<Real>(sum.total());
}

class DeviceCycle final : public PfmgCycle {
public:
    explicit DeviceCycle(StockSolver &stock) : stock_(stock), hierarchy_(stock.hierarchy()) {}

    // Does not communicate. Returns why this rank must take the stock cycle, or null.
    const char *build() {
        if (const char *obstacle = obstacle_in(hierarchy_)) {
            return obstacle;
        }
        for (size_t number = 0; number < hierarchy_.levels.size(); ++number) {
            DeviceLevel &level = levels_.add();
            static_cast<StockLevel &>(level) = hierarchy_.levels[number];
            const StockSolver::Vectors vectors = stock_.vectors(number);
            level.b = vectors.b;
            level.x = vectors.x;
            level.residual = vectors.residual;
            level.number = number;
            level.spare_values.assign_zeros(level.x.size);
            level.spare = level.x;
            level.spare.data = level.spare_values.data();
            level.spare.handle = nullptr;
        }
        device::Sum outward_weights;
        for (size_t number = 0; number + 1 < levels_.size(); ++number) {
            DeviceLevel &level = *levels_[number];
            level.coarse_box.resize(level.x.boxes.size());
            std::fill(level.coarse_box.begin(), level.coarse_box.end(), device::no_box);
            Array<HYPRE_Int> finer;
            hierarchy_.find_finer_boxes(number + 1, finer);
            for (size_t box = 0; box < finer.size(); ++box) {
                level.coarse_box[finer[box]] = static_cast<HYPRE_Int>(box);
            }
            HaloPattern halo;
            stock_.find_halo(number, level.interpolation.stencil, halo);
            if (!level.plan_interpolation(levels_[number + 1]->x, halo, outward_weights)) {
                return boxes_overlap;
            }
        }
        return outward_weights.total() > 0 ? points_out_of_grid : nullptr;
    }

    const char *refresh(const Matrix &a, bool /*is_rewritten*/, bool /*will_apply*/) override {
        levels_[0]->matrix = a;
        return obstacle_at_solve(a, hierarchy_);
    }

    Real apply(const Vector &b, const Vector &x, Real /*b_squared*/) override {
        set_vectors(b, x, false);
        return apply_once(*this);
    }

    HYPRE_Int iterate(const Vector &b, const Vector &x, const Iteration &iteration) override {
        set_vectors(b, x, true);
        return iterate_as_stock(*this, iteration, levels_[0]->matrix.grid.comm,
                                [](HYPRE_Int /*done*/, HYPRE_Real /*r_squared*/) {});
    }

    void describe(const char *solver) const override {
        describe_fused(solver, hierarchy_, false, ", on the device");
    }
    bool keeps_state() const override { return hierarchy_.keeps_state(); }

    // The steps of stock_iterates.hpp.
    Real descend_finest(Guess guess, bool sum_residual_squared) {
        const Phase on_level(levels_[0]->number);
        return summed(sum_residual_squared,
                      [&](device::Sum *sum) { smooth_for_residual(*levels_[0], guess, sum); });
    }

    void visit_coarse_levels() {
        DeviceLevel &bottom = *levels_.back();
        for (size_t number = 0; number < bottom.number; ++number) {
            const Phase on_level(number);
            DeviceLevel &level = *levels_[number];
            if (number > 0) {
                level.iterate = nullptr;
                if (level.smooths) {
                    smooth_for_residual(level, Guess::zero, nullptr);
                }
            }
            restrict_from(level);
        }
        {
            const Phase on_level(bottom.number);
            sweep_from_zero(bottom, bottom.smooths ? hierarchy_.bottom_sweeps : 0);
        }
        for (size_t number = bottom.number - 1; number > 0; --number) {
            ascend(*levels_[number], nullptr);
        }
    }

    Real ascend_finest(bool sum_rhs_times_x) {
        return summed(sum_rhs_times_x, [&](device::Sum *sum) { ascend(*levels_[0], sum); });
    }

    void stop_early() {
        if (const DeviceLevel &finest = *levels_[0]; finest.iterate != &finest.x) {
            device::assign(finest.iterate, finest.x);
        }
    }

    CycleSums ascend_and_descend(bool sum_residual_squared, bool sum_change) {
        CycleSums sums;
        if (sum_change) {
            sums.correction = sum_correction_squared(false);
            sums.corrected = sum_correction_squared(true);
        }
        ascend_finest(false);
        sums.main = descend_finest(Guess::given, sum_residual_squared);
        return sums;
    }

private:
    Real sum_correction_squared(bool with_x) {
        const DeviceLevel &finest = *levels_[0];
        return summed(true, [&](device::Sum *sum) {
            device::correct(fetch_coarse_values(finest), with_x ? finest.iterate : nullptr, nullptr,
                            sum);
        });
    }

    // A caller may have written x's ghosts at the edge of the grid; PCG's own hold zeros.
    void set_vectors(const Vector &b, const Vector &x, bool x_is_callers) {
        DeviceLevel &finest = *levels_[0];
        HYPRE_EP_ASSERT(x.size == finest.spare_values.size());
        finest.b = b;
        finest.spare = finest.x = x;
        finest.spare.data = finest.spare_values.data();
        if (std::exchange(spare_has_callers_ghosts_, x_is_callers) || x_is_callers) {
            device::copy(x.data, finest.spare_values.size() * sizeof(Real), finest.spare.data);
        }
    }

    device::Interpolation fetch_coarse_values(const DeviceLevel &level) {
        const Vector &coarse = levels_[level.number + 1]->x;
        DeviceTransport transport(level.coarse_to_ghosts,
                                  reinterpret_cast<HYPRE_Complex *>(coarse.data),
                                  reinterpret_cast<HYPRE_Complex *>(level.spare.data), false);
        exchange_.start(level.coarse_to_ghosts, transport, 0);
        exchange_.finish();
        return {level.interpolation, level.axis, coarse, level.coarse_box.data(), level.spare};
    }

    // The last sweep adds <b, its result> to `sum`.
    void sweep(DeviceLevel &level, HYPRE_Int sweeps, device::Sum *sum) {
        for (; sweeps > 0; --sweeps) {
            const Phase phase("Relaxation");
            stock_.fill_ghosts(level.number, *level.iterate);
            const Vector *next = level.iterate == &level.x ? &level.spare : &level.x;
            device::sweep(level.matrix, level.b, level.weight, *level.iterate, *next,
                          sweeps == 1 ? sum : nullptr);
            level.iterate = next;
        }
    }

    void sweep_from_zero(DeviceLevel &level, HYPRE_Int sweeps) {
        if (sweeps == 0) {
            device::assign(nullptr, *(level.iterate = &level.x));
            return;
        }
        {
            const Phase phase("Relaxation");
            level.iterate = level.before(sweeps - 1);
            device::sweep_from_zero(level.matrix, level.b, level.weight, *level.iterate);
        }
        sweep(level, sweeps - 1, nullptr);
    }

    void sweep_red_black(DeviceLevel &level, bool on_way_down, bool from_zero) {
        const Phase phase("Relaxation");
        level.iterate = &level.x;
        stock_.relax(level.number, level.matrix, level.b, level.x, on_way_down, from_zero);
    }

    void smooth_for_residual(DeviceLevel &level, Guess guess, device::Sum *sum) {
        if (hierarchy_.is_red_black()) {
            // With an odd period, a sweep from zero reads what x held.
            if (guess == Guess::cleared && level.matrix.grid.has_odd_period()) {
                device::assign(nullptr, level.x);
            }
            sweep_red_black(level, true, guess != Guess::given);
        } else if (guess == Guess::given) {
            level.iterate = &level.x;
            sweep(level, stock_.sweeps().down, nullptr);
        } else {
            sweep_from_zero(level, stock_.sweeps().down);
        }
        const Phase phase("Residual");
        stock_.fill_ghosts(level.number, *level.iterate);
        device::residual(level.matrix, level.b, *level.iterate, level.residual, sum);
    }

    // Where x is still zero, b is the residual. It is copied, since a coarse b has no ghosts.
    void restrict_from(const DeviceLevel &level) {
        const Phase phase("Restriction");
        if (level.iterate == nullptr) {
            device::assign(&level.b, level.residual);
        }
        stock_.restrict_residual(level.number);
    }

    // Adds <b, the new x> to `sum`.
    void ascend(DeviceLevel &level, device::Sum *sum) {
        const Phase on_level(level.number);
        const HYPRE_Int sweeps = level.smooths ? stock_.sweeps().up : 0;
        const HYPRE_Int jacobi_sweeps = hierarchy_.is_red_black() ? 0 : sweeps;
        {
            const Phase phase("Interpolation");
            const Vector *corrected = level.before(jacobi_sweeps);
            device::correct(fetch_coarse_values(level), level.iterate, corrected, nullptr);
            level.iterate = corrected;
        }
        sweep(level, jacobi_sweeps, sum);
        if (sweeps > jacobi_sweeps) {
            sweep_red_black(level, false, false);
        }
        if (sum != nullptr && jacobi_sweeps == 0) {
            device::dot(level.b, level.x, *sum);
        }
    }

    StockSolver &stock_;
    const StockHierarchy &hierarchy_;
    OwnedList<DeviceLevel> levels_;
    Exchange exchange_;
    bool spare_has_callers_ghosts_ = false;
};

} // namespace

Candidate<PfmgCycle> make_device_cycle(StockSolver &stock) {
    Owned<DeviceCycle> cycle = make<DeviceCycle>(stock);
    const MPI_Comm comm = stock.hierarchy().levels[0].matrix.grid.comm;
    const char *obstacle = agree_on_obstacle(cycle->build(), comm);
    return {obstacle == nullptr ? std::move(cycle) : nullptr, obstacle};
}

} // namespace hypre_ep
