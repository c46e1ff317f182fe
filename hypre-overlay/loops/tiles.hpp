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
    static constexpr Int max_count = 1024;

    Tiles(Int rows, long long cells) : rows_(rows) {
        if (cells >= min_threaded_cells) {
            count_ =
                static_cast<Int>(std::min<long long>({cells / min_tile_cells, rows, max_count}));
        }
        ++counters.loops;
    }

    // Calls `rows(first, last)` for each tile.
    template <class Rows>
    void run(const Rows &rows) const {
        if (count_ == 1) {
            call(rows, 0, rows_);
            return;
        }
        parallel_for(count_, [&](Int begin, Int end) {
            for (Int tile = begin; tile < end; ++tile) {
                call(rows, first_row(tile), first_row(tile + 1));
            }
        });
    }

    // Adds up `rows(first, last)` over the tiles, in their order.
    template <class Rows>
    auto sum(const Rows &rows) const {
        if (count_ == 1) {
            return call(rows, 0, rows_);
        }
        decltype(rows(0, 0)) sums[max_count], total{};
        parallel_for(count_, [&](Int begin, Int end) {
            for (Int tile = begin; tile < end; ++tile) {
                sums[tile] = call(rows, first_row(tile), first_row(tile + 1));
            }
        });
        for (Int tile = 0; tile < count_; ++tile) {
            total += sums[tile];
        }
        return total;
    }

private:
    static constexpr long long min_tile_cells = 2048;

    // One copy of the code serves every tile: two copies may fuse multiplies and adds differently.
    template <class Rows>
    [[gnu::noinline]] static auto call(const Rows &rows, Int first, Int last) {
        return rows(first, last);
    }

    Int first_row(long long tile) const { return static_cast<Int>(tile * rows_ / count_); }

    Int rows_;
    Int count_ = 1;
};

} // namespace hypre_ep
