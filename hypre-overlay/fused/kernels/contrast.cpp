// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/fused/kernels/contrast.hpp"

#include "_hypre_utilities.h"
#include "ep/fused/kernels/obstacles.hpp"

#include <cstdint>
#include <cstring>
#include <limits>

namespace hypre_ep {
namespace {

__thread bool rounds_as_stock = false;

// Binary exponents, which are compared as integers so that a NaN raises no exception.
struct Exponents {
    using Bits = std::conditional_t<sizeof(Real) == sizeof(uint32_t), uint32_t, uint64_t>;
    static constexpr int shift = std::numeric_limits<Real>::digits;

    void add(Int length, const Real *row) {
        Bits most = largest;
        Bits least = below_smallest;
        for (Int i = 0; i < length; ++i) {
            Bits bits = 0;
            memcpy(&bits, row + i, sizeof bits);
            const Bits magnitude = bits << 1;
            most = std::max(most, magnitude);
            least = std::min<Bits>(least, magnitude - 1); // a zero becomes the largest
        }
        largest = most;
        below_smallest = least;
    }

    Bits largest = 0;
    Bits below_smallest = ~Bits{0};
};

} // namespace

bool couplings_span_over(const Matrix &a, int bits) {
    Exponents own;
    if (!device::in_use() && obstacle_to_fusing(a) == nullptr) {
        for_each_box(a.grid.boxes, [&](Int box, const Region &cells) {
            // Mirrored entries come last.
            for (int entry = 0; entry < a.arrays; ++entry) {
                if (entry != a.stencil.centre) {
                    for_each_row(
                        cells, [&](Int length, const Real *row) { own.add(length, row); },
                        a[box].of(entry));
                }
            }
        });
    }
    Int here[] = {static_cast<Int>(own.largest >> Exponents::shift),
                  -static_cast<Int>(own.below_smallest >> Exponents::shift)};
    Int most[2];
    hypre_MPI_Allreduce(here, most, 2, HYPRE_MPI_INT, hypre_MPI_MAX, a.grid.comm);
    return most[0] + most[1] > bits;
}

StockRounding::StockRounding(bool is_needed) : earlier_(rounds_as_stock) {
    rounds_as_stock = is_needed || earlier_;
}

StockRounding::~StockRounding() {
    rounds_as_stock = earlier_;
}

bool StockRounding::applies() {
    return rounds_as_stock;
}

} // namespace hypre_ep
