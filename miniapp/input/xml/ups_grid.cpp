// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/input/xml/ups_grid.hpp"

#include "miniapp/input/grid_check.hpp"

#include <cmath>

namespace miniapp {
namespace {

constexpr size_t max_boxes = 10'000;

Index parse_counts(const std::string &text) {
    return parse_integers(text, 1, max_cells_per_axis);
}
Index parse_flags(const std::string &text) {
    return parse_integers(text, 0, 1);
}

// Cell 0 starts at the lowest corner of any box.
struct Coordinates {
    Point origin;
    Point spacing;
};

Point spacing_of(Node level, Node box) {
    const Point lower = value_of(required_child(box, "lower"), parse_reals);
    const Point upper = value_of(required_child(box, "upper"), parse_reals);
    const Node resolution = optional_child(box, "resolution");
    const Node spacing = optional_child(level, "spacing");
    if (resolution.empty() == spacing.empty()) {
        fail(box, "needs either a <resolution> or its level's <spacing>, and not both");
    }
    Point result = spacing.empty() ? Point{} : value_of(spacing, parse_reals);
    for (int axis = 0; axis < 3; ++axis) {
        if (upper[axis] <= lower[axis]) {
            fail(box.child("upper"), "must be above <lower> along every axis");
        }
        if (spacing.empty()) {
            result[axis] = (upper[axis] - lower[axis]) / value_of(resolution, parse_counts)[axis];
        }
        if (result[axis] <= 0 || !std::isfinite(result[axis])) {
            fail(spacing.empty() ? box : spacing, "the spacing must be positive and finite");
        }
    }
    return result;
}

Index corner_index(Node corner, const Coordinates &coordinates) {
    const Point point = value_of(corner, parse_reals);
    Index index{};
    for (int axis = 0; axis < 3; ++axis) {
        const double cells = (point[axis] - coordinates.origin[axis]) / coordinates.spacing[axis];
        if (cells > max_cells_per_axis + 0.5) {
            fail(corner, "lies more than " + std::to_string(max_cells_per_axis) +
                             " cells from the grid's start");
        }
        index[axis] = static_cast<int>(std::lround(cells));
        // The slack is for a spacing such as 0.0333.
        if (std::abs(cells - index[axis]) > 0.1) {
            fail(corner, "does not lie on a face between cells");
        }
    }
    return index;
}

Block read_block(Node level, Node box, const Coordinates &coordinates) {
    const Point spacing = spacing_of(level, box);
    Block block;
    block.box = {corner_index(box.child("lower"), coordinates),
                 corner_index(box.child("upper"), coordinates)};
    for (int axis = 0; axis < 3; ++axis) {
        if (std::abs(spacing[axis] / coordinates.spacing[axis] - 1) > 1e-6) {
            fail(box, "its cells differ in size from those of the level's first box");
        }
        if (--block.box.upper[axis] < block.box.lower[axis]) {
            fail(box, "is thinner than one cell");
        }
    }
    if (const Node automatic = optional_child(box, "autoPatch")) {
        block.patches_per_rank = value_of(automatic, parse_real);
        if (block.patches_per_rank < 1 || block.patches_per_rank > max_patches_per_rank) {
            fail(automatic, "must be from 1 to " + std::to_string(max_patches_per_rank));
        }
        if (const pugi::xml_attribute flatten = box.attribute("flatten")) {
            block.uncut_axis = in_context(where(box) + ": flatten", [&] {
                return parse_choice(flatten.value(), {"x", "y", "z"}).front() - 'x';
            });
        }
    } else if (const Node patches = optional_child(box, "patches")) {
        block.patches = value_of(patches, parse_counts);
    }
    return block;
}

} // namespace

Grid read_level(Node level) {
    allow_only(level, {"Box", "periodic", "spacing"}, "a tag of a level");
    const std::vector<Node> boxes(level.children("Box").begin(), level.children("Box").end());
    if (boxes.empty() || boxes.size() > max_boxes) {
        fail(level, "needs from 1 to " + std::to_string(max_boxes) + " of <Box>");
    }

    for (const Node box : boxes) {
        allow_only(box, {"lower", "upper", "resolution", "patches", "autoPatch", "extraCells"},
                   "a tag of a box");
    }
    Coordinates coordinates{{HUGE_VAL, HUGE_VAL, HUGE_VAL}, spacing_of(level, boxes.front())};
    for (const Node box : boxes) {
        const Point lower = value_of(required_child(box, "lower"), parse_reals);
        for (int axis = 0; axis < 3; ++axis) {
            coordinates.origin[axis] = std::min(coordinates.origin[axis], lower[axis]);
        }
    }

    Grid grid;
    grid.origin = coordinates.origin;
    grid.spacing = coordinates.spacing;
    for (const Node box : boxes) {
        grid.blocks.push_back(read_block(level, box, coordinates));
    }
    if (const Node periodic = optional_child(level, "periodic")) {
        const Index flags = value_of(periodic, parse_flags);
        grid.periodic = {flags[0] == 1, flags[1] == 1, flags[2] == 1};
    }
    in_context(where(level), [&] { check_grid(grid); });
    return grid;
}

} // namespace miniapp
