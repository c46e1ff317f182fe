// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/input/xml/xml_text.hpp"

#include "miniapp/input/text.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <iconv.h>
#include <map>
#include <memory>
#include <pugixml.hpp>

namespace miniapp {
namespace {

std::string read_bytes(const std::string &path) {
    std::ifstream file(path, std::ios::binary);
    std::string bytes;
    std::array<char, 1 << 16> part{};
    while (file && bytes.size() <= max_input_megabytes << 20) {
        bytes.append(part.data(), file.read(part.data(), part.size()).gcount());
    }
    if (bytes.size() > max_input_megabytes << 20) {
        throw InputError(path + ": the file is larger than " + std::to_string(max_input_megabytes) +
                         " MB");
    }
    if (!file.eof()) {
        throw InputError(path + ": " + strerror(errno));
    }
    return bytes;
}

std::string to_utf8(const std::string &path, std::string bytes, const std::string &encoding) {
    iconv_t opened = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<intptr_t>(opened) == -1) {
        throw InputError(path + ":1: the encoding " + in_quotes(encoding) + " is unknown");
    }
    const std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> converter(opened,
                                                                                      iconv_close);
    std::string text(4 * bytes.size(), '\0');
    char *from = bytes.data();
    char *to = text.data();
    size_t unread = bytes.size();
    size_t room = text.size();
    iconv(converter.get(), &from, &unread, &to, &room);
    text.resize(text.size() - room);
    if (unread > 0) {
        throw InputError(path + ":" +
                         std::to_string(std::count(text.begin(), text.end(), '\n') + 1) +
                         ": this is not " + in_quotes(encoding) + " text");
    }
    return text;
}

} // namespace

std::string read_xml_text(const std::string &path) {
    static const std::map<pugi::xml_encoding, std::string> names{
        {pugi::encoding_utf16_le, "UTF-16LE"},
        {pugi::encoding_utf16_be, "UTF-16BE"},
        {pugi::encoding_utf32_le, "UTF-32LE"},
        {pugi::encoding_utf32_be, "UTF-32BE"},
        {pugi::encoding_latin1, "ISO-8859-1"}};
    std::string bytes = read_bytes(path);
    pugi::xml_document document;
    const auto known = names.find(
        document.load_buffer(bytes.data(), bytes.size(), pugi::parse_declaration).encoding);
    if (known != names.end()) {
        return to_utf8(path, bytes, known->second);
    }
    // pugixml takes any other encoding for UTF-8. A byte-order mark moves the declaration on.
    const pugi::xml_node declaration = document.first_child();
    const std::string declared = declaration.attribute("encoding").as_string("UTF-8");
    const bool is_utf8 = declaration.offset_debug() > 2 || lowercase(declared) == "utf-8";
    return is_utf8 ? bytes : to_utf8(path, bytes, declared);
}

} // namespace miniapp
