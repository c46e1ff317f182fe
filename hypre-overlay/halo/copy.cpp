// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/halo/copy.hpp"

namespace hypre_ep {
namespace {

ptrdiff_t last_target(const Copy &copy) {
    ptrdiff_t last = copy.to.start;
    for (int d = 0; d < 3; ++d) {
        last += std::max<ptrdiff_t>(0, ptrdiff_t{copy.size[d] - 1} * copy.to.step[d]);
    }
    return last;
}

} // namespace

Copy with_long_rows(const Copy &copy) {
    Copy tidy = copy;
    int kept = 0;
    for (int d = 0; d < 3; ++d) {
        tidy.size[d] = 1;
        if (copy.size[d] != 1) {
            tidy.size[kept] = copy.size[d];
            tidy.from.step[kept] = copy.from.step[d];
            tidy.to.step[kept] = copy.to.step[d];
            ++kept;
        }
    }
    return tidy;
}

bool independent(const Array<Copy> &writing, const Array<Copy> &reading) {
    ptrdiff_t last = 0;
    for (const Copy &copy : writing) {
        last = std::max(last, last_target(copy));
    }
    Array<unsigned char> written(last / 8 + 1);
    const auto is_written = [&](ptrdiff_t at) {
        return at >= 0 && at <= last && (written[at / 8] >> at % 8 & 1) != 0;
    };

    bool clash = false;
    for (const Copy &copy : writing) {
        copy.for_each_cell([&](ptrdiff_t /*from*/, ptrdiff_t to) {
            clash = clash || is_written(to);
            written[to / 8] |= 1 << to % 8;
        });
    }
    for (const Copy &copy : reading) {
        copy.for_each_cell(
            [&](ptrdiff_t from, ptrdiff_t /*to*/) { clash = clash || is_written(from); });
    }
    return !clash;
}

} // namespace hypre_ep
