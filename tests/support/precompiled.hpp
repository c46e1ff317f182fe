// SPDX-License-Identifier: Apache-2.0 OR MIT
// The build precompiles this. No source includes it, or depends on it.
#pragma once

#include "miniapp/precompiled.hpp"
#include "tests/support/catch.hpp"

#include <random>
#include <thread>
