// SPDX-License-Identifier: Apache-2.0 OR MIT
// What a .ups file says about its pressure matrix.
#pragma once

#include "miniapp/geometry/solids.hpp"

#include <string>

namespace miniapp {

enum class Component { none, arches, wasatch, ice };

// For each axis, its lower and its upper side.
template <class T>
using PerSide = std::array<std::array<T, 2>, 3>;

inline std::string side_name(int axis, int side) {
    return {"xyz"[axis], "-+"[side]};
}

struct Physics {
    Component component = Component::none;
    bool variable_density = false;
    std::array<bool, 3> coupled{true, true, true};
    PerSide<bool> open{}; // the pressure is given there; the other sides are walls

    std::vector<Solid> solids;
    Point size{}; // of the file's grid; the solids stretch with a grid that is made larger

    std::vector<std::string> not_modelled;

    void leave_out(const std::string &what) {
        if (std::count(not_modelled.begin(), not_modelled.end(), what) == 0) {
            not_modelled.push_back(what);
        }
    }
};

} // namespace miniapp
