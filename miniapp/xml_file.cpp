// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/xml_file.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>

namespace miniapp {
namespace {

constexpr size_t max_file_megabytes = 64;

std::string read_bytes(const std::string &path) {
    FILE *file = fopen(path.c_str(), "rb");
    if (file == nullptr) {
        throw InputError(path + ": " + strerror(errno));
    }
    std::string bytes;
    std::array<char, 1 << 16> chunk{};
    while (bytes.size() <= max_file_megabytes << 20 && feof(file) == 0 && ferror(file) == 0) {
        bytes.append(chunk.data(), fread(chunk.data(), 1, chunk.size(), file));
    }
    const int error = ferror(file) != 0 ? errno : 0;
    fclose(file);
    if (error != 0) {
        throw InputError(path + ": " + strerror(error));
    }
    if (bytes.size() > max_file_megabytes << 20) {
        throw InputError(path + ": the file is larger than " + std::to_string(max_file_megabytes) +
                         " MB");
    }
    return bytes;
}

} // namespace

XmlFile::XmlFile(std::string path) : path_(std::move(path)), bytes_(read_bytes(path_)) {
    const pugi::xml_parse_result parsed = document_.load_buffer(bytes_.data(), bytes_.size());
    encoding_ = parsed.encoding;
    if (!parsed) {
        throw InputError(place(parsed.offset) + ": not well-formed XML: " + parsed.description());
    }
}

// pugixml counts offsets in its UTF-8 copy of the file.
std::string XmlFile::place(ptrdiff_t offset) const {
    const bool big_endian =
        encoding_ == pugi::encoding_utf16_be || encoding_ == pugi::encoding_utf32_be;
    size_t width = 1;
    if (encoding_ != pugi::encoding_utf8 && encoding_ != pugi::encoding_latin1) {
        width =
            encoding_ == pugi::encoding_utf16_le || encoding_ == pugi::encoding_utf16_be ? 2 : 4;
    }
    int line = 1;
    for (size_t at = 0; offset > 0 && at + width <= bytes_.size(); at += width) {
        unsigned letter = 0;
        for (size_t byte = 0; byte < width; ++byte) {
            letter = letter << 8 | static_cast<unsigned char>(
                                       bytes_[at + (big_endian ? byte : width - 1 - byte)]);
        }
        line += letter == '\n' ? 1 : 0;
        offset -= encoding_ == pugi::encoding_utf8 || letter < 0x80 ? 1 : letter < 0x800 ? 2 : 3;
    }
    return path_ + ":" + std::to_string(line);
}

std::string XmlFile::where(pugi::xml_node node) const {
    return place(node.offset_debug()) + ": <" + node.name() + ">";
}

void XmlFile::fail(pugi::xml_node node, const std::string &message) const {
    throw InputError(where(node) + ": " + message);
}

pugi::xml_node XmlFile::optional(pugi::xml_node parent, const char *name) const {
    const pugi::xml_node node = parent.child(name);
    if (const pugi::xml_node again = node.next_sibling(name)) {
        fail(again, "given twice");
    }
    return node;
}

pugi::xml_node XmlFile::required(pugi::xml_node parent, const char *name) const {
    const pugi::xml_node node = optional(parent, name);
    if (node.empty()) {
        fail(parent, std::string("has no <") + name + ">");
    }
    return node;
}

std::string XmlFile::text_of(pugi::xml_node node) {
    std::string text;
    for (const pugi::xml_node part : node.children()) {
        text += part.value();
    }
    return text;
}

} // namespace miniapp
