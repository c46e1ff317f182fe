// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/input/xml/ups_solids.hpp"

#include <map>

namespace miniapp {
namespace {

// Labels let a short file repeat a piece without end.
constexpr int max_pieces = 10'000;
constexpr int max_depth = 64;

Point point_in(Node piece, const char *name) {
    return value_of(required_child(piece, name), parse_reals);
}

double radius_in(Node piece, const char *name) {
    const double radius = value_of(required_child(piece, name), parse_real);
    if (radius < 0) {
        fail(piece.child(name), "must not be negative");
    }
    return radius;
}

Solid read_box(Node piece) {
    const Point lower = point_in(piece, "min");
    const Point upper = point_in(piece, "max");
    if (!std::equal(lower.begin(), lower.end(), upper.begin(), std::less_equal())) {
        fail(piece.child("max"), "must not be below <min> along any axis");
    }
    return box_between(lower, upper);
}

Solid read_cone(Node piece, double bottom_radius, double top_radius) {
    const Point bottom = point_in(piece, "bottom");
    const Point top = point_in(piece, "top");
    if (bottom == top) {
        fail(piece.child("top"), "must differ from <bottom>");
    }
    return cone(bottom, top, bottom_radius, top_radius);
}

// Empty for a kind of piece that is not modelled.
Solid read_shape(Node piece) {
    const std::string kind = piece.name();
    if (kind == "box") {
        return read_box(piece);
    }
    if (kind == "sphere") {
        return sphere(point_in(piece, piece.child("center").empty() ? "origin" : "center"),
                      radius_in(piece, "radius"));
    }
    if (kind == "cylinder") {
        const double radius = radius_in(piece, "radius");
        return read_cone(piece, radius, radius);
    }
    if (kind == "cone") {
        const auto radius = [&](const char *name) {
            return piece.child(name).empty() ? 0 : radius_in(piece, name);
        };
        return read_cone(piece, radius("bottom_radius"), radius("top_radius"));
    }
    if (kind == "parallelepiped") {
        return parallelepiped(point_in(piece, "p1"), {point_in(piece, "p2"), point_in(piece, "p3"),
                                                      point_in(piece, "p4")});
    }
    return {};
}

std::string label_of(Node piece) {
    return trimmed(piece.attribute("label").as_string(piece.attribute("name").value()));
}

bool all_modelled(const std::vector<Solid> &solids) {
    return std::count(solids.begin(), solids.end(), nullptr) == 0;
}

void drop_unmodelled(std::vector<Solid> &solids) {
    solids.erase(std::remove(solids.begin(), solids.end(), nullptr), solids.end());
}

// A piece that is not modelled is empty, and so is every combination that holds one.
class PieceReader {
public:
    PieceReader(Node any_node, Physics &physics) : physics_(physics) {
        for (const Node piece : find_all(any_node, "//geom_object//*[* and (@label or @name)]")) {
            labelled_.emplace(label_of(piece), piece);
        }
    }

    std::vector<Solid> read_children(Node parent, int depth = 0) {
        std::vector<Solid> solids;
        for (const Node piece : find_all(parent, "*")) {
            if (++pieces_ > max_pieces || depth > max_depth) {
                fail(piece, "the solids have more than " + std::to_string(max_pieces) +
                                " pieces, or nest more than " + std::to_string(max_depth) +
                                " deep");
            }
            solids.push_back(read(definition_of(piece), depth));
        }
        return solids;
    }

    std::vector<Solid> read_objects(const std::vector<Node> &objects) {
        std::vector<Solid> solids;
        for (const Node object : objects) {
            const std::vector<Solid> more = read_children(object);
            solids.insert(solids.end(), more.begin(), more.end());
        }
        return solids;
    }

private:
    // A piece with a label and nothing in it stands for the one that has that label.
    Node definition_of(Node piece) const {
        const std::string label = label_of(piece);
        if (label.empty() || !piece.first_child().empty()) {
            return piece;
        }
        const auto found = labelled_.find(label);
        if (found == labelled_.end()) {
            fail(piece, "no piece has the label " + in_quotes(label));
        }
        return found->second;
    }

    Solid read(Node piece, int depth) {
        const std::string kind = piece.name();
        if (kind != "union" && kind != "intersection" && kind != "difference") {
            Solid shape = read_shape(piece);
            // An include that was not found is named as such.
            if (!shape && kind != "include") {
                physics_.leave_out("solids made with <" + kind + ">");
            }
            return shape;
        }
        std::vector<Solid> parts = read_children(piece, depth + 1);
        if (!all_modelled(parts)) {
            return {};
        }
        if (kind == "difference" ? parts.size() != 2 : parts.empty()) {
            fail(piece, kind == "difference" ? "needs exactly two pieces" : "needs a piece");
        }
        if (kind == "difference") {
            parts[1] = complement_of(parts[1]);
        }
        return kind == "union" ? union_of(parts) : intersection_of(parts);
    }

    Physics &physics_;
    std::map<std::string, Node> labelled_;
    int pieces_ = 0;
};

// Arches inverts each piece by itself.
void read_intrusion(Node intrusion, PieceReader &reader, Physics &physics) {
    std::vector<Solid> pieces = reader.read_children(intrusion.child("geom_object"));
    drop_unmodelled(pieces);
    for (const Solid &piece : pieces) {
        physics.solids.push_back(intrusion.child("inverted").empty() ? piece
                                                                     : complement_of(piece));
    }
}

// Wasatch inverts their union, which is unknown if a piece is.
void read_embedded_geometry(Node geometry, PieceReader &reader, Physics &physics) {
    std::vector<Solid> pieces = reader.read_objects(find_all(geometry, "Intrusion/geom_object"));
    if (geometry.child("Inverted").empty()) {
        drop_unmodelled(pieces);
        physics.solids = pieces;
    } else if (!pieces.empty() && all_modelled(pieces)) {
        physics.solids = {complement_of(union_of(pieces))};
    }
    for (const Node other : find_all(geometry, "*[not(self::Intrusion or self::Inverted)]")) {
        physics.leave_out(std::string("<") + other.name() + ">");
    }
}

} // namespace

Solid read_region(const std::vector<Node> &objects, Physics &physics) {
    std::vector<Solid> pieces;
    if (!objects.empty()) {
        pieces = PieceReader(objects.front(), physics).read_objects(objects);
    }
    drop_unmodelled(pieces);
    return union_of(pieces);
}

void read_solids(Node component, Physics &physics) {
    PieceReader reader(component, physics);
    for (const Node intrusion : find_all(component, "BoundaryConditions/intrusions/intrusion")) {
        read_intrusion(intrusion, reader, physics);
    }
    if (const Node geometry = optional_child(component, "EmbeddedGeometry")) {
        read_embedded_geometry(geometry, reader, physics);
    }
}

} // namespace miniapp
