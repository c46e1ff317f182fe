// SPDX-License-Identifier: Apache-2.0 OR MIT
// Writes a file whole or not at all.
#pragma once

#include <string>

namespace miniapp {

// Both throw an InputError that names the path and the cause.
void check_writable(const std::string &path);
void write_whole(const std::string &path, const std::string &text);

} // namespace miniapp
