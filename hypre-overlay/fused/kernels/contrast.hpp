// SPDX-License-Identifier: Apache-2.0 OR MIT
// Where strong couplings cancel, a coarse row is left with their rounding. Whether a cycle then
// converges can depend on the order of each sum, so such a matrix gets stock's order.
#pragma once

#include "ep/grid/matrix.hpp"

namespace hypre_ep {

// Collective. Whether the strongest coupling is over 2^bits times the weakest. It looks only at
// variable coefficients on the host.
bool couplings_span_over(const Matrix &a, int bits);

// While one that is needed lasts, this thread runs SMG by stock's code.
class StockRounding {
public:
    explicit StockRounding(bool is_needed);
    StockRounding(const StockRounding &) = delete;
    StockRounding &operator=(const StockRounding &) = delete;
    ~StockRounding();

    static bool applies();

private:
    bool earlier_;
};

} // namespace hypre_ep
