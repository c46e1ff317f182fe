// SPDX-License-Identifier: Apache-2.0 OR MIT
// How one cell's row of the caller's matrix becomes faces and an excess, on the host or a device.
#pragma once

#include "ep/compact/matrix/conductances.hpp"

#include <cmath>
#include <cstdint>
#include <limits>

namespace hypre_ep::compact {

// These keep every sum and product of the cycle within single precision's range.
constexpr Real most_face = 0x1p36;
constexpr Real most_excess = 0x1p60;
// A weaker face, such as Uintah's ICE has where nothing flows yet, counts as zero. That is safe
// only between cells whose excess far outweighs it.
constexpr Real least_face = 1 / most_face;
constexpr Real excess_to_drop_a_face = 0x1p6 * least_face;
// Of the diagonal: a row sum that counts as zero, and the most negative one that is taken.
// The cycle leaves a negative one out, and the Krylov loop keeps it.
constexpr Real rounding = std::max<Real>(8 * std::numeric_limits<Real>::epsilon(), 1e-13);
constexpr Real most_deficit = std::max<Real>(rounding, 1e-6);

// A matrix that is not symmetric may have its dominant diagonal in the columns, as a Jacobian does.
constexpr Real most_deficit_if_near = 0.05;

enum Flag : int64_t {
    wrong_sign = 1,
    deficit = 2,
    large_deficit = 4,
    extreme = 8,
    isolated = 16,
    far_from_one = 32
};

struct Findings {
    constexpr Findings(int /*zero*/ = 0) {
    } // NOLINT(google-explicit-constructor): sums start from 0

    constexpr Findings(int64_t found, Real most, Real least)
        : flags(found | (most > most_face || least < least_face ? extreme : int64_t{0}) |
                (most > 0x1p24 || least < 0x1p-24 ? far_from_one : int64_t{0})),
          strongest(most) {}

    constexpr Findings &operator+=(const Findings &other) {
        flags |= other.flags;
        strongest = std::max(strongest, other.strongest);
        asymmetry += other.asymmetry;
        return *this;
    }

    int64_t flags = 0;
    Real strongest = 0;
    uint32_t asymmetry = 0;
};

// face = -factor coupling, and excess = factor diagonal - sum of faces. `coupling(axis, side)`
// reads the row, and `keep(axis, face)` takes the lower faces. The range of those is widened.
// Returns the flags.
template <bool DropsFaces, class Coupling, class Keep>
[[gnu::always_inline]] HYPRE_EP_SHARED inline int64_t
convert_row(Real factor, Real centre, const Coupling &coupling, const Keep &keep, Real &excess,
            Real &sum, Real &strongest, Real &weakest) {
    int64_t found = 0;
    Real faces = 0;
    Real dropped = 0;
    HYPRE_EP_EACH_REGISTER(3) {
        const Real face = -factor * coupling(r, 0);
        const Real upper = -factor * coupling(r, 1);
        faces += face + upper;
        const bool is_kept = DropsFaces ? face >= least_face : face > 0;
        if constexpr (DropsFaces) {
            dropped += (is_kept ? 0 : face) + (upper < least_face ? upper : 0);
        }
        found |= face >= 0 ? int64_t{0} : wrong_sign;
        strongest = face > strongest ? face : strongest;
        const Real unless_zero = is_kept ? face : most_face;
        weakest = unless_zero < weakest ? unless_zero : weakest;
        keep(r, is_kept ? std::min(face, Real{most_face}) : 0);
    }
    const Real diagonal = faces > 0 ? factor * centre : 0;
    const Real rest = diagonal - faces;
    found |= rest >= -most_deficit * diagonal ? int64_t{0} : deficit;
    found |= rest >= -most_deficit_if_near * diagonal ? int64_t{0} : large_deficit;
    found |= rest > most_excess ? extreme : int64_t{0};
    found |= faces > 0 ? int64_t{0} : isolated;
    excess = std::abs(rest) > rounding * std::abs(diagonal)
                 ? std::clamp(rest, -Real{most_excess}, Real{most_excess})
                 : 0;
    found |= dropped > 0 && excess < excess_to_drop_a_face ? extreme : int64_t{0};
    sum = faces;
    return found;
}

// For RowFactors::isolated.
constexpr Real inverse_if_isolated(Real centre, Real sum_of_faces) {
    return Real(!(sum_of_faces > 0) && centre != 0) / (centre + Real(centre == 0));
}

// Each face's bits are added from below and taken off from above, times a number that its place
// gives. The sum over a matrix that is symmetric to within rounding is small.
constexpr uint32_t place_step(int axis) {
    return axis == 0 ? 0x9e3779b1 : axis == 1 ? 0x85ebca6b : 0xc2b2ae35;
}

constexpr uint32_t place_of(Int i, Int j, Int k) {
    return static_cast<uint32_t>(i) * place_step(0) + static_cast<uint32_t>(j) * place_step(1) +
           static_cast<uint32_t>(k) * place_step(2);
}

// Past the `last` cell along the axis comes the first one's lower face.
HYPRE_EP_SHARED inline uint32_t asymmetry_along(int axis, Real lower, Real upper, uint32_t place,
                                                bool is_last, Int last) {
    const auto term = [](Real scaled, uint32_t where) {
        const auto face = static_cast<float>(std::min(std::abs(scaled), Real{most_face}));
        uint32_t bits = 0;
        memcpy(&bits, &face, sizeof bits);
        return bits * (where >> 24 | 1);
    };
    const uint32_t next = (is_last ? -static_cast<uint32_t>(last) : 1) * place_step(axis);
    return term(upper, place + next) - term(lower, place);
}

} // namespace hypre_ep::compact
