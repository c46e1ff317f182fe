// SPDX-License-Identifier: Apache-2.0 OR MIT
// The text of HYPRE_EP_CAPTURE_SOLVES: numbers from 1 and ranges, as in "1,5,10-12".
#pragma once

#include <cstdlib>
#include <cstring>

namespace hypre_ep {

class SolveList {
public:
    explicit SolveList(const char *text) : text_(text) {}

    bool is_valid() const {
        return for_each_range([](long long, long long) {});
    }

    bool holds(long long solve) const {
        bool found = false;
        for_each_range([&](long long first, long long last) {
            found = found || (first <= solve && solve <= last);
        });
        return found;
    }

private:
    static long long read_number(const char *&next) {
        char *end = nullptr;
        const long long number = strtoll(next, &end, 10);
        next = end + strspn(end, " ");
        return number;
    }

    template <class Visit>
    bool for_each_range(const Visit &visit) const {
        for (const char *next = text_;; ++next) {
            const long long first = read_number(next);
            const long long last = *next == '-' ? read_number(++next) : first;
            if (first < 1 || last < first) {
                return false;
            }
            visit(first, last);
            if (*next != ',') {
                return *next == '\0';
            }
        }
    }

    const char *text_;
};

} // namespace hypre_ep
