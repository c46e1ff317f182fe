// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/input/text.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace miniapp {
namespace {

std::array<std::string, 3> three_parts(const std::string &text) {
    std::string list = trimmed(text);
    if (list.size() >= 2 && list.front() == '[' && list.back() == ']') {
        list = list.substr(1, list.size() - 2);
    }
    if (std::count(list.begin(), list.end(), ',') != 2) {
        throw InputError(in_quotes(text) + " is not three values separated by commas");
    }
    const size_t first = list.find(',');
    const size_t last = list.rfind(',');
    return {list.substr(0, first), list.substr(first + 1, last - first - 1), list.substr(last + 1)};
}

} // namespace

std::string in_quotes(const std::string &text) {
    constexpr size_t longest = 60;
    const std::string word = trimmed(text);
    return "'" + (word.size() > longest ? word.substr(0, longest) + "..." : word) + "'";
}

std::string trimmed(const std::string &text) {
    const char *blanks = " \t\r\n";
    const size_t first = text.find_first_not_of(blanks);
    return first == std::string::npos
               ? ""
               : text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lowercase(std::string text) {
    for (char &letter : text) {
        letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    return text;
}

std::string file_of_rank(const std::string &prefix, size_t rank) {
    const std::string digits = std::to_string(rank);
    return prefix + "." + std::string(rank_digits - std::min(rank_digits, digits.size()), '0') +
           digits;
}

std::string joined(const std::vector<std::string> &words) {
    std::string list;
    for (const std::string &word : words) {
        list += (list.empty() ? "" : ", ") + word;
    }
    return list;
}

std::optional<double> scan_number(const char *&next) {
    char *end = nullptr;
    const double value = std::strtod(next, &end);
    // strtod takes hexadecimal too.
    const std::string_view digits(next, end - next);
    if (digits.empty() || !std::isfinite(value) ||
        digits.find_first_of("xX") != std::string_view::npos) {
        return std::nullopt;
    }
    next = end;
    return value;
}

bool is_integer_in(double value, int low, int high) {
    return value == std::floor(value) && value >= low && value <= high;
}

double parse_real(const std::string &text) {
    const std::string number = trimmed(text);
    const char *next = number.c_str();
    const std::optional<double> value = scan_number(next);
    if (!value || *next != '\0') {
        throw InputError(in_quotes(text) + " is not a number");
    }
    return *value;
}

int parse_integer(const std::string &text, int low, int high) {
    const double value = parse_real(text);
    if (!is_integer_in(value, low, high)) {
        throw InputError(in_quotes(text) + " is not a whole number from " + std::to_string(low) +
                         " to " + std::to_string(high));
    }
    return static_cast<int>(value);
}

std::string parse_choice(const std::string &text, const std::vector<std::string> &choices) {
    std::string word = lowercase(trimmed(text));
    if (std::find(choices.begin(), choices.end(), word) == choices.end()) {
        throw InputError(in_quotes(text) + " is not one of " + joined(choices));
    }
    return word;
}

std::array<double, 3> parse_reals(const std::string &text) {
    const auto parts = three_parts(text);
    return {parse_real(parts[0]), parse_real(parts[1]), parse_real(parts[2])};
}

std::array<int, 3> parse_integers(const std::string &text, int low, int high) {
    const auto parts = three_parts(text);
    return {parse_integer(parts[0], low, high), parse_integer(parts[1], low, high),
            parse_integer(parts[2], low, high)};
}

} // namespace miniapp
