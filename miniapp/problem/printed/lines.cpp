// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/problem/printed/lines.hpp"

#include "miniapp/geometry/grid.hpp"
#include "miniapp/input/text.hpp"

#include <cstring>
#include <utility>

namespace miniapp {

void PrintedLines::skip_blanks() {
    while (*next_ == ' ' || *next_ == '\t' || *next_ == '\r') {
        ++next_;
    }
}

bool PrintedLines::advance() {
    do {
        stream_.getline(line_.data(), static_cast<std::streamsize>(line_.size()));
        next_ = line_.data();
        end_ = next_ + strlen(next_);
        if (stream_.gcount() == 0 && stream_.eof()) {
            return false;
        }
        ++number_;
        if (stream_.fail() || stream_.gcount() != end_ - next_ + (stream_.eof() ? 0 : 1)) {
            fail("this is not a line that hypre printed");
        }
        skip_blanks();
    } while (next_ == end_);
    return true;
}

void PrintedLines::advance_to(const std::string &expected) {
    if (!advance()) {
        fail("the file ends before " + expected);
    }
}

bool PrintedLines::accept(const std::string &word) {
    skip_blanks();
    const bool found = strncmp(next_, word.c_str(), word.size()) == 0;
    next_ += found ? word.size() : 0;
    return found;
}

void PrintedLines::expect(const std::string &word) {
    if (!accept(word)) {
        fail("expected '" + word + "' at " + in_quotes(next_));
    }
}

int PrintedLines::integer(int low, int high) {
    const char *start = next_;
    const std::optional<double> value = scan_number(next_);
    if (!value || !is_integer_in(*value, low, high)) {
        fail("expected a whole number from " + std::to_string(low) + " to " + std::to_string(high) +
             " at " + in_quotes(start));
    }
    return static_cast<int>(*value);
}

double PrintedLines::real() {
    // A count of values cannot show that the last one has lost digits, but hypre's fixed width can.
    skip_blanks();
    const char *digits = next_ + (*next_ == '-' ? 1 : 0);
    const bool has_full_width = end_ - digits >= 20 && digits[16] == 'e';
    if (std::exchange(had_full_width_, has_full_width) && !has_full_width && stream_.eof()) {
        fail("the file ends in the middle of a number, so it has been cut short");
    }
    const std::optional<double> value = scan_number(next_);
    if (!value) {
        fail("expected a finite number at " + in_quotes(next_));
    }
    return *value;
}

Index PrintedLines::cell(int dimensions) {
    Index index{};
    for (int axis = 0; axis < dimensions; ++axis) {
        expect(axis == 0 ? "(" : ",");
        index[axis] = integer(-max_cell_index, max_cell_index);
    }
    return index;
}

void PrintedLines::expect_end() {
    skip_blanks();
    if (next_ != end_) {
        fail("expected the end of the line at " + in_quotes(next_));
    }
}

void PrintedLines::fail(const std::string &message) const {
    throw InputError(place() + ": " + message);
}

} // namespace miniapp
