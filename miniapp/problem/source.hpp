// SPDX-License-Identifier: Apache-2.0 OR MIT
// The right-hand side of the model equations.
#pragma once

#include "miniapp/geometry/box.hpp"

#include <vector>

namespace miniapp {

// In [-0.5, 0.5).
double noise(const Index &cell, int step);

// Waves and noise, new at each step, so that no solve starts near its answer.
std::vector<double> waves_and_noise(const Box &bounds, const Box &patch, int step);

} // namespace miniapp
