// SPDX-License-Identifier: Apache-2.0 OR MIT
// Where a level's cells lie in memory. A box's cells are numbered along x, then y, then z, with odd
// strides, so that a number's parity is its cell's colour. Each colour has its own half of an
// array. A half sweep is then one loop with unit stride, whatever the shape of the box.
#pragma once

#include "ep/compact/levels/cycle_values.hpp"
#include "ep/compact/levels/layout.hpp"
#include "ep/halo/copy.hpp"

namespace hypre_ep::compact {

// Consecutive values of one colour.
struct Run {
    ptrdiff_t start;
    Int length;
    int colour;
};

// The even or the odd cells of a row. `i` is the first of them.
struct HalfRow : Run {
    Int i, j, k;
};

struct StoredBox {
    Region cells;
    Region stored; // with the ghosts
    ptrdiff_t stride[3];
    ptrdiff_t shift;
    ptrdiff_t black; // where that colour starts; 0 if the colours are not kept apart
    // From each row's place to that of its coefficients, which equal rows share. Null if all are 0.
    const Int *to_shared = nullptr;

    // In such a table. It has room for the row and the plane beyond those that are stored.
    constexpr ptrdiff_t row_number(Int j, Int k) const {
        return j - stored.lo[1] + ptrdiff_t{stored.size(1) + 1} * (k - stored.lo[2]);
    }

    constexpr ptrdiff_t to_coefficients(Int j, Int k) const {
        return to_shared != nullptr ? to_shared[row_number(j, k)] : 0;
    }

    constexpr ptrdiff_t number(Int i, Int j, Int k) const {
        return shift + i + j * stride[1] + k * stride[2];
    }

    constexpr ptrdiff_t at(Int i, Int j, Int k) const {
        const ptrdiff_t n = number(i, j, k);
        return black == 0 ? n : (n >> 1) + (n & 1) * black;
    }

    constexpr HalfRow cell(Int i, Int j, Int k) const {
        return {{at(i, j, k), 1, static_cast<int>((i ^ j ^ k) & 1)}, i, j, k};
    }

    // Each stage of a pass covers one layer of ghosts less than the one before.
    Region rows_of_stage(int stage, int count = stages) const {
        return cells.grown(count - 1 - stage)
            .intersection(stored)
            .with(0, stored.lo[0], stored.hi[0]);
    }

    // From a cell of `colour` to its upper neighbour. The lower one lies a stride before that.
    constexpr ptrdiff_t to_upper(int colour, int axis) const {
        return (colour == 0 ? black : 1 - black) + stride[axis] / 2;
    }

    // Every second cell along each axis, from `first`.
    Strided every_second(const Int (&first)[3]) const {
        const auto step = [&](int axis) {
            return static_cast<Int>(black == 0 ? 2 * stride[axis] : stride[axis]);
        };
        return {static_cast<Int>(at(first[0], first[1], first[2])), {step(0), step(1), step(2)}};
    }

    // All that is stored from the first of `rows` to the last, with ghosts and gaps.
    Run run(const Region &rows, int colour) const {
        const ptrdiff_t first = (number(stored.lo[0], rows.lo[1], rows.lo[2]) + 1 - colour) >> 1;
        const ptrdiff_t end = (number(stored.hi[0], rows.hi[1], rows.hi[2]) + 2 - colour) >> 1;
        return {first + colour * black, static_cast<Int>(end - first), colour};
    }

    template <class Visit>
    [[gnu::always_inline]] void for_each_half_row(const Region &region, const Visit &visit) const {
        for (Int k = region.lo[2]; k <= region.hi[2]; ++k) {
            for (Int j = region.lo[1]; j <= region.hi[1]; ++j) {
                for (Int i = region.lo[0]; i <= std::min(region.lo[0] + 1, region.hi[0]); ++i) {
                    const ptrdiff_t n = number(i, j, k);
                    const int colour = static_cast<int>(n & 1);
                    visit(HalfRow{
                        {(n >> 1) + colour * black, (region.hi[0] - i) / 2 + 1, colour}, i, j, k});
                }
            }
        }
    }

    // Those of one colour.
    template <class Visit>
    [[gnu::always_inline]] void for_each_half_row(const Region &region, int colour,
                                                  const Visit &visit) const {
        for (Int k = region.lo[2]; k <= region.hi[2]; ++k) {
            for (Int j = region.lo[1]; j <= region.hi[1]; ++j) {
                const Int i = region.lo[0] + ((region.lo[0] ^ j ^ k ^ colour) & 1);
                visit(HalfRow{
                    {(number(i, j, k) >> 1) + colour * black, (region.hi[0] - i + 2) >> 1, colour},
                    i,
                    j,
                    k});
            }
        }
    }

    constexpr bool is_flat() const { return stored.size(2) == 1; }
};

// Stores `value(i)` for a row's even places i in one array, and for its odd ones in another.
template <class T, class Value>
[[gnu::always_inline]] inline void split_row(Int length, T *even, T *odd, const Value &value) {
    const Int pairs = length / 2;
    HYPRE_EP_SIMD
    for (Int m = 0; m < pairs; ++m) {
        even[m] = static_cast<T>(value(2 * m));
        odd[m] = static_cast<T>(value(2 * m + 1));
    }
    if (is_odd(length)) {
        even[pairs] = static_cast<T>(value(length - 1));
    }
}

// The reverse: calls `take(i, value)`.
template <class T, class Take>
[[gnu::always_inline]] inline void join_row(Int length, const T *even, const T *odd,
                                            const Take &take) {
    const Int pairs = length / 2;
    HYPRE_EP_SIMD
    for (Int m = 0; m < pairs; ++m) {
        take(2 * m, even[m]);
        take(2 * m + 1, odd[m]);
    }
    if (is_odd(length)) {
        take(length - 1, even[pairs]);
    }
}

template <class T>
void clear_on_device(T *values, ptrdiff_t count);

// Several arrays of zeros for a rank's boxes.
class Storage {
public:
    // `cells_of` and `stored_of` turn a box of `layout` into the regions that are kept for it.
    template <class CellsOf, class StoredOf>
    void allocate(const Layout &layout, const CellsOf &cells_of, const StoredOf &stored_of,
                  int arrays, bool by_colour, bool may_be_on_device = true) {
        is_on_device = layout.is_on_device && may_be_on_device;
        ptrdiff_t end = 0;
        for (const RankBox &own : layout.own()) {
            StoredBox box{cells_of(own.cells), stored_of(own.cells), {1, 0, 0}, 0, 0, nullptr};
            // Gaps hold zeros. A row of them also keeps threads that share a plane off each other's
            // cells.
            const Int rows = box.stored.size(1) == 1 ? 1 : (box.stored.size(1) + 1) | 1;
            box.stride[1] = (box.stored.size(0) + 1) | 1;
            box.stride[2] = box.stride[1] * rows;
            const ptrdiff_t margin = box.stride[box.is_flat() ? 1 : 2] + 2;
            box.shift =
                end + margin - box.number(box.stored.lo[0], box.stored.lo[1], box.stored.lo[2]);
            box.shift += box.shift & 1;
            end = box.number(box.stored.hi[0], box.stored.hi[1], box.stored.hi[2]) + margin;
            boxes.push_back(box);
        }
        // A sweep reads all the halves side by side, so they start in different sets of the cache.
        constexpr ptrdiff_t page = 4096 / sizeof(float);
        const ptrdiff_t half =
            end < page ? end / 2 + 1 : (end / 2 / page + 1) * page + page / 16 * 5;
        for (StoredBox &box : boxes) {
            box.black = by_colour ? half : 0;
        }
        size_ = 2 * half;
        values_.assign_zeros(arrays * size_, is_on_device);
    }

    // For arrays that will be written throughout.
    void advise_huge_pages(int first, int count) const {
        if (!is_on_device) {
            hypre_ep::advise_huge_pages(array(first), count * size_ * sizeof(float));
        }
    }

    // For the first so many arrays.
    void allocate_doubles(int arrays) { values_.allocate_doubles(arrays * size_); }

    template <class T = float>
    T *array(int number) const {
        return values_.data<T>() + number * size_;
    }
    ptrdiff_t size() const { return size_; } // of one array
    template <class T>
    void clear(T *array) const {
        is_on_device ? clear_on_device(array, size_) : void(std::fill_n(array, size_, T{0}));
    }

    Array<StoredBox> boxes;
    bool is_on_device = false;

private:
    CycleValues values_;
    ptrdiff_t size_ = 0;
};

} // namespace hypre_ep::compact
