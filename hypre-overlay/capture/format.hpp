// SPDX-License-Identifier: Apache-2.0 OR MIT
// The file that each rank writes of a captured solve; docs/capture.md describes it. The mini-app
// reads it with this header. Stored captures must stay readable, so a change needs a new version.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace hypre_ep::capture {

constexpr char magic[] = "hypre-ep capture";
constexpr int64_t format_version = 1;
// Beside the ranks' files, and only for a solver that has no preconditioner.
constexpr char counts_file[] = "calls";

struct Name {
    char text[32];
};

struct Corners {
    int64_t lower[3];
    int64_t upper[3];
};

struct Offset {
    int64_t step[3];
};

// Named as hypre's setter is, without the "Set".
struct Setting {
    Name name;
    int64_t of_preconditioner;
    double value;
};

struct Start {
    char magic[16];
    int64_t version;
};

// What all ranks have in common.
struct System {
    Name solver;
    Name preconditioner;
    Corners bounds;
    int64_t periods[3];
    int64_t ranks;
    int64_t dimensions;
    int64_t is_symmetric;
    int64_t is_constant;
    int64_t entries;
};

struct Header {
    System system;
    int64_t rank;
    int64_t settings;
    int64_t given_boxes;
    int64_t stored_boxes;
};

// Each step can be undone, so a change of one word always shows.
class Checksum {
public:
    void add(const void *data, size_t bytes) {
        for (size_t at = 0; at < bytes; at += sizeof(uint64_t)) {
            uint64_t word = 0;
            memcpy(&word, static_cast<const char *>(data) + at, sizeof word);
            sum_ = (sum_ ^ word) * 0x9e3779b97f4a7c15;
            sum_ = sum_ << 31 | sum_ >> 33;
        }
    }
    uint64_t value() const { return sum_; }

private:
    uint64_t sum_ = 1;
};

} // namespace hypre_ep::capture
