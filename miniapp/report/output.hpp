// SPDX-License-Identifier: Apache-2.0 OR MIT
// The tables and the JSON.
#pragma once

#include "miniapp/report/report.hpp"
#include "miniapp/run/timing/ping_pong.hpp"

namespace miniapp {

std::string as_table(const Report &report);
std::string as_json(const Report &report);

std::string as_table(const Library &library, const LinkTest &test);
std::string as_json(const Library &library, const LinkTest &test);

} // namespace miniapp
