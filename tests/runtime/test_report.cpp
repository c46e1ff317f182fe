// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "tests/support/comparison.hpp"

#include <algorithm>

TEST_CASE("the report says each thing once, however many solves there are") {
    Problem problem = cube_problem(8);
    const std::string one = report_of([&] { by_patched(problem); });
    const std::string many = report_of([&] {
        for (problem.max_iterations = 5; problem.max_iterations > 0; --problem.max_iterations) {
            by_patched(problem);
        }
    });
    CHECK(std::count(one.begin(), one.end(), '\n') > 3);
    CHECK(many == one);
}

TEST_CASE("the report names a solver that has no fast path") {
    Problem problem = cube_problem(8);
    CHECK(!mentions(report_of([&] { by_patched(problem); }), "no fast path"));
    problem.solver = Method::sparse_msg;
    CHECK(mentions(report_of([&] { by_patched(problem); }), "hypre-ep: SparseMSG: no fast path"));
}
