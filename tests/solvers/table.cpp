// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "tests/solvers/table.hpp"

namespace {

std::vector<std::pair<Method, Method>> all_methods() {
    std::vector<std::pair<Method, Method>> methods;
    for (const Method method : {Method::pfmg, Method::smg, Method::sparse_msg, Method::jacobi}) {
        methods.emplace_back(method, Method::none);
        methods.emplace_back(Method::pcg, method);
    }
    for (const Method method : {Method::gmres, Method::flex_gmres, Method::lgmres, Method::bicgstab,
                                Method::hybrid, Method::cbcg}) {
        methods.emplace_back(method, Method::pfmg);
    }
    methods.emplace_back(Method::pcg, Method::diagonal);
    methods.emplace_back(Method::gmres, Method::diagonal);
    methods.emplace_back(Method::pcg, Method::ilu);
    return methods;
}

// Those that change what the problem's solver does.
std::vector<Trial> ways_to_run(const Problem &problem) {
    std::vector<Trial> ways(2, Trial{problem, {}, {}});
    ways[1].switches.fused = 0;
    ways[1].layout = {2};
    if (uses(problem, Method::pfmg)) {
        ways.push_back({problem, {}, {2}});
        ways.back().switches.single = true;
    }
    if (has_multigrid(problem)) {
        ways.push_back({problem, {}, is_stationary(problem) ? Layout{2} : Layout()});
        ways.back().switches.cycle = "compact";
    }
    return ways;
}

} // namespace

void for_each_solver(const Problem &problem,
                     const std::function<void(const Problem &, const Run &)> &check) {
    Problem own = problem;
    for (const auto &[solver, preconditioner] : all_methods()) {
        own.solver = solver;
        own.preconditioner = preconditioner;
        for (const Trial &way : ways_to_run(own)) {
            INFO(way.describe());
            way.switches.apply();
            check(own, [&](const Program &program) {
                return way.layout.empty() ? on_processes(program)
                                          : on_endpoints(way.layout, program);
            });
        }
    }
}

Problem small_problem(const Index &cells) {
    Problem problem;
    problem.bounds = {{0, 0, 0}, {cells[0] - 1, cells[1] - 1, cells[2] - 1}};
    problem.boxes = {problem.bounds, problem.bounds};
    problem.boxes[0].upper[2] = cells[2] / 2 - 1;
    problem.boxes[1].lower[2] = cells[2] / 2;
    problem.owners = {0, 1};
    problem.strength = {1, 0.7, 0.4};
    problem.shift = 0.5;
    problem.max_iterations = 200;
    problem.steps = 3;
    problem.mark_cells();
    return problem;
}

bool is_stationary(const Problem &problem) {
    return problem.preconditioner == Method::none;
}
