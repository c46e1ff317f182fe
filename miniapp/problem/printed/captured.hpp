// SPDX-License-Identifier: Apache-2.0 OR MIT
// Takes the grid, the stencil and the values from a capture.
#pragma once

#include "miniapp/problem/printed/system.hpp"

namespace miniapp {

// Each of the application's boxes becomes a block. Collective; throws ReportedInputError.
void read_captured_grid(const World &world, Input &input);

struct CapturedValues {
    PrintedSystem::Fields matrix;
    PrintedSystem::Fields rhs;
    PrintedSystem::Fields guess;
};

// Reads only the files that hold cells of the patches. Throws an InputError.
CapturedValues read_captured_values(const Input &input, const std::vector<Box> &patches);

} // namespace miniapp
