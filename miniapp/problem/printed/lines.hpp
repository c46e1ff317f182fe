// SPDX-License-Identifier: Apache-2.0 OR MIT
// The lines of a file that hypre printed, with errors that say where they are.
#pragma once

#include "miniapp/geometry/box.hpp"

#include <istream>
#include <string>

namespace miniapp {

class PrintedLines {
public:
    PrintedLines(std::string path, std::istream &stream)
        : path_(std::move(path)), stream_(stream) {}

    // Moves to the next line that is not blank. Returns false at the end.
    bool advance();
    void advance_to(const std::string &expected);
    std::string text() const { return {line_.data(), end_}; }
    std::string place() const { return path_ + ":" + std::to_string(number_); }
    int number() const { return number_; }

    // These read on along the line, and skip blanks.
    bool accept(const std::string &word);
    void expect(const std::string &word);
    int integer(int low, int high);
    double real();
    Index cell(int dimensions); // "(1, 2, 3", without its end
    void expect_end();

    [[noreturn]] void fail(const std::string &message) const;

private:
    void skip_blanks();

    std::string path_;
    std::istream &stream_;
    std::array<char, 256> line_{};
    const char *next_ = line_.data();
    const char *end_ = line_.data();
    int number_ = 0;
    bool had_full_width_ = false;
};

} // namespace miniapp
