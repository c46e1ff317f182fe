// SPDX-License-Identifier: Apache-2.0 OR MIT
// An XML file, with Uintah's includes resolved, whose errors say where they are.
#pragma once

#include "miniapp/input/text.hpp"

#include <pugixml.hpp>

namespace miniapp {

using Node = pugi::xml_node;

// Both throw an InputError. Only under <BoundaryConditions> may an included file be missing, and
// its <include> then stays.
void load_xml(const std::string &path, const std::vector<std::string> &include_folders,
              pugi::xml_document &document);
[[noreturn]] void fail(Node node, const std::string &message);

// "file:line: <tag>"
std::string where(Node node);

// Both refuse a tag that comes twice.
Node optional_child(Node parent, const char *name);
Node required_child(Node parent, const char *name);

// Refuses a child with any other name, so that a misspelt one cannot go unnoticed.
void allow_only(Node parent, const std::vector<std::string> &names, const std::string &kind);

// In the order of the file.
std::vector<Node> find_all(Node root, const std::string &xpath);

// Less any comments.
std::string text_of(Node node);

template <class Parse>
auto value_of(Node node, const Parse &parse) {
    return in_context(where(node), [&] { return parse(text_of(node)); });
}

} // namespace miniapp
