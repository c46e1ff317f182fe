// SPDX-License-Identifier: Apache-2.0 OR MIT
// One XML file's text, as UTF-8.
#pragma once

#include <string>

namespace miniapp {

// A file with all that it includes. Uintah's largest inputs have less than one.
constexpr size_t max_input_megabytes = 16;

// pugixml names the encoding. It keeps its own decoded text to itself, and line numbers need one.
// Throws an InputError.
std::string read_xml_text(const std::string &path);

} // namespace miniapp
