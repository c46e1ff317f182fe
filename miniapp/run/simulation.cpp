// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/run/simulation.hpp"

#include "miniapp/input/text.hpp"
#include "miniapp/problem/model.hpp"
#include "miniapp/problem/printed/system.hpp"
#include "miniapp/run/library.hpp"
#include "miniapp/run/linear_system.hpp"
#include "miniapp/run/timing/solve_timer.hpp"

#include <numeric>
#include <sys/resource.h>

namespace miniapp {
namespace {

bool is_due(int step, int frequency) {
    return frequency != 0 && step % frequency == 0;
}

double sum_over_processes(double value) {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return value;
}

double peak_megabytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return sum_over_processes(static_cast<double>(usage.ru_maxrss) / 1024);
}

class Simulation {
public:
    Simulation(const World &world, const Input &input, const Pinning &pinning)
        : input_(input), ranks_(input, pinning) {
        const std::vector<PatchSet> shares = process_shares(input, world.size);
        const std::vector<PatchSet> own_shares = endpoint_shares(input, shares[world.rank]);
        patches_.reserve(patch_count(shares[world.rank]));
        for (const PatchSet &share : own_shares) {
            std::vector<Patch *> own;
            for (const Patch &patch : patches_of(input.grid, share)) {
                own.push_back(&patches_.emplace_back(patch));
            }
            systems_.push_back(std::make_unique<LinearSystem>(input, std::move(own)));
        }
        halo_ = std::make_unique<HaloExchange>(input.grid, shares, patches_);
        if (input.is_printed()) {
            equation_ = std::make_unique<PrintedSystem>(world, input, patches_, *halo_);
        } else {
            use_model(world);
        }
    }

    Result run() {
        for (int number = 1; number <= input_.timesteps && result_.correct(); ++number) {
            if (is_due(number, input_.parameters.solve_frequency)) {
                result_.steps.push_back(take_step(number));
            }
        }
        // Each rank destroys its own objects.
        ranks_.run([&](int endpoint, MPI_Comm) { systems_[endpoint].reset(); });
        result_.peak_megabytes = peak_megabytes();
        return result_;
    }

private:
    template <class Action>
    double on_each_rank(const Action &action) {
        return ranks_.run([&](int endpoint, MPI_Comm comm) { action(*systems_[endpoint], comm); });
    }

    // For an action that returns its own seconds. Returns the slowest rank's.
    template <class Action>
    double most_seconds(const Action &action) {
        std::vector<double> seconds(systems_.size());
        ranks_.run(
            [&](int endpoint, MPI_Comm) { seconds[endpoint] = action(*systems_[endpoint]); });
        double most = *std::max_element(seconds.begin(), seconds.end());
        MPI_Allreduce(MPI_IN_PLACE, &most, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
        return most;
    }

    void use_model(const World &world) {
        auto model = std::make_unique<ModelEquation>(input_);
        for (const Patch &patch : patches_) {
            result_.solid_cells += model->solid_cells(patch.box);
        }
        MPI_Allreduce(MPI_IN_PLACE, &result_.solid_cells, 1, MPI_LONG_LONG, MPI_SUM,
                      MPI_COMM_WORLD);
        world.check_on_all([&] {
            if (result_.solid_cells == input_.grid.cells()) {
                throw InputError(input_.file +
                                 ": the solids fill every cell, so there is nothing to solve");
            }
        });
        // Only solids can cut a part off from an open side.
        if (weights_of(input_).is_closed() || result_.solid_cells > 0) {
            singular_parts_ = SingularParts(*model, patches_, *halo_);
        }
        result_.singular_parts = singular_parts_.count();
        equation_ = std::move(model);
    }

    void make_rhs(int step) {
        for (Patch &patch : patches_) {
            patch.rhs = equation_->source(patch.box, step);
            patch.guess = equation_->guess(patch.box);
        }
        singular_parts_.remove_means(patches_);
    }

    void prepare_matrix(Step &step) {
        if (step.rebuilt) {
            step.setup_seconds += on_each_rank(
                [](LinearSystem &system, MPI_Comm comm) { system.create_matrix(comm); });
        }
        if (step.matrix_written) {
            matrix_step_ = step.number;
            step.write_seconds += most_seconds(
                [&](LinearSystem &system) { return system.write_matrix(*equation_, step.number); });
        }
        // Only symmetric storage reads coefficients from a box's ghosts.
        const bool ghosts_are_stale =
            !step.rebuilt && step.matrix_written && input_.symmetric && input_.matrix_changes();
        const bool reassemble = ghosts_are_stale && input_.reassemble;
        if (step.rebuilt || reassemble) {
            step.setup_seconds +=
                on_each_rank([](LinearSystem &system, MPI_Comm) { system.assemble_matrix(); });
        }
        result_.reassembled = result_.reassembled || reassemble;
    }

    void solve(Step &step) {
        std::vector<double> waits(systems_.size());
        step.solve_seconds += ranks_.run([&](int endpoint, MPI_Comm) {
            const SolveTimer timer(input_.timers);
            const Convergence outcome = systems_[endpoint]->solve();
            waits[endpoint] = timer.waiting_seconds();
            if (endpoint == 0) {
                step.iterations = outcome.iterations;
                step.reported_residual = outcome.residual;
                step.cycle_seconds = outcome.cycle_seconds;
                result_.timings = timings_so_far();
            }
        });
        step.waiting_seconds +=
            sum_over_processes(std::accumulate(waits.begin(), waits.end(), 0.0)) /
            input_.planned_processes / input_.endpoints;
    }

    Step take_step(int number) {
        const Parameters &parameters = input_.parameters;
        Step step;
        step.number = number;
        step.rebuilt = result_.steps.empty() || is_due(number, parameters.setup_frequency);
        step.matrix_written =
            step.rebuilt || (!input_.writes_matrix_once &&
                             is_due(number, std::max(1, parameters.update_coef_frequency)));

        make_rhs(number);
        prepare_matrix(step);
        step.write_seconds += on_each_rank(
            [&](LinearSystem &system, MPI_Comm comm) { system.write_vectors(comm, step.rebuilt); });
        if (step.rebuilt) {
            step.setup_seconds += on_each_rank(
                [](LinearSystem &system, MPI_Comm comm) { system.set_up_solver(comm); });
        }
        solve(step);
        for (int call = 1; parameters.is_cycle && call < input_.solves_per_setup; ++call) {
            step.write_seconds += on_each_rank(
                [](LinearSystem &system, MPI_Comm comm) { system.write_vectors(comm, false); });
            solve(step);
        }
        if (result_.steps.empty() && !input_.print_folder.empty()) {
            on_each_rank(
                [&](LinearSystem &system, MPI_Comm) { system.print(input_.print_folder); });
        }
        step.read_seconds = most_seconds([](LinearSystem &system) {
            const double seconds = system.read_solution();
            system.destroy_grid_and_stencil();
            return seconds;
        });

        halo_->fill([&](size_t patch) { return patches_[patch].solution.data(); });
        step.verification = verify(input_, *equation_, singular_parts_, matrix_step_, patches_,
                                   step.reported_residual);
        return step;
    }

    const Input &input_;
    Ranks ranks_;
    std::vector<Patch> patches_;
    std::vector<std::unique_ptr<LinearSystem>> systems_;
    std::unique_ptr<HaloExchange> halo_;
    std::unique_ptr<Equation> equation_;
    SingularParts singular_parts_;
    int matrix_step_ = 0; // the step whose matrix hypre holds
    Result result_;
};

} // namespace

Result simulate(const World &world, const Input &input, const Pinning &pinning) {
    Result result = Simulation(world, input, pinning).run();
    result.thread_cpus = pinning.cpus();
    result.hosts = world.hosts();
    return result;
}

} // namespace miniapp
