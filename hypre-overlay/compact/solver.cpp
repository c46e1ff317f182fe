// SPDX-License-Identifier: Apache-2.0 OR MIT
// The set-up, and the rule for when the solver stands in and how.
#include "ep/compact/solver.hpp"

#include "ep/compact/krylov/cg.hpp"
#include "ep/compact/krylov/cycles.hpp"
#include "ep/compact/krylov/rate_monitor.hpp"
#include "ep/grid/constant_rows.hpp"
#include "ep/halo/gathering.hpp"

#include <iterator>

namespace hypre_ep::compact {
namespace {

constexpr const char *obstacle_elsewhere = "another rank cannot fuse, or has it switched off";

class CompactSolver final : public Solver {
public:
    const char *allocate(const Grid &grid, double gather_cells, const Options &options) {
        Owned<Level> given = make<Level>();
        const char *obstacle =
            given->layout.read(grid, least_cells_for(gather_cells), finest_.boxes.origin);
        const double here = obstacle != nullptr ? 1 : 0;
        double anywhere = 0;
        mpi::max(&here, &anywhere, 1, grid.comm);
        if (anywhere != 0) {
            return obstacle != nullptr ? obstacle : obstacle_elsewhere;
        }
        hierarchy_.least_cells = least_cells_for(gather_cells);
        hierarchy_.finest_cells = given->layout.cells;
        finest_.allocate(std::move(given), hierarchy_);
        options_ = options;
        ranks_ = mpi::size(grid.comm);
        std::copy_n(grid.period, 3, period_);
        backend_ = (options.make_backend != nullptr ? options.make_backend
                    : device::in_use()              ? make_device_backend
                                                    : make_simd_backend)(finest_);
        return nullptr;
    }

    // Local. If all ranks say yes, the grid is the same.
    bool fits(const Grid &grid, const Options &options) const {
        const Layout &layout = finest_.given->layout;
        const CallerBoxes &boxes = finest_.boxes;
        size_t same = 0;
        size_t all = 0;
        for_each_box(grid.boxes, [&](Int number, const Region &cells) {
            same += all < boxes.size() && boxes[all].number == number &&
                            boxes[all].cells.moved(boxes.origin) == cells
                        ? 1
                        : 0;
            ++all;
        });
        return same == all && all == boxes.size() &&
               std::equal(period_, period_ + 3, grid.period) && layout.comm == grid.comm &&
               layout.self == mpi::rank(grid.comm) && ranks_ == mpi::size(grid.comm) &&
               layout.is_on_device == device::in_use() &&
               options_.make_backend == options.make_backend;
    }
    // A communicator's handle may have passed to another, whose ranks come from different solvers.
    double hash_of_boxes() const {
        const Int(&origin)[3] = finest_.boxes.origin;
        return finest_.given->layout.hash +
               std::ldexp(origin[0] + M_E * origin[1] + M_PI * origin[2], 20);
    }
    bool gathers_at(double gather_cells) const {
        return hierarchy_.least_cells == least_cells_for(gather_cells);
    }

    const char *refresh(const Matrix &a) override {
        const Phase phase("Compact set-up");
        ConstantRows constants;
        if (const char *obstacle = finest_.read(constants.expand(a), backend_->can_share_rows())) {
            return obstacle;
        }
        hierarchy_.coarsen();
        backend_->note_new_levels(hierarchy_);
        is_precise_ = false;
        return nullptr;
    }

    Outcome solve(System &system, const Goal &goal) override {
        Steps steps(hierarchy_, finest_, *backend_, system);
        if (goal.use == Goal::krylov ||
            (goal.use == Goal::alone && goal.tolerance >= least_tolerance && goal.limit > 1)) {
            return conjugate_gradients(steps, goal);
        }
        if (finest_.factors.is_wide) {
            return {Outcome::unwatched};
        }
        // A plain GMRES around a cycle on floats would report a residual that it does not have.
        if (sizeof(Real) > sizeof(float) && !is_single_precision) {
            steps.use_doubles();
        }
        const double r_squared = steps.begin(goal.zero_guess ? nullptr : &system.x);
        if (!std::isfinite(r_squared) || !std::isfinite(steps.b_squared)) {
            return {Outcome::failed};
        }
        if (steps.b_squared == 0 && goal.tolerance > 0) {
            return {Outcome::zero_b};
        }
        return repeat_cycle(steps, goal, r_squared, is_precise_);
    }

    void describe(const char *name) const override {
        report_once(
            finest_.given->layout.comm,
            "%s: compact cycle on %zu levels%s%s%s%s%s; the smoother's settings are ignored", name,
            hierarchy_.levels.size() + hierarchy_.graphs.size(),
            hierarchy_.graphs.size() > 0 ? ", with split aggregates" : "",
            finest_.factors.is_near ? ", from the nearest symmetric 7-point matrix" : "",
            finest_.factors.is_weighted ? ", with scaled rows" : "",
            finest_.factors.has_shared_rows ? ", with equal rows stored once" : "",
            finest_.given->layout.is_on_device ? ", on the device" : "");
    }

    // Both are the same on all ranks.
    double set_up_number = 0;
    bool is_single_precision = false;

private:
    // The setting counts PFMG's cells, each of which costs several of this cycle's.
    static double least_cells_for(double gather_cells) { return 8 * gather_cells; }

    Options options_;
    Int ranks_ = 0;
    Int period_[3]{};
    Hierarchy hierarchy_;
    Finest finest_;
    Owned<Backend> backend_;
    bool is_precise_ = false; // for single cycles, on this matrix's values
};

// The least and the most of each rank's value.
struct Range {
    explicit Range(double value = 0) : most(value), minus_least(-value) {}

    double least() const { return -minus_least; }
    bool is_same() const { return least() == most; }

    double most;
    double minus_least;
};

} // namespace

const char *Outcome::obstacle() const {
    switch (end) {
    case slow:
        return "it has converged slowly on this matrix";
    case late:
        return "it would not meet the tolerance within the iteration limit";
    case imprecise:
        return "the matrix is too near singular for single cycles in single precision";
    case unwatched:
        return "on a stencil of more than 7 points it needs its own Krylov loop";
    default:
        return "the residual has stalled at the level of rounding, or is not finite";
    }
}

Choice set_up(const Matrix &a, const Options &options, Owned<Solver> earlier) {
    Owned<CompactSolver> solver(static_cast<CompactSolver *>(earlier.release()));
    std::atomic<long long> &set_ups = current_context().compact_set_ups;
    const Range here[] = {
        Range(options.is_wanted ? 1 : 0),
        Range(options.obstacle != nullptr ? 1 : 0),
        Range(device::in_use() ? 1 : 0),
        Range(cells_to_gather()),
        Range(settings().single_precision ? 1 : 0),
        Range(solver != nullptr && solver->fits(a.grid, options) ? solver->set_up_number : 0),
        Range(solver != nullptr ? solver->hash_of_boxes() : 0),
        Range(static_cast<double>(++set_ups))};
    Range all[std::size(here)];
    mpi::max(&here[0].most, &all[0].most, 2 * std::size(here), a.grid.comm);
    const auto &[wish, obstacle, on_device, gather_cells, single, earlier_number, earlier_boxes,
                 number] = all;
    if (wish.most == 0) {
        return {};
    }
    if (!wish.is_same()) {
        return {nullptr, "the ranks disagree on HYPRE_EP_CYCLE"};
    }
    if (obstacle.most != 0) {
        return {nullptr, options.obstacle != nullptr ? options.obstacle : obstacle_elsewhere};
    }
    if (!on_device.is_same()) {
        return {nullptr, "only some ranks use a device"};
    }

    const char *found = nullptr;
    if (earlier_number.most == 0 || !earlier_number.is_same() || !earlier_boxes.is_same() ||
        !solver->gathers_at(gather_cells.least())) {
        solver = nullptr;
        solver = make<CompactSolver>();
        found = solver->allocate(a.grid, gather_cells.least(), options);
    }
    set_ups = static_cast<long long>(solver->set_up_number = number.most);
    solver->is_single_precision = single.least() > 0;
    found = found != nullptr ? found : solver->refresh(a);
    return {found == nullptr ? std::move(solver) : nullptr, found};
}

} // namespace hypre_ep::compact
