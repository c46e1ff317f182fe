// SPDX-License-Identifier: Apache-2.0 OR MIT
// Cuts a loop's rows into tiles. The cuts depend on the loop alone, never on the threads, so
// neither does a sum.
#pragma once

#include "ep/loops/parallel_for.hpp"
#include "ep/runtime/counters.hpp"

#include <algorithm>

namespace hypre_ep {

class Tiles {
public:
    static constexpr HYPRE_Int max_count = 1024;

    Tiles(HYPRE_Int rows, long long cells) : rows_(rows) {
        if (cells >= min_threaded_cells) {
            count_ = static_cast<HYPRE_Int>(
                std::min<long long>({cells / min_tile_cells, rows, max_count}));
        }
        ++counters.loops;
    }

    // Calls `rows(first, last)` on disjoint ranges that cover the loop.
    template <class Rows>
    void run(const Rows &rows) const {
        if (count_ == 1) {
            rows(0, rows_);
            return;
        }
        parallel_for(count_, [&](HYPRE_Int begin, HYPRE_Int end) {
            rows(first_row(begin), first_row(end));
        });
    }

    // Adds up `rows(first, last)` over the tiles, in their order.
    template <class Rows>
    auto sum(const Rows &rows) const {
        if (count_ == 1) {
            return rows(0, rows_);
        }
        decltype(rows(0, 0)) sums[max_count], total = 0;
        parallel_for(count_, [&](HYPRE_Int begin, HYPRE_Int end) {
            for (HYPRE_Int tile = begin; tile < end; ++tile) {
                sums[tile] = rows(first_row(tile), first_row(tile + 1));
            }
        });
        for (HYPRE_Int tile = 0; tile < count_; ++tile) {
            total += sums[tile];
        }
        return total;
    }

private:
    static constexpr long long min_tile_cells = 1024;

    HYPRE_Int first_row(long long tile) const {
        return static_cast<HYPRE_Int>(tile * rows_ / count_);
    }

    HYPRE_Int rows_;
    HYPRE_Int count_ = 1;
};

} // namespace hypre_ep
