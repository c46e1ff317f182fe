// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/fused/kernels/lines/tridiagonal.hpp"

#include <cmath>
#include <limits>

namespace hypre_ep {
namespace {

using Lanes = Simd<Real, lines_per_bundle, 1>;

// One line's work. Odd cell number n lies before even cell number n.
struct Work {
    Real *inverse; // of the odd cells' diagonal
    Real *odd;     // b / diagonal
    Real *even;    // the remaining system's right-hand side, and then its solution
};

// The factors of even cell n are `lower`, 1 / pivot and `upper` / pivot, each for all lanes.
//   forward:   y[n] = b[n] - lower[n] y[n - 1]
//   backward:  x[n] = (y[n] - upper[n] x[n + 1]) / pivot[n]
void substitute(const Real *factors, Int count, const Work (&work)[lines_per_bundle]) {
    const auto load = [&](Int n) {
        return Lanes{{{work[0].even[n], work[1].even[n], work[2].even[n], work[3].even[n]}}};
    };
    const auto store = [&](Int n, const Lanes &values) {
        for (int lane = 0; lane < lines_per_bundle; ++lane) {
            work[lane].even[n] = values.part[0][lane];
        }
    };
    const auto factor = [=](Int n, int which) {
        return Lanes::load(factors + (3 * n + which) * lines_per_bundle);
    };
    Lanes carried{};
    for (Int n = 0; n < count; ++n) {
        store(n, carried = load(n) - factor(n, 0) * carried);
    }
    carried = {};
    for (Int n = count - 1; n >= 0; --n) {
        const Lanes quotient = load(n) * factor(n, 1);
        store(n, carried = quotient - factor(n, 2) * carried);
    }
}

} // namespace

bool Tridiagonal::factor(const Line &line, int lane, Real *factors) const {
    // What a singular line's last pivot is divided by is rounding, so stock's code must do it.
    const Real least_pivot = std::sqrt(std::numeric_limits<Real>::epsilon());
    const auto [west, centre, east] = line;
    if (west[0] != 0 || east[length_ - 1] != 0 ||
        !std::all_of(centre, centre + length_, [](Real value) { return std::isnormal(value); })) {
        return false;
    }
    Real inverse = 0;
    Real upper = 0;
    for (Int n = 0, i = first_even_; n < evens_; ++n, i += 2) {
        Real pivot = centre[i];
        Real lower = 0;
        if (i > 0) {
            const Real ratio = west[i] / centre[i - 1];
            lower = -ratio * west[i - 1] * inverse;
            pivot -= ratio * east[i - 1] + lower * upper;
        }
        upper = 0;
        if (i + 1 < length_) {
            const Real ratio = east[i] / centre[i + 1];
            upper = -ratio * east[i + 1];
            pivot -= ratio * west[i + 1];
        }
        if (!std::isnormal(pivot) || std::fabs(pivot) < least_pivot * std::fabs(centre[i])) {
            return false;
        }
        inverse = 1 / pivot;
        Real *own = factors + 3 * n * lines_per_bundle + lane;
        own[0] = lower;
        own[lines_per_bundle] = inverse;
        own[2 * lines_per_bundle] = upper * inverse;
    }
    return true;
}

void Tridiagonal::solve(const Line *lines, int count, const Real *factors, const Real *const *b,
                        Real *const *x, Real *scratch) const {
    const Int evens = evens_;
    const Int first_odd = 1 - first_even_;
    const Int pairs = (length_ - first_even_) / 2; // even cells with an odd one after them
    Work work[lines_per_bundle];
    for (int lane = 0; lane < lines_per_bundle; ++lane) {
        Real *own = scratch + 3 * lane * scratch_row();
        Real *inverse = own;
        Real *odd = own + scratch_row();
        Real *even = own + 2 * scratch_row();
        work[lane] = {inverse, odd, even};
        if (lane >= count) {
            std::fill_n(even, evens, Real(0));
            continue;
        }
        const Real *west = lines[lane].west + first_even_;
        const Real *centre = lines[lane].centre + first_even_;
        const Real *east = lines[lane].east + first_even_;
        const Real *rhs = b[lane] + first_even_;
        odd[0] = odd[evens] = even[evens] = 0;
#pragma omp simd
        for (Int n = first_odd; n <= pairs; ++n) {
            inverse[n] = 1 / centre[2 * n - 1];
            odd[n] = rhs[2 * n - 1] * inverse[n];
        }
#pragma omp simd
        for (Int n = 0; n < evens; ++n) {
            even[n] = rhs[2 * n] - (west[2 * n] * odd[n] + east[2 * n] * odd[n + 1]);
        }
    }

    substitute(factors, evens, work);

    for (int lane = 0; lane < count; ++lane) {
        const Real *inverse = work[lane].inverse;
        const Real *odd = work[lane].odd;
        const Real *even = work[lane].even;
        const Real *west = lines[lane].west + first_even_;
        const Real *east = lines[lane].east + first_even_;
        Real *out = x[lane] + first_even_;
        if (first_even_ > 0) {
            out[-1] = odd[0] - east[-1] * even[0] * inverse[0];
        }
#pragma omp simd
        for (Int n = 0; n < pairs; ++n) {
            out[2 * n] = even[n];
            out[2 * n + 1] =
                odd[n + 1] -
                (west[2 * n + 1] * even[n] + east[2 * n + 1] * even[n + 1]) * inverse[n + 1];
        }
        if (pairs < evens) {
            out[2 * pairs] = even[pairs];
        }
    }
}

} // namespace hypre_ep
