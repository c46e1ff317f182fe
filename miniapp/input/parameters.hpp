// SPDX-License-Identifier: Apache-2.0 OR MIT
// Uintah's <Parameters>, with its defaults. One table serves the file and the command line.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace miniapp {

// By method, and then by the name of hypre's setter.
using CapturedSettings = std::map<std::string, std::map<std::string, double>>;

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
    CapturedSettings captured_solvers;
    CapturedSettings captured_preconditioners;
    bool is_cycle = false; // the application calls it from a Krylov loop of its own
    bool has_own_loop =
        false; // the Krylov solver stands for that loop, so hypre must not take it over

    bool is_krylov() const {
        return solver == "cg" || solver == "cbcg" || solver == "hybrid" || solver == "gmres" ||
               solver == "flexgmres" || solver == "lgmres" || solver == "bicgstab";
    }
    // Whether the solver has this setting from a capture, and it is zero or not.
    bool has_captured(const std::string &name, bool is_on) const {
        const auto method = captured_solvers.find(solver);
        return method != captured_solvers.end() && method->second.count(name) > 0 &&
               (method->second.at(name) != 0) == is_on;
    }
    bool has_absolute_tolerance() const {
        return has_captured("AbsoluteTol", true) || has_captured("StopCrit", true) ||
               has_captured("AbsoluteTolFactor", true) ||
               has_captured("PCGAbsoluteTolFactor", true);
    }
    bool uses_preconditioned_norm() const { return has_captured("TwoNorm", false); }
    bool has_fixed_count() const {
        return is_cycle || (tolerance == 0 && (solver == "cg" || solver == "cbcg" ||
                                               captured_solvers.count(solver) > 0));
    }
    bool computes_no_residual() const { return has_fixed_count() && !is_krylov(); }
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
