// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/run/job_input.hpp"

#include "miniapp/input/grid_check.hpp"
#include "miniapp/input/text.hpp"
#include "miniapp/problem/printed/captured.hpp"
#include "miniapp/problem/printed/headers.hpp"

namespace miniapp {
namespace {

void plan_size(const World &world, Input &input) {
    const bool as_launched = input.planned_processes + input.planned_nodes == 0;
    const int nodes = input.planned_nodes =
        as_launched ? world.nodes : std::max(1, input.planned_nodes);
    if (input.planned_processes == 0) {
        input.planned_processes = as_launched ? world.size : nodes;
    }
    if (nodes > input.planned_processes) {
        throw InputError("--nodes is more than --processes");
    }
    if (input.dry_run && input.planned_processes > max_planned_ranks / input.endpoints) {
        throw InputError("a dry run plans for at most " + std::to_string(max_planned_ranks) +
                         " ranks");
    }
}

// A printed grid keeps its boxes, unless ranks would then be idle.
void cut_patches(Input &input, bool cut_printed) {
    const long long ranks = static_cast<long long>(input.planned_processes) * input.endpoints;
    const auto blocks = static_cast<long long>(input.grid.blocks.size());
    for (Block &block : input.grid.blocks) {
        if (cut_printed) {
            block.cut_into((ranks + blocks - 1) / blocks);
        } else if (block.patches_per_rank > 0) {
            block.cut_into(
                static_cast<long long>(block.patches_per_rank * static_cast<double>(ranks)));
        }
    }
}

// The patches of several boxes can touch in an odd ring, which two ranks cannot take in turn.
void check_checkerboard(const Grid &grid) {
    if (grid.blocks.size() != 1) {
        throw InputError("--assignment checkerboard applies only to a grid of one box");
    }
    if (grid.patch_count() > max_checkerboard_patches) {
        throw InputError("--assignment checkerboard deals at most " +
                         std::to_string(max_checkerboard_patches) + " patches");
    }
}

} // namespace

void fit_to_job(const World &world, Input &input) {
    const bool cut_printed = input.is_printed() && input.grid.blocks.front().patches_per_rank > 0;
    if (input.is_captured()) {
        read_captured_grid(world, input);
    } else if (input.is_printed()) {
        read_printed_headers(world, input);
    }
    world.check_on_all([&] {
        plan_size(world, input);
        cut_patches(input, cut_printed);
        check_grid(input.grid);
        if (input.assignment == "checkerboard") {
            check_checkerboard(input.grid);
        }
    });
}

} // namespace miniapp
