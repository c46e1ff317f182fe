// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/input/xml/ups_component.hpp"

#include "miniapp/input/xml/ups_boundaries.hpp"
#include "miniapp/input/xml/ups_solids.hpp"

namespace miniapp {
namespace {

// Radiation, for one, has solver blocks too, and a matrix of another kind.
bool is_for_pressure(Node solver_block) {
    const std::vector<std::string> parents{"",         "Solver",         "PressureSolver",
                                           "Pressure", "ImplicitSolver", "PoissonSolver"};
    return std::count(parents.begin(), parents.end(), solver_block.parent().name()) > 0;
}

Node component_of(Node root, Node solver_block) {
    const Node around =
        solver_block.select_node("ancestor::ARCHES | ancestor::Wasatch | ancestor::ICE").node();
    return around.empty() ? root.select_node("CFD/ARCHES | Wasatch | CFD/ICE").node() : around;
}

void read_arches(Node arches, Input &input) {
    input.problem = "arches";
    input.physics.component = Component::arches;
    input.writes_matrix_once = true;
    input.parameters.setup_frequency = 0;
    read_solids(arches, input.physics);
    const std::vector<Node> openings =
        find_all(arches, "BoundaryConditions/*[self::PressureBC or self::OutletBC]/geom_object");
    open_sides_in(read_region(openings, input.physics), input.grid, input.physics);
    if (!arches.select_node("BoundaryConditions/IntrusionBC").node().empty()) {
        input.physics.leave_out("<IntrusionBC>");
    }
}

bool parse_truth(const std::string &text) {
    return parse_choice(text, {"true", "false"}) == "true";
}

void read_wasatch(Node wasatch, Input &input) {
    Physics &physics = input.physics;
    input.problem = "wasatch";
    physics.component = Component::wasatch;
    physics.variable_density = !wasatch.child("Density").child("NameTag").empty();
    input.symmetric = input.writes_matrix_once = !physics.variable_density;
    input.parameters.update_coef_frequency = physics.variable_density ? 1 : 0;
    input.parameters.setup_frequency = 0;
    read_solids(wasatch, physics);

    const Node momentum = wasatch.child("MomentumEquations");
    const Node all_axes = optional_child(momentum.child("Pressure"), "Use3DLaplacian");
    if (!all_axes.empty() && !value_of(all_axes, parse_truth)) {
        physics.coupled = {!momentum.child("X-Momentum").empty(),
                           !momentum.child("Y-Momentum").empty(),
                           !momentum.child("Z-Momentum").empty()};
        if (physics.coupled == std::array{false, false, false}) {
            fail(all_axes, "is false, but no axis has a momentum equation");
        }
    }
    if (physics.variable_density) {
        physics.leave_out("the real density");
    }
}

void read_ice(Node root, Input &input) {
    input.problem = "ice";
    input.zero_guess = true;
    input.physics.component = Component::ice;
    input.physics.variable_density = true;
    input.physics.leave_out("the real density and time step");
    if (!root.child("MaterialProperties").child("MPM").empty()) {
        input.physics.leave_out("the <MPM> materials");
    }
}

} // namespace

void read_component(Node root, Node solver_block, Input &input) {
    if (!is_for_pressure(solver_block)) {
        return;
    }
    const Node component = component_of(root, solver_block);
    const std::string name = component.name();
    if (name == "ARCHES") {
        read_arches(component, input);
    } else if (name == "Wasatch") {
        read_wasatch(component, input);
    } else if (name == "ICE") {
        read_ice(root, input);
    } else {
        return;
    }
    Physics &physics = input.physics;
    for (int axis = 0; axis < 3; ++axis) {
        physics.size[axis] = input.grid.bounds().size(axis) * input.grid.spacing[axis];
    }
    read_boundaries(root.child("Grid"), physics);
    for (const Node include : find_all(root, ".//BoundaryConditions//include[@href]")) {
        physics.leave_out("the include " + in_quotes(include.attribute("href").value()) +
                          ", which was not found");
    }
}

} // namespace miniapp
