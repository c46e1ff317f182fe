// SPDX-License-Identifier: Apache-2.0 OR MIT
// Parses one XML file, and notes where each element stands.
#pragma once

#include <pugixml.hpp>
#include <string>

namespace miniapp {

// A file with all that it includes. Uintah's largest inputs have less than one.
constexpr size_t max_input_megabytes = 16;

// Holds "file:line". No file can have this attribute, and it stays with a node that is copied.
constexpr const char *place_attribute = "#place";

// Returns the file's size. Throws an InputError.
size_t parse_xml(const std::string &path, pugi::xml_document &document);

} // namespace miniapp
