// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/input/xml/paper_input.hpp"

namespace miniapp {

Input read_paper_input(Node root) {
    allow_only(root,
               {"patch_size", "xpatches", "ypatches", "zpatches", "xthreads", "ythreads",
                "zthreads", "team_size", "timesteps", "output_interval", "hypre_iterations",
                "verify"},
               "a tag of <input>");
    const auto number = [](Node node, int low, int high) {
        return value_of(node,
                        [=](const std::string &text) { return parse_integer(text, low, high); });
    };
    const auto number_or = [&](const std::string &name, int fallback, int high) {
        const Node node = optional_child(root, name.c_str());
        return node.empty() ? fallback : number(node, std::min(1, fallback), high);
    };

    Input input;
    Block &block = input.grid.blocks.emplace_back();
    const int patch_size = number(required_child(root, "patch_size"), 1, max_cells_per_axis);
    Index threads{};
    for (int axis = 0; axis < 3; ++axis) {
        const std::string letter(1, "xyz"[axis]);
        block.patches[axis] = number(required_child(root, (letter + "patches").c_str()), 1,
                                     max_cells_per_axis / patch_size);
        block.box.upper[axis] = block.patches[axis] * patch_size - 1;
        threads[axis] = number_or(letter + "threads", 1, max_threads / input.endpoints);
        input.endpoints *= threads[axis];
    }
    input.endpoint_shape = threads;
    input.team_size = number_or("team_size", 1, max_threads);
    input.timesteps = number_or("timesteps", 10, max_timesteps);
    input.output_interval = number_or("output_interval", 10, max_timesteps);
    number_or("verify", 0, 1); // every answer is checked anyway

    input.problem = "paper";
    input.zero_guess = true;
    input.parameters.solver = "cg";
    input.parameters.preconditioner = "pfmg";
    input.parameters.tolerance = 0;
    input.parameters.maxiterations = number_or("hypre_iterations", 20, max_timesteps);
    input.parameters.setup_frequency = 0;
    return input;
}

} // namespace miniapp
