// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/xml_text.hpp"

#include "miniapp/text.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <iconv.h>
#include <pugixml.hpp>

namespace miniapp {
namespace {

std::string read_bytes(const std::string &path) {
    FILE *file = fopen(path.c_str(), "rb");
    if (file == nullptr) {
        throw InputError(path + ": " + strerror(errno));
    }
    std::string bytes;
    std::array<char, 1 << 16> chunk{};
    while (bytes.size() <= max_input_megabytes << 20 && feof(file) == 0 && ferror(file) == 0) {
        bytes.append(chunk.data(), fread(chunk.data(), 1, chunk.size(), file));
    }
    const int error = ferror(file) != 0 ? errno : 0;
    fclose(file);
    if (error != 0) {
        throw InputError(path + ": " + strerror(error));
    }
    if (bytes.size() > max_input_megabytes << 20) {
        throw InputError(path + ": the file is larger than " + std::to_string(max_input_megabytes) +
                         " MB");
    }
    return bytes;
}

// pugixml tells the wide encodings apart, but knows few of those that a file may declare.
std::string encoding_of(const std::string &bytes) {
    pugi::xml_document start;
    const size_t length = std::min<size_t>(bytes.size(), 512);
    switch (start.load_buffer(bytes.data(), length, pugi::parse_declaration).encoding) {
    case pugi::encoding_utf16_le:
        return "UTF-16LE";
    case pugi::encoding_utf16_be:
        return "UTF-16BE";
    case pugi::encoding_utf32_le:
        return "UTF-32LE";
    case pugi::encoding_utf32_be:
        return "UTF-32BE";
    default:
        const bool has_mark = bytes.rfind("\xEF\xBB\xBF", 0) == 0;
        return has_mark ? "UTF-8" : start.first_child().attribute("encoding").as_string("UTF-8");
    }
}

} // namespace

std::string read_xml_text(const std::string &path) {
    std::string bytes = read_bytes(path);
    const std::string encoding = encoding_of(bytes);
    // Stray bytes in a comment do no harm, so UTF-8 is not checked.
    if (lowercase(encoding) == "utf-8") {
        return bytes;
    }
    iconv_t converter = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<intptr_t>(converter) == -1) {
        throw InputError(path + ":1: the encoding " + in_quotes(encoding) + " is unknown");
    }
    std::string text(4 * bytes.size(), '\0');
    char *from = bytes.data();
    char *to = text.data();
    size_t unread = bytes.size();
    size_t room = text.size();
    iconv(converter, &from, &unread, &to, &room);
    iconv_close(converter);
    text.resize(text.size() - room);
    if (unread > 0) {
        throw InputError(path + ":" +
                         std::to_string(std::count(text.begin(), text.end(), '\n') + 1) +
                         ": this is not " + in_quotes(encoding) + " text");
    }
    return text;
}

} // namespace miniapp
