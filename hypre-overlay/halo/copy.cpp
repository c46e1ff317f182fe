// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/halo/copy.hpp"

namespace hypre_ep {
namespace {

ptrdiff_t last_target(const Copy &copy) {
    ptrdiff_t last = copy.to.start;
    for (int d = 0; d < 3; ++d) {
        last += std::max<ptrdiff_t>(0, (copy.size[d] - 1) * copy.to.step[d]);
    }
    return last;
}

} // namespace

bool independent(const Array<Copy> &copies, bool in_place) {
    ptrdiff_t last = 0;
    for (const Copy &copy : copies) {
        last = std::max(last, last_target(copy));
    }
    Array<unsigned char> written(last / 8 + 1);
    const auto is_written = [&](ptrdiff_t at) {
        return at <= last && (written[at / 8] >> at % 8 & 1) != 0;
    };

    bool clash = false;
    for (const Copy &copy : copies) {
        copy.for_each_cell([&](ptrdiff_t /*from*/, ptrdiff_t to) {
            clash = clash || is_written(to);
            written[to / 8] |= 1 << to % 8;
        });
    }
    for (size_t index = 0; in_place && index < copies.size(); ++index) {
        copies[index].for_each_cell(
            [&](ptrdiff_t from, ptrdiff_t /*to*/) { clash = clash || is_written(from); });
    }
    return !clash;
}

} // namespace hypre_ep
