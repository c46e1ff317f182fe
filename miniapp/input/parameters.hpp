// SPDX-License-Identifier: Apache-2.0 OR MIT
// Uintah's <Parameters>, with its defaults. One table sends_first the file and the command line.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace miniapp {

struct Parameters {
    std::string solver = "smg";
    std::string preconditioner = "diagonal";
    double tolerance = 1e-10;
    int maxiterations = 75;
    double precond_tolerance = 0;
    int precond_maxiters = 1;
    int npre = 1;
    int npost = 1;
    int relax_type = 1;
    int skip = 0;
    int jump = 0;
    int logging = 0;
    int setup_frequency = 1;
    int update_coef_frequency = 1;
    int solve_frequency = 1;
    int steps = 12;
    std::optional<std::array<int, 3>> tile;

    bool is_krylov() const {
        return solver == "cg" || solver == "cbcg" || solver == "hybrid" || solver == "gmres";
    }
    bool has_fixed_count() const { return tolerance == 0 && (solver == "cg" || solver == "cbcg"); }
    bool uses(const std::string &method) const {
        return (is_krylov() ? preconditioner : solver) == method;
    }
    bool uses_multigrid() const { return uses("pfmg") || uses("smg") || uses("sparsemsg"); }
};

struct ParameterTag {
    std::string name;
    std::string option; // the name in the usual style of options, if that differs
    std::string help;
    std::function<void(Parameters &, const std::string &)> set;
};

const std::vector<ParameterTag> &parameter_tags();

} // namespace miniapp
