// SPDX-License-Identifier: Apache-2.0 OR MIT
// One end of a halo message that goes from box to box.
#pragma once

#include "ep/endpoints/scatter.hpp"
#include "ep/halo/copy_list.hpp"
#include "ep/runtime/messages.hpp"

namespace hypre_ep {

// The copies that would pack or unpack the message, which starts at `start` in their buffer. Both
// ends list the same entries in the same order.
template <class T>
struct DirectEnd : Scatter {
    DirectEnd(const Copy *copies, size_t number, ptrdiff_t offset)
        : Scatter(run), first(copies), count(number), start(offset) {}

    const Copy *first;
    size_t count;
    ptrdiff_t start;

private:
    static void run(const Scatter *from, const void *source, const Scatter *to, void *target) {
        const auto *sender = static_cast<const DirectEnd *>(from);
        const auto *receiver = static_cast<const DirectEnd *>(to);
        const DirectEnd &known = sender != nullptr ? *sender : *receiver;
        ++counters.loops;
        ++counters.halo_loops;
        counters.copies += static_cast<long long>(known.count);
        for (size_t index = 0; index < known.count; ++index) {
            Copy copy = known.first[index];
            if (sender == nullptr || receiver == nullptr) {
                (sender == nullptr ? copy.from : copy.to).start -=
                    static_cast<HYPRE_Int>(known.start);
            } else if (receiver->count == known.count &&
                       std::equal(copy.size, copy.size + 3, receiver->first[index].size)) {
                copy.to = receiver->first[index].to;
            } else {
                abort_job("two endpoints disagree on the entries of a halo message");
            }
            run_copy<false>(copy, static_cast<const T *>(source), static_cast<T *>(target));
        }
    }
};

} // namespace hypre_ep
