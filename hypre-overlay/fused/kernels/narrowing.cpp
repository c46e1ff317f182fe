// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/fused/kernels/narrowing.hpp"

#include <cfloat>
#include <cstdint>
#include <cstring>

namespace hypre_ep {
namespace {

using AliasedFloat [[gnu::may_alias]] = float;
using AliasedBits [[gnu::may_alias]] = int32_t;

int64_t bits_of(double value) {
    int64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

} // namespace

Real narrowing_limit(Real factor) {
    const double least_factor = FLT_MAX / DBL_MAX * 2;
    return static_cast<Real>(FLT_MAX / std::max<double>(factor, least_factor));
}

void narrow(const Real *from, ptrdiff_t count, Real factor, float *to) {
    const Real limit = narrowing_limit(factor);
#pragma omp simd
    for (ptrdiff_t i = 0; i < count; ++i) {
        to[i] = static_cast<float>(factor * clamped(from[i], limit));
    }
}

// A normal float is within 2^28 steps of the double that it was rounded from.
void narrow_in_place(Real *values, ptrdiff_t count, Real factor, Real *scratch) {
    if (all_zero(values, count)) {
        return;
    }
    std::copy_n(values, count, scratch);
    auto *floats = reinterpret_cast<AliasedFloat *>(values);
    auto *steps = reinterpret_cast<AliasedBits *>(values) + count;
    narrow(scratch, count, factor, floats);
    const double inverse = 1 / factor;
#pragma omp simd
    for (ptrdiff_t i = 0; i < count; ++i) {
        const int64_t lost = bits_of(scratch[i]) - bits_of(floats[i] * inverse);
        steps[i] = static_cast<int32_t>(lost > INT32_MIN && lost < INT32_MAX ? lost : 0);
    }
}

void widen_in_place(Real *values, ptrdiff_t count, Real factor, Real *scratch) {
    const auto *floats = reinterpret_cast<AliasedFloat *>(values);
    const auto *steps = reinterpret_cast<AliasedBits *>(values) + count;
    for (ptrdiff_t i = 0; i < count; ++i) {
        const int64_t bits = bits_of(floats[i] * (1.0 / factor)) + steps[i];
        memcpy(&scratch[i], &bits, sizeof(Real));
    }
    if (memcmp(values, scratch, count * sizeof(Real)) != 0) {
        memcpy(values, scratch, count * sizeof(Real));
    }
}

} // namespace hypre_ep
