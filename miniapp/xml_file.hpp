// SPDX-License-Identifier: Apache-2.0 OR MIT
// An XML file whose errors say where they are.
#pragma once

#include "miniapp/text.hpp"

#include <pugixml.hpp>

namespace miniapp {

class XmlFile {
public:
    explicit XmlFile(std::string path);

    pugi::xml_node root() const { return document_.document_element(); }

    // "file:line: <tag>"
    std::string where(pugi::xml_node node) const;
    [[noreturn]] void fail(pugi::xml_node node, const std::string &message) const;

    // Both refuse a tag that comes twice.
    pugi::xml_node optional(pugi::xml_node parent, const char *name) const;
    pugi::xml_node required(pugi::xml_node parent, const char *name) const;

    // Applies `parse` to the node's text, less any comments.
    template <class Parse>
    auto value(pugi::xml_node node, const Parse &parse) const {
        return in_context(where(node), [&] { return parse(text_of(node)); });
    }

private:
    static std::string text_of(pugi::xml_node node);
    std::string place(ptrdiff_t offset) const;

    std::string path_;
    std::string bytes_;
    pugi::xml_encoding encoding_ = pugi::encoding_utf8;
    pugi::xml_document document_;
};

} // namespace miniapp
