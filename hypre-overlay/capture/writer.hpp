// SPDX-License-Identifier: Apache-2.0 OR MIT
// Writes the blocks of one rank's file. After a failure it does nothing, and keeps the cause.
#pragma once

#include "ep/capture/format.hpp"
#include "ep/runtime/memory.hpp"

#include <cstdio>

namespace hypre_ep::capture {

class Writer {
public:
    Writer() = default;
    Writer(const Writer &) = delete;
    Writer &operator=(const Writer &) = delete;
    ~Writer() { close(); }

    void open(const char *path);
    // Returns errno of the first failure, or 0.
    int close();

    template <class T>
    void write(const T *items, size_t count = 1) {
        static_assert(sizeof(T) % sizeof(uint64_t) == 0);
        write_bytes(items, count * sizeof(T));
    }

    // Equal rows in a sequence are written once, after their count.
    void add_row(const Array<double> &row);
    void end_rows();

    void end_block();

private:
    void write_bytes(const void *data, size_t bytes);

    FILE *file_ = nullptr;
    Array<char> buffer_;
    int error_ = 0;
    uint64_t room_ = 0;
    Checksum checksum_;
    Array<double> row_;
    int64_t repeats_ = 0;
};

} // namespace hypre_ep::capture
