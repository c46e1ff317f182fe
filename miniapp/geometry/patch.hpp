// SPDX-License-Identifier: Apache-2.0 OR MIT
// What the application, as against hypre, holds for one patch.
#pragma once

#include "miniapp/geometry/box.hpp"

#include <vector>

namespace miniapp {

struct Patch {
    Box box;
    int ghost_layers = 1;
    std::vector<double> rhs;
    std::vector<double> solution; // on with_ghosts()
    std::vector<double> guess;    // empty for zeros

    Box with_ghosts() const { return box.grown(ghost_layers); }
};

} // namespace miniapp
