// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/ups.hpp"

#include "miniapp/xml_file.hpp"

#include <cmath>

namespace miniapp {
namespace {

using Point = std::array<double, 3>;
using Node = pugi::xml_node;

constexpr size_t max_boxes = 10'000;

Index parse_counts(const std::string &text) {
    return parse_integers(text, 1, max_cells_per_axis);
}
Index parse_flags(const std::string &text) {
    return parse_integers(text, 0, 1);
}

Node find_tag(Node top, const std::string &name) {
    return top.find_node([&](Node node) { return name == node.name(); });
}

// Skipping an include that may hold settings would solve another problem than the user's.
void refuse_include(const XmlFile &file, Node include) {
    if (!include.empty()) {
        file.fail(include,
                  "includes are not read; paste the grid and the <Parameters> into this file");
    }
}

// A misspelt <periodic> or <patches> would otherwise go unnoticed.
void refuse_other_case(const XmlFile &file, Node parent, const std::vector<std::string> &names) {
    for (const Node child : parent.children()) {
        for (const std::string &name : names) {
            if (name != child.name() && lowercase(name) == lowercase(child.name())) {
                file.fail(child, "tags are case-sensitive; write <" + name + ">");
            }
        }
    }
}

// Cell 0 starts at the lowest corner of any box.
struct Frame {
    Point origin;
    Point spacing;
};

Point spacing_of(const XmlFile &file, Node level, Node box) {
    const Point lower = file.value(file.required(box, "lower"), parse_reals);
    const Point upper = file.value(file.required(box, "upper"), parse_reals);
    const Node resolution = file.optional(box, "resolution");
    const Node spacing = file.optional(level, "spacing");
    if (resolution.empty() == spacing.empty()) {
        file.fail(box, "needs either a <resolution> or its level's <spacing>, and not both");
    }
    Point result = spacing.empty() ? Point{} : file.value(spacing, parse_reals);
    for (int axis = 0; axis < 3; ++axis) {
        if (upper[axis] <= lower[axis]) {
            file.fail(box.child("upper"), "must be above <lower> along every axis");
        }
        if (spacing.empty()) {
            result[axis] = (upper[axis] - lower[axis]) / file.value(resolution, parse_counts)[axis];
        }
        if (result[axis] <= 0 || !std::isfinite(result[axis])) {
            file.fail(spacing.empty() ? box : spacing, "the spacing must be positive and finite");
        }
    }
    return result;
}

Index corner_index(const XmlFile &file, Node corner, const Frame &frame) {
    const Point point = file.value(corner, parse_reals);
    Index index{};
    for (int axis = 0; axis < 3; ++axis) {
        const double cells = (point[axis] - frame.origin[axis]) / frame.spacing[axis];
        if (cells > max_cells_per_axis + 0.5) {
            file.fail(corner, "lies more than " + std::to_string(max_cells_per_axis) +
                                  " cells from the grid's start");
        }
        index[axis] = static_cast<int>(std::lround(cells));
        // The slack is for a spacing such as 0.0333.
        if (std::abs(cells - index[axis]) > 0.1) {
            file.fail(corner, "does not lie on a face between cells");
        }
    }
    return index;
}

Block read_block(const XmlFile &file, Node level, Node box, const Frame &frame) {
    refuse_other_case(file, box, {"patches", "resolution"});
    const Point spacing = spacing_of(file, level, box);
    Block block;
    block.box = {corner_index(file, box.child("lower"), frame),
                 corner_index(file, box.child("upper"), frame)};
    for (int axis = 0; axis < 3; ++axis) {
        if (std::abs(spacing[axis] / frame.spacing[axis] - 1) > 1e-6) {
            file.fail(box, "its cells differ in size from those of the level's first box");
        }
        if (--block.box.upper[axis] < block.box.lower[axis]) {
            file.fail(box, "is thinner than one cell");
        }
    }
    if (const Node patches = file.optional(box, "patches")) {
        block.patches = file.value(patches, parse_counts);
    } else if (const Node automatic = box.child("autoPatch")) {
        file.fail(automatic, "is not supported; give <patches> instead");
    }
    return block;
}

Grid read_level(const XmlFile &file, Node level) {
    refuse_include(file, find_tag(level, "include"));
    refuse_other_case(file, level, {"Box", "periodic", "spacing"});
    const std::vector<Node> boxes(level.children("Box").begin(), level.children("Box").end());
    if (boxes.empty() || boxes.size() > max_boxes) {
        file.fail(level, "needs from 1 to " + std::to_string(max_boxes) + " of <Box>");
    }

    Frame frame{{HUGE_VAL, HUGE_VAL, HUGE_VAL}, spacing_of(file, level, boxes.front())};
    for (const Node box : boxes) {
        const Point lower = file.value(file.required(box, "lower"), parse_reals);
        for (int axis = 0; axis < 3; ++axis) {
            frame.origin[axis] = std::min(frame.origin[axis], lower[axis]);
        }
    }

    Grid grid;
    grid.spacing = frame.spacing;
    for (const Node box : boxes) {
        grid.blocks.push_back(read_block(file, level, box, frame));
    }
    if (const Node periodic = file.optional(level, "periodic")) {
        const Index flags = file.value(periodic, parse_flags);
        grid.periodic = {flags[0] == 1, flags[1] == 1, flags[2] == 1};
    }
    in_context(file.where(level), [&] { grid.check(); });
    return grid;
}

Parameters read_parameters(const XmlFile &file, Node block) {
    const std::vector<std::string> ignored{"norm", "criteria", "initial_tolerance",
                                           "outputEquations"};
    const std::vector<ParameterTag> &tags = parameter_tags();
    refuse_include(file, block.child("include"));
    Parameters parameters;
    for (const Node node : block.children()) {
        const std::string name = node.name();
        if (node.type() != pugi::node_element ||
            std::count(ignored.begin(), ignored.end(), name) > 0) {
            continue;
        }
        const auto tag = std::find_if(tags.begin(), tags.end(), [&](const ParameterTag &known) {
            return known.name == name;
        });
        if (tag == tags.end()) {
            std::vector<std::string> names(tags.size());
            std::transform(tags.begin(), tags.end(), names.begin(),
                           [](const ParameterTag &known) { return known.name; });
            file.fail(node, "is not a solver setting; those are " + joined(names));
        }
        file.value(file.required(block, node.name()),
                   [&](const std::string &text) { tag->set(parameters, text); });
    }
    return parameters;
}

// Physics models have tags called <Parameters> too.
Node last_solver_block(const XmlFile &file) {
    const pugi::xpath_node_set blocks = file.root().select_nodes(
        ".//Parameters[parent::PressureSolver or parent::PoissonSolver or parent::ImplicitSolver "
        "or "
        "parent::Pressure or parent::SolverTest or parent::Solver or solver or preconditioner]");
    pugi::xpath_node_set in_order = blocks;
    in_order.sort(true);
    return in_order.empty() ? Node() : in_order[0].node();
}

bool is_inside(Node node, const std::string &name) {
    while (!node.empty() && name != node.name()) {
        node = node.parent();
    }
    return !node.empty();
}

} // namespace

Input read_ups(const std::string &path) {
    const XmlFile file(path);
    if (std::string(file.root().name()) != "Uintah_specification") {
        file.fail(file.root(), "a Uintah input starts with <Uintah_specification>");
    }
    Input input;
    input.file = path;
    input.problem = "plume";

    const Node level = file.root().child("Grid").child("Level");
    if (level.empty()) {
        refuse_include(file, find_tag(file.root(), "include"));
        file.fail(file.required(file.root(), "Grid"), "has no <Level>");
    }
    input.grid = read_level(file, level);
    if (!level.next_sibling("Level").empty()) {
        input.notes.emplace_back("the file has several levels; level 0 is solved");
    }

    const Node block = last_solver_block(file);
    if (block.empty()) {
        refuse_include(file, find_tag(file.root(), "include"));
        input.notes.emplace_back("the file has no solver <Parameters>; Uintah's defaults apply");
        return input;
    }
    input.parameters = read_parameters(file, block);
    input.symmetric = !is_inside(block, "Wasatch");
    if (is_inside(block, "ARCHES") && input.parameters.setup_frequency != 0) {
        input.parameters.setup_frequency = 0;
        input.notes.emplace_back(
            "Arches sets up only once, so the file's setupFrequency counts as 0");
    }
    return input;
}

} // namespace miniapp
