// SPDX-License-Identifier: Apache-2.0 OR MIT
// The build precompiles this. No source includes it, or depends on it.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <sstream>
#include <string>
#include <vector>
