// SPDX-License-Identifier: Apache-2.0 OR MIT
// A sum that vectorises, yet whose order the source fixes. With a simd reduction the compiler picks
// the order, and may pick it by the data's address.
#pragma once

#include "ep/device/device.hpp"

namespace hypre_ep {

template <class T>
class LaneSum {
public:
    // Adds `term(i)` for i in [0, length).
    template <class Term>
    [[gnu::always_inline]] HYPRE_EP_SHARED void add(Int length, const Term &term) {
        T sums[lanes] = {};
        Int i = 0;
        for (; i + lanes <= length; i += lanes) {
            HYPRE_EP_SIMD
            for (Int lane = 0; lane < lanes; ++lane) {
                sums[lane] += term(i + lane);
            }
        }
        T rest = 0;
        for (; i < length; ++i) {
            rest += term(i);
        }
        total_ += rest + (((sums[0] + sums[4]) + (sums[2] + sums[6])) +
                          ((sums[1] + sums[5]) + (sums[3] + sums[7])));
    }

    constexpr T total() const { return total_; }

private:
    static constexpr Int lanes = 8;
    T total_ = 0;
};

} // namespace hypre_ep
