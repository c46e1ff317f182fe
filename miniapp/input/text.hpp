// SPDX-License-Identifier: Apache-2.0 OR MIT
// Numbers and words as users type them. Each parser throws an InputError that quotes the text.
#pragma once

#include <array>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace miniapp {

struct InputError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// Runs `read`, and puts `where` before the message of any InputError.
template <class Read>
auto in_context(const std::string &where, const Read &read) {
    try {
        return read();
    } catch (const InputError &error) {
        throw InputError(where + ": " + error.what());
    }
}

std::string trimmed(const std::string &text);
std::string in_quotes(const std::string &text); // trimmed, and cut short if it is long
std::string lowercase(std::string text);
std::string joined(const std::vector<std::string> &words);

// As hypre names a rank's file.
constexpr size_t rank_digits = 5;
std::string file_of_rank(const std::string &prefix, size_t rank);

// The finite decimal number at `next`, which then moves past it. All numbers are read by this.
std::optional<double> scan_number(const char *&next);
bool is_integer_in(double value, int low, int high);

double parse_real(const std::string &text);
int parse_integer(const std::string &text, int low, int high);

// One of `choices`, in any letter case.
std::string parse_choice(const std::string &text, const std::vector<std::string> &choices);

// "1,2,3" or "[1, 2, 3]".
std::array<double, 3> parse_reals(const std::string &text);
std::array<int, 3> parse_integers(const std::string &text, int low, int high);

} // namespace miniapp
