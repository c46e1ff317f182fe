// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/input/xml/ups_boundaries.hpp"

namespace miniapp {
namespace {

bool attribute_in(Node node, const char *name, const std::vector<std::string> &values) {
    return std::count(values.begin(), values.end(),
                      lowercase(trimmed(node.attribute(name).value()))) > 0;
}

bool gives_pressure(Node condition, Component component) {
    if (component == Component::arches) {
        return attribute_in(condition, "var", {"pressurebc", "outletbc", "noutletbc"});
    }
    return attribute_in(condition, "label", {"pressure"}) &&
           attribute_in(condition, "var", {"dirichlet", "lodi", "sine"});
}

bool is_open(Node face, Component component) {
    const auto conditions = face.children("BCType");
    return attribute_in(face, "type", {"open", "outflow", "pressure"}) ||
           std::any_of(conditions.begin(), conditions.end(),
                       [&](Node condition) { return gives_pressure(condition, component); });
}

// The attribute that names the face's side. Its own name is the face's shape.
pugi::xml_attribute side_of(Node face) {
    const std::vector<std::string> shapes{"side",    "circle",    "annulus",
                                          "ellipse", "rectangle", "rectangulus"};
    for (const std::string &shape : shapes) {
        if (const pugi::xml_attribute side = face.attribute(shape.c_str())) {
            return side;
        }
    }
    fail(face, "needs one of the attributes " + joined(shapes));
}

} // namespace

void read_boundaries(Node grid, Physics &physics) {
    // For each side, whether a part of it is a wall, and whether a part is open.
    PerSide<std::array<bool, 2>> has_part{};
    for (const Node face : find_all(grid, "BoundaryConditions/Face")) {
        const pugi::xml_attribute attribute = side_of(face);
        const std::string name = in_context(where(face) + ": " + attribute.name(), [&] {
            return parse_choice(attribute.value(), {"x-", "x+", "y-", "y+", "z-", "z+"});
        });
        const int axis = name[0] - 'x';
        const int side = name[1] == '+' ? 1 : 0;
        const bool open = is_open(face, physics.component);
        if (std::string(attribute.name()) == "side") {
            physics.open[axis][side] = physics.open[axis][side] || open;
        } else {
            has_part[axis][side][open ? 1 : 0] = true;
        }
    }
    // A side with an opening counts as open, since closing it could make the matrix singular.
    for (int axis = 0; axis < 3; ++axis) {
        for (int side = 0; side < 2; ++side) {
            const auto [has_wall, has_opening] = has_part[axis][side];
            bool &open = physics.open[axis][side];
            if (open ? has_wall : has_opening) {
                physics.leave_out("the closed part of " + side_name(axis, side));
            }
            open = open || has_opening;
        }
    }
    if (!grid.select_node("BoundaryConditions/InteriorFace").node().empty()) {
        physics.leave_out("<InteriorFace>");
    }
}

void open_sides_in(const Solid &region, const Grid &grid, Physics &physics) {
    const Box bounds = grid.bounds();
    for (int axis = 0; axis < 3; ++axis) {
        for (int side = 0; side < 2; ++side) {
            // The cells beyond the side, at its corners, the middles of its edges and its centre.
            Box samples{{0, 0, 0}, {2, 2, 2}};
            samples.upper[axis] = 0;
            int inside = 0;
            samples.for_each([&](const Index &sample) {
                Point centre{};
                for (int along = 0; along < 3; ++along) {
                    const int cell = along == axis ? side * (bounds.size(axis) + 1) - 1
                                                   : sample[along] * (bounds.size(along) - 1) / 2;
                    centre[along] = grid.origin[along] + grid.spacing[along] * (cell + 0.5);
                }
                inside += region(centre) ? 1 : 0;
            });
            if (inside > 0 && inside < samples.cells()) {
                physics.leave_out("the closed part of " + side_name(axis, side));
            }
            physics.open[axis][side] = physics.open[axis][side] || inside > 0;
        }
    }
}

} // namespace miniapp
