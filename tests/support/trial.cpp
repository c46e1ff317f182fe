// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "tests/support/trial.hpp"

#include <numeric>
#include <sstream>

#ifndef CALLS_STOCK
#include <HYPRE_parallel_for.h>
#include <HYPRE_switches.h>
#endif

namespace {

void draw_bounds(Random &random, Problem &problem) {
    const int longest = problem.ndim == 3 ? 18 : 48;
    const int common_origin = random.pick({0, 1});
    const bool any_origin = random.one_in(3);
    const bool powers_of_two = random.one_in(2);
    for (int axis = 0; axis < problem.ndim; ++axis) {
        const int side = random.one_in(5) ? random.between(1, 4)
                         : powers_of_two  ? random.pick({8, 16})
                                          : random.between(5, longest);
        problem.bounds.lower[axis] = any_origin ? random.between(-20, 20) : common_origin;
        problem.bounds.upper[axis] = problem.bounds.lower[axis] + side - 1;
        problem.period[axis] = random.one_in(4) ? side : 0;
    }
}

// Returns each patch's colour on a checkerboard.
std::vector<int> cut_evenly(Random &random, const Problem &problem, std::vector<Box> &patches) {
    Box places;
    for (int axis = 0; axis < problem.ndim; ++axis) {
        places.upper[axis] = random.between(1, std::min(4, problem.bounds.size(axis))) - 1;
    }
    std::vector<int> colours;
    places.for_each([&](const Index &place) {
        Box &patch = patches.emplace_back();
        for (int axis = 0; axis < 3; ++axis) {
            const auto start = [&](int number) {
                return problem.bounds.lower[axis] +
                       problem.bounds.size(axis) * number / places.size(axis);
            };
            patch.lower[axis] = start(place[axis]);
            patch.upper[axis] = start(place[axis] + 1) - 1;
        }
        colours.push_back(place[0] + place[1] + place[2]);
    });
    return colours;
}

void draw_boxes(Random &random, Problem &problem) {
    std::vector<Box> patches;
    std::vector<int> colours;
    if (random.one_in(2)) {
        colours = cut_evenly(random, problem, patches);
    } else {
        cut(random, problem.bounds, random.between(0, 5), problem.ndim, patches);
        colours.resize(patches.size());
        std::iota(colours.begin(), colours.end(), 0);
    }
    std::array<int, test_ranks> order{0, 1, 2, 3};
    for (int rank = 1; rank < test_ranks; ++rank) {
        std::swap(order[rank], order[random.between(0, rank)]);
    }
    const int busy_ranks = random.pick({1, 2, 2, 3, 4, 4});
    const bool holes = random.one_in(4);
    const bool interleaved = random.one_in(3);
    for (size_t i = 0; i < patches.size(); ++i) {
        if (i == 0 || !holes || !random.one_in(4)) {
            problem.boxes.push_back(patches[i]);
            problem.owners.push_back(
                order[interleaved ? colours[i] % busy_ranks : i * busy_ranks / patches.size()]);
        }
    }
    problem.mark_cells();
}

void draw_matrix(Random &random, Problem &problem) {
    problem.symmetric = random.one_in(2);
    problem.uniform = random.one_in(2);
    problem.self_coupled = random.one_in(2);
    problem.shift = random.one_in(2) ? 0 : 0.02;
    problem.rhs_in_range = true;
    problem.solid_one_in = random.one_in(5) ? random.pick({4, 20}) : 0;
    problem.matrix_scale = (random.one_in(4) ? -1 : 1) * random.pick({1., 1., 0x1p-140, 0x1p140});
    for (int axis = 0; axis < problem.ndim; ++axis) {
        problem.strength[axis] =
            problem.uniform ? random.pick({1., 1., 4.}) : random.between(300, 1300) / 1000.0;
    }
    if (problem.ndim > 1 && random.one_in(6)) {
        problem.strength[random.between(0, problem.ndim - 1)] = 0;
    }
}

void draw_solver(Random &random, Problem &problem) {
    Method inner = random.one_in(3) ? random.pick({Method::smg, Method::smg, Method::sparse_msg,
                                                   Method::jacobi, Method::diagonal, Method::ilu})
                                    : Method::pfmg;
    if (problem.ndim == 1 && inner != Method::ilu) {
        inner = Method::jacobi;
    }
    const bool alone = inner != Method::diagonal && inner != Method::ilu && random.one_in(4);
    problem.preconditioner = alone ? Method::none : inner;
    problem.solver = alone ? inner
                     : random.one_in(2)
                         ? Method::pcg
                         : random.pick({Method::gmres, Method::flex_gmres, Method::lgmres,
                                        Method::bicgstab, Method::hybrid, Method::cbcg});
    if (problem.ndim == 1 && random.one_in(2)) {
        problem.solver = Method::cyclic_reduction;
        problem.preconditioner = Method::none;
    }
    problem.reach = inner == Method::pfmg && random.one_in(4) ? problem.ndim : 1;
    problem.relax_type = random.between(0, problem.reach == 1 ? 3 : 1);
    problem.rap_type = problem.reach == 1 && random.one_in(4) ? 1 : 0;
    problem.skip = random.between(0, 1);
    problem.npre = problem.npost = random.pick({1, 1, 2});
    problem.max_levels = random.one_in(10) ? random.between(1, 4) : 0;
    problem.zero_guess = std::abs(problem.matrix_scale) != 1 || random.one_in(2);
    problem.rel_change = random.one_in(6);
    problem.max_iterations = random.pick({3, 25});
}

Switches draw_switches(Random &random) {
    Switches switches;
    switches.merge_boxes = random.one_in(5) ? 0 : 1;
    switches.merge_copies = random.one_in(6) ? 0 : 1;
    switches.fused = random.one_in(8) ? 0 : 1;
    switches.single = random.one_in(3);
    switches.gather_cells = random.pick({0, 8, 128, 128, 1024});
    switches.gather_ranks = random.pick({2, 64});
    switches.team_size = random.pick({1, 1, 1, 2});
    switches.huge_pages = random.between(0, 1);
    switches.overlap = random.pick({"auto", "always", "never"});
    switches.emulation = random.one_in(10) ? random.pick({"staged", "direct"}) : "off";
    switches.progress = random.one_in(10) ? "funneled" : "auto";
    return switches;
}

// The first rank's figures are the ones that are checked, so it always logs and asks.
void draw_calls(Random &random, Problem &problem) {
    const auto early = [&] {
        return static_cast<Early>(random.one_in(2) ? 0 : random.between(0, 3));
    };
    problem.early_matrix = early();
    problem.early_vectors = early();
    problem.early_ranks = random.one_in(4) ? random.between(1, 14) : ~0U;
    problem.twin_grid = random.one_in(3);
    problem.by_box_number = random.one_in(3);
    problem.idle_ranks_skip = random.one_in(2);
    problem.logging_ranks = random.pick({1U, 5U, ~0U});
    problem.asking_ranks = random.pick({1U, ~0U});
}

// Matrices and calls on which single precision, aggregates or a tight limit may fail.
void draw_difficulty(Random &random, Problem &problem) {
    const bool is_krylov = problem.preconditioner != Method::none;
    problem.wraps_preconditioner = is_krylov && random.one_in(3);
    // Hybrid measures in its preconditioner's norm, which here is far from the true residual's.
    problem.solver = problem.solver == Method::hybrid ? Method::lgmres : problem.solver;
    switch (random.between(0, 5)) {
    case 0:
        (is_krylov ? problem.preconditioner : problem.solver) = Method::smg;
        problem.max_iterations = random.between(5, 8);
        problem.growth = random.pick({1.0, 1.3, 2.0});
        problem.tolerance = random.pick({1e-3, 1e-5});
        break;
    case 1:
        problem.shift = random.pick({1e-7, 1e-9, 1e-11});
        problem.matrix_scale *= std::abs(problem.matrix_scale) == 1 && problem.zero_guess
                                    ? random.pick({1.0, 1e70})
                                    : 1;
        problem.rhs_in_range = random.one_in(2);
        // Otherwise x is huge, and the tolerance must stay above the rounding of A x.
        problem.jumps = problem.rhs_in_range ? problem.jumps : Jumps::none;
        problem.tolerance =
            std::max(problem.tolerance, problem.rhs_in_range ? 0 : 1e-14 / problem.shift);
        break;
    case 2:
        problem.penalty = random.pick({1e6, 1e14});
        problem.shift = 1e-6;
        problem.zero_guess = true;
        problem.rhs_in_range = random.one_in(3);
        break;
    case 3:
        problem.reach = uses(problem, Method::pfmg) ? random.between(2, problem.ndim) : 1;
        problem.relax_type = 1;
        problem.rap_type = 0;
        break;
    case 4:
        if (problem.solver != Method::pcg && problem.solver != Method::cbcg) {
            problem.symmetric = false;
            problem.third_order_wall = random.one_in(2);
            problem.advection = random.pick({0.0, 0.02, 0.2, 5.0});
            problem.fixed_walls = random.one_in(2);
        }
        break;
    default:
        problem.jumps = Jumps::speckles;
        problem.jump = random.pick({1e-5, 1e2, 1e5});
    }
}

} // namespace

#ifndef CALLS_STOCK
void Switches::apply() const {
    HYPRE_SetMergeBoxes(merge_boxes);
    HYPRE_SetMergeCopies(merge_copies);
    HYPRE_SetFused(fused);
    HYPRE_SetCycle(cycle);
    HYPRE_SetPrecision(single ? "single" : "double");
    HYPRE_SetGatherCells(gather_cells);
    HYPRE_SetGatherRanks(gather_ranks);
    HYPRE_SetTeamSize(team_size);
    HYPRE_SetHugePages(huge_pages);
    HYPRE_SetOverlap(overlap);
    HYPRE_SetEmulateDevice(emulation);
    HYPRE_SetProgress(progress);
}
#endif

std::string Trial::describe() const {
    std::ostringstream text;
    text << problem.describe() << "; " << switches.cycle << ", merge " << switches.merge_boxes
         << "," << switches.merge_copies << ", fused " << switches.fused << ", single "
         << switches.single << ", gather " << switches.gather_cells << "," << switches.gather_ranks
         << ", team " << switches.team_size << ", overlap " << switches.overlap << ", device "
         << switches.emulation << ", traps " << traps << ", processes with endpoints "
         << layout.size() << ", other switches on " << other_processes;
    return text.str();
}

Trial draw_trial(unsigned seed) {
    Random random(seed);
    Trial trial;
    trial.problem.seed = seed;
    trial.problem.ndim = random.one_in(20) ? 1 : random.pick({2, 3, 3});
    draw_bounds(random, trial.problem);
    draw_boxes(random, trial.problem);
    draw_matrix(random, trial.problem);
    draw_solver(random, trial.problem);
    trial.switches = draw_switches(random);
    if (random.one_in(3)) {
        trial.layout = random.pick<Layout>({{4}, {2, 2}, {1, 3}, {3, 3}});
    }
    trial.traps = random.one_in(2);
    // Only a lone device runs an iteration whole.
    if (trial.switches.emulation != std::string("off") && random.one_in(3)) {
        trial.layout = {1};
    }
    draw_calls(random, trial.problem);
    trial.other_switches = draw_switches(random);
    trial.other_processes = random.one_in(4) ? 2 * random.between(1, 7) : 0;
    return trial;
}

Trial draw_compact_trial(unsigned seed) {
    Trial trial = draw_trial(seed);
    Random random(~seed);
    Problem &problem = trial.problem;
    trial.switches.cycle = "compact";
    trial.switches.single = false;
    trial.switches.fused = 1;
    trial.other_switches.cycle = seed % 8 == 0 ? "stock" : "compact";
    problem.reach = 1;
    for (Method *method : {&problem.solver, &problem.preconditioner}) {
        const bool is_local =
            *method == Method::jacobi || *method == Method::diagonal || *method == Method::ilu;
        *method = is_local && problem.ndim > 1 ? Method::pfmg : *method;
    }
    trial.switches.gather_cells = random.pick({0, 1, 8, 128});
    if (problem.ndim > 1 && random.one_in(8)) {
        for (int axis = 0; axis < problem.ndim; ++axis) {
            const int side = problem.bounds.size(axis) * 2 + random.between(0, 1);
            problem.bounds.upper[axis] = problem.bounds.lower[axis] + side - 1;
            problem.period[axis] = problem.period[axis] > 0 ? side : 0;
        }
        problem.boxes.clear();
        problem.owners.clear();
        draw_boxes(random, problem);
    }
    if (random.one_in(2)) {
        problem.jumps = random.pick({Jumps::blocks, Jumps::sheets, Jumps::drops, Jumps::channels});
        problem.jump = random.pick({1e-6, 1e-3, 0.1, 10.0, 1e3, 1e6});
    }
    const bool needs_symmetry = problem.solver == Method::pcg || problem.solver == Method::cbcg ||
                                problem.solver == Method::hybrid;
    if (!needs_symmetry && random.one_in(3)) {
        problem.symmetric = false;
        problem.row_scale = random.pick({RowScale::volume, RowScale::diagonal});
    }
    problem.solid_diagonal = random.pick({1.0, 1.0, 1e-9, 1e3});
    problem.preconditioner_cycles = random.one_in(8) ? 3 : 1;
    problem.max_iterations = random.pick({20, 60});
    problem.tolerance = random.pick({1e-4, 1e-7, 1e-10});
    if (problem.ndim > 1 && random.one_in(2)) {
        draw_difficulty(random, problem);
    }
    return trial;
}

Trial draw_nearly_singular_trial(unsigned seed) {
    Random random(seed);
    Trial trial;
    Problem &problem = trial.problem;
    problem.seed = seed;
    problem.ndim = random.pick({2, 3});
    for (int axis = 0; axis < problem.ndim; ++axis) {
        problem.bounds.upper[axis] = random.between(3, problem.ndim == 2 ? 20 : 9);
    }
    problem.boxes = {problem.bounds};
    problem.owners = {0};
    problem.mark_cells();
    problem.uniform = problem.rhs_in_range = true;
    problem.symmetric = random.one_in(2);
    problem.shift = random.pick({1e-6, 1e-9, 1e-12});
    if (random.one_in(2)) {
        problem.jumps = Jumps::drops;
        problem.jump = random.pick({1e20, 1e16, 1e12, 1e-20});
    } else {
        problem.grading = random.pick({1e3, 1e6, 1e9, 1e12});
    }
    problem.solver = random.pick({Method::pfmg, Method::pfmg, Method::smg, Method::pcg});
    problem.preconditioner = problem.solver == Method::pcg ? Method::pfmg : Method::none;
    problem.relax_type = random.pick({1, 1, 2});
    problem.skip = 1;
    problem.max_iterations = 60;
    problem.tolerance = 1e-8;
    trial.switches.cycle = random.one_in(4) ? "compact" : "stock";
    trial.layout = {1};
    return trial;
}

bool has_period_that_turns_odd(const Problem &problem) {
    return std::any_of(problem.period.begin(), problem.period.end(),
                       [](int period) { return (period & (period - 1)) != 0; });
}

void keep_within_stocks_reach(Problem &problem) {
    if (uses(problem, Method::sparse_msg)) {
        long long cells = 0;
        for (const Box &box : problem.boxes) {
            cells += box.cells();
        }
        if (cells < problem.bounds.cells() || problem.period != Index{}) {
            (problem.solver == Method::sparse_msg ? problem.solver : problem.preconditioner) =
                Method::pfmg;
        }
    }
    // With such periods, SMG's ranks can disagree on their messages.
    if ((uses(problem, Method::smg) || problem.solver == Method::cyclic_reduction) &&
        has_period_that_turns_odd(problem)) {
        problem.owners.assign(problem.owners.size(), problem.owners.back());
    }
}
