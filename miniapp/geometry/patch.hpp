// SPDX-License-Identifier: Apache-2.0 OR MIT
// What the application, as against hypre, holds for one patch.
#pragma once

#include "miniapp/geometry/box.hpp"

#include <vector>

namespace miniapp {

struct Patch {
    Box box;
    int block = 0;
    std::vector<double> rhs;
    std::vector<double> solution; // on box.grown()
};

} // namespace miniapp
