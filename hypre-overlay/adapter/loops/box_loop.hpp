// SPDX-License-Identifier: Apache-2.0 OR MIT
// The loop behind hypre's BoxLoop macros. A body's iterations must be independent, as on a GPU.
#pragma once

#include "_hypre_utilities.h"
#include "ep/loops/lane_sum.hpp"
#include "ep/loops/tiles.hpp"

#include <utility>

namespace hypre_ep {

// How one array's index moves through the loop.
struct ArraySteps {
    HYPRE_Int start = 0;
    HYPRE_Int step[3] = {0, 0, 0};

    ArraySteps(HYPRE_Int ndim, const HYPRE_Int *steps) {
        for (int d = 0; d < 3 && d < ndim; ++d) {
            step[d] = steps[d];
        }
    }
};

// A loop over up to three dimensions, seen as a list of rows.
template <size_t Arrays>
class LoopNest {
public:
    template <class... Steps>
    LoopNest(HYPRE_Int ndim, const HYPRE_Int *loop_size, const Steps &...arrays)
        : arrays_{arrays...} {
        // Dimensions of one cell are dropped, so that thin boxes still have long rows.
        int kept = 0;
        for (int d = 0; d < 3 && d < ndim; ++d) {
            if (loop_size[d] != 1) {
                size_[kept] = std::max<HYPRE_Int>(loop_size[d], 0);
                for (ArraySteps &array : arrays_) {
                    array.step[kept] = array.step[d];
                }
                ++kept;
            }
        }
        cells_ = static_cast<long long>(size_[0]) * size_[1] * size_[2];
        row_length_ = last_row_length_ = size_[0];
        if (kept == 1 && size_[0] > line_piece) {
            cut_line();
        }
    }

    bool empty() const { return cells_ == 0; }
    Tiles tiles() const { return {size_[1] * size_[2], cells_}; }
    HYPRE_Int step(size_t array) const { return arrays_[array].step[0]; }

    // Calls `row(length, start of each array)` for the rows in [first, last).
    template <class Row, size_t... A>
    [[gnu::always_inline]] void for_rows(HYPRE_Int first, HYPRE_Int last,
                                         std::index_sequence<A...> /*arrays*/,
                                         const Row &row) const {
        HYPRE_Int j = first == 0 ? 0 : first % size_[1];
        HYPRE_Int k = first == 0 ? 0 : first / size_[1];
        for (HYPRE_Int remaining = last - first; remaining > 0; --remaining) {
            const bool plane_ends = j + 1 == size_[1];
            row(plane_ends ? last_row_length_ : row_length_,
                (arrays_[A].start + j * arrays_[A].step[1] + k * arrays_[A].step[2])...);
            j = plane_ends ? 0 : j + 1;
            k += plane_ends ? 1 : 0;
        }
    }

private:
    static constexpr HYPRE_Int line_piece = 2048;

    // A single long line becomes a plane, which threads can share.
    void cut_line() {
        size_[1] = (size_[0] - 1) / line_piece + 1;
        row_length_ = line_piece;
        last_row_length_ = size_[0] - (size_[1] - 1) * line_piece;
        for (ArraySteps &array : arrays_) {
            array.step[1] = array.step[0] * line_piece;
        }
    }

    ArraySteps arrays_[Arrays];
    HYPRE_Int size_[3] = {1, 1, 1};
    HYPRE_Int row_length_;
    HYPRE_Int last_row_length_;
    long long cells_;
};

template <class... Steps>
LoopNest(HYPRE_Int, const HYPRE_Int *, const Steps &...) -> LoopNest<sizeof...(Steps)>;

// The body comes by value: the compiler then knows that no store changes what it captured.
template <class Body, size_t... A>
void run_rows(const LoopNest<sizeof...(A)> &nest, const Body body, HYPRE_Int first, HYPRE_Int last,
              std::index_sequence<A...> arrays) {
    if (((nest.step(A) == 1) && ...)) {
        nest.for_rows(first, last, arrays, [&](HYPRE_Int length, auto... start) {
#pragma omp simd
            for (HYPRE_Int i = 0; i < length; ++i) {
                body((start + i)...);
            }
        });
    } else {
        const HYPRE_Int step[] = {nest.step(A)...};
        nest.for_rows(first, last, arrays, [&](HYPRE_Int length, auto... start) {
            for (HYPRE_Int i = 0; i < length; ++i) {
                body((start + i * step[A])...);
            }
        });
    }
}

template <size_t Arrays, class Body>
void for_each_cell(const LoopNest<Arrays> &nest, const Body &body) {
    if (!nest.empty()) {
        nest.tiles().run([&](HYPRE_Int first, HYPRE_Int last) {
            run_rows(nest, body, first, last, std::make_index_sequence<Arrays>());
        });
    }
}

template <class Term>
HYPRE_Real sum_rows(const LoopNest<2> &nest, const Term term, HYPRE_Int first, HYPRE_Int last) {
    const HYPRE_Int step_x = nest.step(0);
    const HYPRE_Int step_y = nest.step(1);
    LaneSum<HYPRE_Real> sum;
    nest.for_rows(
        first, last, std::make_index_sequence<2>(),
        [&](HYPRE_Int length, HYPRE_Int x, HYPRE_Int y) {
            if (step_x == 1 && step_y == 1) {
                sum.add(length, [&](HYPRE_Int i) { return term(x + i, y + i); });
            } else {
                sum.add(length, [&](HYPRE_Int i) { return term(x + i * step_x, y + i * step_y); });
            }
        });
    return sum.total();
}

template <class Term>
HYPRE_Real sum_over_cells(const LoopNest<2> &nest, const Term &term) {
    if (nest.empty()) {
        return 0;
    }
    return nest.tiles().sum(
        [&](HYPRE_Int first, HYPRE_Int last) { return sum_rows(nest, term, first, last); });
}

} // namespace hypre_ep
