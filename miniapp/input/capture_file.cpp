// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/input/capture_file.hpp"

#include "miniapp/geometry/grid.hpp"
#include "miniapp/input/text.hpp"

#include <cerrno>
#include <utility>

namespace miniapp {

CaptureFile::CaptureFile(const std::string &folder, long long rank)
    : path(file_of_rank(folder + "/rank", rank)), stream_(path, std::ios::binary | std::ios::ate) {
    if (!stream_) {
        fail(strerror(errno));
    }
    size_ = stream_.tellg();
    stream_.seekg(0);
    read_header(rank);
    settings = read_items<capture::Setting>(header.settings);
    const auto offsets = read_items<capture::Offset>(header.system.entries);
    const auto given = read_items<capture::Corners>(header.given_boxes);
    const auto stored = read_items<capture::Corners>(header.stored_boxes);
    end_block();
    for (const capture::Offset &offset : offsets) {
        stencil.push_back(index_of(offset.step));
    }
    given_boxes = boxes_of(given);
    stored_boxes = boxes_of(stored);
}

void CaptureFile::read_header(long long rank) {
    capture::Start start{};
    read_bytes(&start, sizeof start);
    if (memcmp(start.magic, capture::magic, sizeof start.magic) != 0) {
        fail("this is not a capture of hypre-ep");
    }
    if (start.version != capture::format_version) {
        fail("it has format " + std::to_string(start.version) + ", and this release reads " +
             std::to_string(capture::format_version) +
             "; it is newer, damaged, or from a machine with another byte order");
    }
    read_bytes(&header, sizeof header);
    end_block();
    if (header.rank != rank) {
        fail("it was written by rank " + std::to_string(header.rank));
    }
}

void CaptureFile::read_bytes(void *data, size_t bytes) {
    if (!stream_.read(static_cast<char *>(data), static_cast<std::streamsize>(bytes))) {
        fail("it is damaged: it ends too soon");
    }
    checksum_.add(data, bytes);
}

template <class T>
std::vector<T> CaptureFile::read_items(int64_t count) {
    if (count < 0 || count > size_ / static_cast<int64_t>(sizeof(T))) {
        fail("it is damaged: it ends too soon");
    }
    std::vector<T> items(count);
    read_bytes(items.data(), items.size() * sizeof(T));
    return items;
}

void CaptureFile::end_block() {
    const uint64_t expected = checksum_.value();
    if (read_items<uint64_t>(1).front() != expected) {
        fail("it is damaged: a checksum is wrong");
    }
    checksum_ = {};
}

Index CaptureFile::index_of(const int64_t (&numbers)[3]) const {
    Index index{};
    for (int axis = 0; axis < 3; ++axis) {
        if (numbers[axis] < -max_cell_index || numbers[axis] > max_cell_index) {
            fail("an index is beyond " + std::to_string(max_cell_index));
        }
        index[axis] = static_cast<int>(numbers[axis]);
    }
    return index;
}

// Empty boxes have no values, and are left out.
std::vector<Box> CaptureFile::boxes_of(const std::vector<capture::Corners> &corners) const {
    std::vector<Box> boxes;
    for (const capture::Corners &pair : corners) {
        const Box box{index_of(pair.lower), index_of(pair.upper)};
        if (!box.is_empty()) {
            boxes.push_back(box);
        }
    }
    return boxes;
}

void CaptureFile::read_values(const RowVisitor &visit) {
    for (const Box &box : stored_boxes) {
        Box starts = box;
        starts.upper[0] = box.lower[0];
        for (int array = 0; array < static_cast<int>(stencil.size()) + 2; ++array) {
            int64_t repeats = 0;
            std::vector<double> values;
            starts.for_each([&](const Index &first) {
                if (repeats <= 0) {
                    repeats = read_items<int64_t>(1).front();
                    values = read_items<double>(box.size(0));
                }
                --repeats;
                visit(array, {first, {box.upper[0], first[1], first[2]}}, values.data());
            });
        }
    }
    end_block();
}

int CaptureFile::read_iterations() {
    stream_.seekg(size_ - 2 * static_cast<int64_t>(sizeof(int64_t)));
    const int64_t iterations = read_items<int64_t>(1).front();
    end_block();
    return static_cast<int>(iterations);
}

void CaptureFile::fail(const std::string &message) const {
    throw InputError(path + ": " + message);
}

std::string text_of(const capture::Name &name) {
    return {name.text, strnlen(name.text, sizeof name.text)};
}

} // namespace miniapp
