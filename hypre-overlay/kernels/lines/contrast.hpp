// SPDX-License-Identifier: Apache-2.0 OR MIT
// Where strong couplings cancel, a coarse row is left with their rounding. Whether SMG then
// converges can depend on the order of each sum, so such a matrix gets stock's order.
#pragma once

#include "ep/grid/matrix.hpp"

namespace hypre_ep {

// Collective.
bool couplings_span_many_decades(const Matrix &a);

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
