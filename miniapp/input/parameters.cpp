// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/input/parameters.hpp"

#include "miniapp/input/text.hpp"

namespace miniapp {
namespace {

constexpr int large = 10'000'000;

auto integer(int Parameters::*field, int low, int high) {
    return [=](Parameters &parameters, const std::string &text) {
        parameters.*field = parse_integer(text, low, high);
    };
}

auto tolerance(double Parameters::*field) {
    return [=](Parameters &parameters, const std::string &text) {
        parameters.*field = parse_real(text);
        if (parameters.*field < 0) {
            throw InputError("'" + trimmed(text) + "' is negative");
        }
    };
}

void set_solver(Parameters &parameters, const std::string &text) {
    const std::string name =
        parse_choice(text, {"smg", "pfmg", "sparsemsg", "cg", "pcg", "cbcg", "hybrid", "gmres",
                            "flexgmres", "lgmres", "bicgstab", "jacobi"});
    parameters.solver = name == "pcg" ? "cg" : name;
}

void set_preconditioner(Parameters &parameters, const std::string &text) {
    parameters.preconditioner =
        parse_choice(text, {"smg", "pfmg", "sparsemsg", "jacobi", "ilu", "diagonal", "none"});
}

} // namespace

const std::vector<ParameterTag> &parameter_tags() {
    using P = Parameters;
    static const std::vector<ParameterTag> tags{
        {"solver", "",
         "smg (default), pfmg, sparsemsg, jacobi; cg or pcg, cbcg, hybrid, gmres, flexgmres, "
         "lgmres, bicgstab",
         set_solver},
        {"preconditioner", "",
         "For cg and those after it: smg, pfmg, sparsemsg, jacobi, ilu, diagonal (default), none",
         set_preconditioner},
        {"tolerance", "",
         "Relative residual to reach (1e-10); with cg or cbcg, 0 takes all of maxiterations",
         tolerance(&P::tolerance)},
        {"maxiterations", "max-iterations", "Most iterations of a solve (75)",
         integer(&P::maxiterations, 1, large)},
        {"precond_tolerance", "precond-tolerance", "The preconditioner's tolerance (0)",
         tolerance(&P::precond_tolerance)},
        {"precond_maxiters", "precond-maxiters", "The preconditioner's iterations (1)",
         integer(&P::precond_maxiters, 1, large)},
        {"npre", "", "Sweeps before the coarse correction (1)", integer(&P::npre, 0, large)},
        {"npost", "", "Sweeps after it (1)", integer(&P::npost, 0, large)},
        {"relax_type", "relax-type", "0 Jacobi, 1 weighted Jacobi (default), 2 and 3 red-black",
         integer(&P::relax_type, 0, 3)},
        {"skip", "", "1 lets PFMG skip sweeps on some levels (0)", integer(&P::skip, 0, 1)},
        {"jump", "", "SparseMSG's jump (0)", integer(&P::jump, 0, 100)},
        {"logging", "", "hypre's logging level (0)", integer(&P::logging, 0, large)},
        {"setupFrequency", "setup-frequency",
         "Build everything again every N steps; 0 is never (1)",
         integer(&P::setup_frequency, 0, large)},
        {"updateCoefFrequency", "update-coef-frequency",
         "Write the matrix every N steps; 0 is every step (1)",
         integer(&P::update_coef_frequency, 0, large)},
        {"solveFrequency", "solve-frequency", "Solve every N steps; 0 is never (1)",
         integer(&P::solve_frequency, 0, large)},
        {"cbcg_steps", "cbcg-steps", "cbcg's steps for each pair of reductions (12)",
         integer(&P::steps, 1, 24)},
        {"tile", "", "ilu's tile, as X,Y,Z cells (128,16,8)",
         [](Parameters &parameters, const std::string &text) {
             parameters.tile = parse_integers(text, 1, large);
         }},
    };
    return tags;
}

} // namespace miniapp
