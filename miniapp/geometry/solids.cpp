// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/geometry/solids.hpp"

namespace miniapp {
namespace {

Point from_to(const Point &from, const Point &to) {
    return {to[0] - from[0], to[1] - from[1], to[2] - from[2]};
}

double dot(const Point &a, const Point &b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

Point cross(const Point &a, const Point &b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

} // namespace

Solid box_between(const Point &lower, const Point &upper) {
    return [=](const Point &point) {
        return std::equal(lower.begin(), lower.end(), point.begin(), std::less_equal()) &&
               std::equal(point.begin(), point.end(), upper.begin(), std::less_equal());
    };
}

Solid sphere(const Point &centre, double radius) {
    return [=](const Point &point) {
        const Point offset = from_to(centre, point);
        return dot(offset, offset) <= radius * radius;
    };
}

Solid cone(const Point &bottom, const Point &top, double bottom_radius, double top_radius) {
    const Point axis = from_to(bottom, top);
    const double height_squared = dot(axis, axis);
    return [=](const Point &point) {
        const Point offset = from_to(bottom, point);
        const double fraction = dot(offset, axis) / height_squared;
        const double radius = bottom_radius + fraction * (top_radius - bottom_radius);
        const Point normal = cross(axis, offset);
        return fraction >= 0 && fraction <= 1 &&
               dot(normal, normal) / height_squared <= radius * radius;
    };
}

Solid parallelepiped(const Point &corner, const std::array<Point, 3> &neighbours) {
    const std::array edges{from_to(corner, neighbours[0]), from_to(corner, neighbours[1]),
                           from_to(corner, neighbours[2])};
    const std::array normals{cross(edges[1], edges[2]), cross(edges[2], edges[0]),
                             cross(edges[0], edges[1])};
    const double volume = dot(edges[0], normals[0]);
    return [=](const Point &point) {
        return std::all_of(normals.begin(), normals.end(), [&](const Point &normal) {
            const double fraction = dot(from_to(corner, point), normal) / volume;
            return fraction > 0 && fraction <= 1;
        });
    };
}

Solid union_of(std::vector<Solid> solids) {
    return [solids = std::move(solids)](const Point &point) {
        return std::any_of(solids.begin(), solids.end(),
                           [&](const Solid &solid) { return solid(point); });
    };
}

Solid intersection_of(std::vector<Solid> solids) {
    return [solids = std::move(solids)](const Point &point) {
        return std::all_of(solids.begin(), solids.end(),
                           [&](const Solid &solid) { return solid(point); });
    };
}

Solid complement_of(Solid solid) {
    return [solid = std::move(solid)](const Point &point) { return !solid(point); };
}

} // namespace miniapp
