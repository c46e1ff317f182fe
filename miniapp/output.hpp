// SPDX-License-Identifier: Apache-2.0 OR MIT
// The table and the JSON. `result` is null for a dry run.
#pragma once

#include "miniapp/result.hpp"

namespace miniapp {

struct Report {
    const Input &input;
    const Library &library;
    int processes;
    const Result *result;
};

std::string as_table(const Report &report);
std::string as_json(const Report &report);

} // namespace miniapp
