// SPDX-License-Identifier: Apache-2.0 OR MIT
// One XML file's text, as UTF-8.
#pragma once

#include <string>

namespace miniapp {

// A file with all that it includes. Uintah's largest inputs have less than one.
constexpr size_t max_input_megabytes = 16;

// Goes by the byte-order mark, or else the declared encoding. Throws an InputError.
std::string read_xml_text(const std::string &path);

} // namespace miniapp
