// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/input/xml/ups.hpp"

#include "miniapp/input/xml/ups_component.hpp"
#include "miniapp/input/xml/ups_grid.hpp"

namespace miniapp {
namespace {

// Physics models have tags called <Parameters> too.
const std::string under_a_solver = "(parent::PressureSolver or parent::PoissonSolver or "
                                   "parent::ImplicitSolver or parent::Pressure or "
                                   "parent::SolverTest or parent::Solver)";

Parameters read_parameters(Node block) {
    std::vector<std::string> names;
    for (const ParameterTag &tag : parameter_tags()) {
        names.push_back(tag.name);
    }
    names.insert(names.end(), {"norm", "criteria", "initial_tolerance", "outputEquations"});
    allow_only(block, names, "a solver setting");
    Parameters parameters;
    for (const ParameterTag &tag : parameter_tags()) {
        if (const Node node = optional_child(block, tag.name.c_str())) {
            value_of(node, [&](const std::string &text) { tag.set(parameters, text); });
        }
    }
    return parameters;
}

// Uintah's defaults would otherwise apply in silence.
void refuse_misspelt_block(Node root) {
    for (const Node node :
         find_all(root, ".//*[" + under_a_solver + " and not(self::Parameters)]")) {
        if (lowercase(node.name()) == "parameters" || !node.child("preconditioner").empty() ||
            !node.child("solver").empty()) {
            fail(node, "solver settings belong in <Parameters>, spelt so");
        }
    }
}

// Returns the block that applies, which may be empty.
Node take_solver_block(Node root, const std::string &variable, Input &input) {
    const std::vector<Node> blocks =
        find_all(root, ".//Parameters[" + under_a_solver + " or solver or preconditioner]");
    Node chosen;
    bool is_named = variable.empty();
    for (const Node block : blocks) {
        const Parameters parameters = read_parameters(block);
        const std::string name = trimmed(block.attribute("variable").value());
        is_named = is_named || name == variable;
        if (variable.empty() || name.empty() || name == variable) {
            chosen = block;
            input.parameters = parameters;
        }
    }
    if (!is_named) {
        fail(root, "has no <Parameters> with the variable " + in_quotes(variable));
    }
    if (chosen.empty()) {
        input.notes.emplace_back("the file has no solver <Parameters>; Uintah's defaults apply");
        return chosen;
    }
    if (blocks.size() > 1) {
        input.notes.push_back("of " + std::to_string(blocks.size()) + " solver blocks, " +
                              where(chosen) + " applies; see --variable");
    }
    return chosen;
}

// These hold for any model equation.
void take_storage_and_set_up(Node chosen, Input &input) {
    input.symmetric = chosen.select_node("ancestor::Wasatch").node().empty();
    if (!chosen.select_node("ancestor::ARCHES").node().empty() &&
        input.parameters.setup_frequency != 0) {
        input.parameters.setup_frequency = 0;
        input.notes.emplace_back(
            "Arches sets up only once, so the file's setupFrequency counts as 0");
    }
}

} // namespace

Input read_ups(Node root, int level, const std::string &variable, bool with_physics) {
    Input input;
    input.problem = "plume";
    input.level = level;

    const Node grid = required_child(root, "Grid");
    const std::vector<Node> levels = find_all(grid, "Level");
    if (level >= static_cast<int>(levels.size())) {
        fail(grid, levels.empty() ? "has no <Level>"
                                  : "has levels 0 to " + std::to_string(levels.size() - 1) +
                                        ", but --level is " + std::to_string(level));
    }
    input.grid = read_level(levels[level]);
    if (levels.size() > 1) {
        input.notes.push_back("the file has " + std::to_string(levels.size()) + " levels; level " +
                              std::to_string(level) + " is solved; see --level");
    }
    refuse_misspelt_block(root);
    const Node solver_block = take_solver_block(root, variable, input);
    take_storage_and_set_up(solver_block, input);
    if (with_physics) {
        read_component(root, solver_block, input);
    }
    return input;
}

} // namespace miniapp
