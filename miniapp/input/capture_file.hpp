// SPDX-License-Identifier: Apache-2.0 OR MIT
// Reads one rank's file of a captured solve. Every call throws an InputError that names the file.
#pragma once

#include "hypre-overlay/capture/format.hpp"
#include "miniapp/geometry/box.hpp"

#include <fstream>
#include <functional>
#include <string>
#include <vector>

namespace miniapp {

namespace capture = hypre_ep::capture;

class CaptureFile {
public:
    // Reads all that comes before the values.
    CaptureFile(const std::string &folder, long long rank);

    // For each stored box come the stencil's entries, then b, then the guess.
    using RowVisitor = std::function<void(int array, const Box &row, const double *values)>;
    void read_values(const RowVisitor &visit);

    // Only rank 0 has it.
    int read_iterations();

    [[noreturn]] void fail(const std::string &message) const;

    std::string path;
    capture::Header header{};
    std::vector<capture::Setting> settings;
    std::vector<Index> stencil;
    std::vector<Box> given_boxes;
    std::vector<Box> stored_boxes;

private:
    void read_bytes(void *data, size_t bytes);
    template <class T>
    std::vector<T> read_items(int64_t count);
    void end_block();
    void read_header(long long rank);
    Index index_of(const int64_t (&numbers)[3]) const;
    std::vector<Box> boxes_of(const std::vector<capture::Corners> &corners) const;

    std::ifstream stream_;
    int64_t size_ = 0;
    capture::Checksum checksum_;
};

std::string text_of(const capture::Name &name);

} // namespace miniapp
