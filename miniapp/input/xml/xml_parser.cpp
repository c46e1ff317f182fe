// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/input/xml/xml_parser.hpp"

#include "miniapp/input/text.hpp"

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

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

// pugixml has no line numbers, only offsets into the text as UTF-8. They must come in rising order.
class LineCounter : public pugi::xml_tree_walker {
public:
    LineCounter(const std::string &path, const std::string &bytes, pugi::xml_encoding encoding)
        : path_(path), bytes_(bytes), is_utf8_(encoding == pugi::encoding_utf8),
          is_big_endian_(encoding == pugi::encoding_utf16_be ||
                         encoding == pugi::encoding_utf32_be),
          width_(is_utf8_ || encoding == pugi::encoding_latin1 ? 1
                 : encoding <= pugi::encoding_utf16            ? 2
                                                               : 4) {}

    std::string place(ptrdiff_t offset) {
        for (; offset_ < offset && at_ < bytes_.size(); at_ += width_) {
            const unsigned code = code_at(at_);
            line_ += code == '\n' || (code == '\r' && code_at(at_ + width_) != '\n') ? 1 : 0;
            const bool takes_two = code < 0x800 || code >> 11 == 0xD800 >> 11;
            offset_ += is_utf8_ || code < 0x80 ? 1 : takes_two ? 2 : code < 0x10000 ? 3 : 4;
        }
        return path_ + ":" + std::to_string(line_);
    }

    bool for_each(pugi::xml_node &node) override {
        if (node.type() == pugi::node_element) {
            node.append_attribute(place_attribute) = place(node.offset_debug()).c_str();
        }
        return true;
    }

private:
    unsigned code_at(size_t at) const {
        unsigned code = 0;
        for (size_t i = 0; i < width_ && at + width_ <= bytes_.size(); ++i) {
            code = code << 8 |
                   static_cast<unsigned char>(bytes_[at + (is_big_endian_ ? i : width_ - 1 - i)]);
        }
        return code;
    }

    const std::string &path_;
    const std::string &bytes_;
    bool is_utf8_;
    bool is_big_endian_;
    size_t width_;
    size_t at_ = 0;
    ptrdiff_t offset_ = 0;
    int line_ = 1;
};

} // namespace

size_t parse_xml(const std::string &path, pugi::xml_document &document) {
    const std::string bytes = read_bytes(path);
    const pugi::xml_parse_result parsed = document.load_buffer(bytes.data(), bytes.size());
    LineCounter lines(path, bytes, parsed.encoding);
    if (!parsed) {
        throw InputError(lines.place(parsed.offset) +
                         ": not well-formed XML: " + parsed.description());
    }
    document.traverse(lines);
    return bytes.size();
}

} // namespace miniapp
