// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/simulation.hpp"

#include "miniapp/library.hpp"
#include "miniapp/linear_system.hpp"
#include "miniapp/neighbours.hpp"

#include <numeric>
#include <sys/resource.h>

namespace miniapp {
namespace {

bool is_due(int step, int frequency) {
    return frequency != 0 && step % frequency == 0;
}

double peak_megabytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    double megabytes = static_cast<double>(usage.ru_maxrss) / 1024;
    MPI_Allreduce(MPI_IN_PLACE, &megabytes, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return megabytes;
}

class Simulation {
public:
    Simulation(const Input &input, const Pinning &pinning)
        : input_(input), model_(input), assignment_{input.grid.patch_count(), 1, input.endpoints},
          ranks_(input, pinning) {
        int process = 0;
        MPI_Comm_rank(MPI_COMM_WORLD, &process);
        MPI_Comm_size(MPI_COMM_WORLD, &assignment_.processes);
        const long long first = assignment_.first_patch(process, 0);
        for (long long number = first; number < assignment_.first_patch(process, input.endpoints);
             ++number) {
            patches_.push_back({input.grid.patch(number), {}, {}});
        }
        for (int endpoint = 0; endpoint < input.endpoints; ++endpoint) {
            std::vector<Patch *> own(assignment_.first_patch(process, endpoint + 1) -
                                     assignment_.first_patch(process, endpoint));
            std::iota(own.begin(), own.end(),
                      patches_.data() + (assignment_.first_patch(process, endpoint) - first));
            systems_.emplace_back(input, std::move(own));
        }
    }

    Result run() {
        for (int number = 1; number <= input_.timesteps && result_.correct(); ++number) {
            if (is_due(number, input_.parameters.solve_frequency)) {
                result_.steps.push_back(take_step(number));
            }
        }
        each([](LinearSystem &system, MPI_Comm) { system.destroy(); });
        result_.peak_megabytes = peak_megabytes();
        return result_;
    }

private:
    template <class Action>
    double each(const Action &action) {
        return ranks_.run([&](int endpoint, MPI_Comm comm) { action(systems_[endpoint], comm); });
    }

    // Each block's source sums to zero, so each connected part of the grid has a solution.
    void make_rhs(int step) {
        std::vector<double> sums(input_.grid.blocks.size());
        for (Patch &patch : patches_) {
            patch.rhs = model_.source(patch.box, step);
            sums[input_.grid.block_of(patch.box.lower)] +=
                static_cast<double>(std::accumulate(patch.rhs.begin(), patch.rhs.end(), 0.0L));
        }
        if (!model_.singular()) {
            return;
        }
        MPI_Allreduce(MPI_IN_PLACE, sums.data(), static_cast<int>(sums.size()), MPI_DOUBLE, MPI_SUM,
                      MPI_COMM_WORLD);
        for (Patch &patch : patches_) {
            const int block = input_.grid.block_of(patch.box.lower);
            const double mean =
                sums[block] / static_cast<double>(input_.grid.blocks[block].box.cells());
            for (double &value : patch.rhs) {
                value -= mean;
            }
        }
    }

    void prepare_matrix(Step &step) {
        if (step.rebuilt) {
            step.setup_seconds +=
                each([](LinearSystem &system, MPI_Comm comm) { system.create_matrix(comm); });
        }
        if (step.matrix_written) {
            matrix_step_ = step.number;
            each([&](LinearSystem &system, MPI_Comm) { system.write_matrix(model_, step.number); });
        }
        // Only symmetric storage reads coefficients from a box's ghosts, and only the plume moves.
        const bool ghosts_are_stale =
            !step.rebuilt && step.matrix_written && input_.symmetric && input_.problem == "plume";
        const bool reassemble = ghosts_are_stale && input_.reassemble;
        if (step.rebuilt || reassemble) {
            step.setup_seconds +=
                each([](LinearSystem &system, MPI_Comm) { system.assemble_matrix(); });
        }
        result_.reassembled = result_.reassembled || reassemble;
    }

    Step take_step(int number) {
        const Parameters &parameters = input_.parameters;
        Step step;
        step.number = number;
        step.rebuilt = result_.steps.empty() || is_due(number, parameters.setup_frequency);
        step.matrix_written =
            step.rebuilt || is_due(number, std::max(1, parameters.update_coef_frequency));

        make_rhs(number);
        prepare_matrix(step);
        each(
            [&](LinearSystem &system, MPI_Comm comm) { system.write_vectors(comm, step.rebuilt); });
        if (step.rebuilt) {
            step.setup_seconds +=
                each([](LinearSystem &system, MPI_Comm comm) { system.set_up_solver(comm); });
        }
        std::vector<Convergence> outcomes(systems_.size());
        step.solve_seconds = ranks_.run(
            [&](int endpoint, MPI_Comm) { outcomes[endpoint] = systems_[endpoint].solve(); });
        step.iterations = outcomes[0].iterations;
        step.reported_residual = outcomes[0].residual;
        each([](LinearSystem &system, MPI_Comm) {
            system.read_solution();
            system.destroy_grid_and_stencil();
        });

        fetch_neighbours(input_.grid, assignment_, patches_);
        step.verdict = verify(input_, model_, matrix_step_, patches_);
        return step;
    }

    const Input &input_;
    Model model_;
    Assignment assignment_;
    Ranks ranks_;
    std::vector<Patch> patches_;
    std::vector<LinearSystem> systems_;
    int matrix_step_ = 0; // the step whose matrix hypre holds
    Result result_;
};

} // namespace

Result simulate(const Input &input, const Pinning &pinning) {
    Result result = Simulation(input, pinning).run();
    result.thread_cpus = pinning.cpus();
    return result;
}

} // namespace miniapp
