// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/fused/kernels/tall_skinny.hpp"

#include "ep/fused/kernels/device/tall_skinny.hpp"
#include "ep/fused/kernels/vector_passes.hpp"
#include "ep/grid/planes.hpp"
#include "ep/loops/simd.hpp"

#include <numeric>

namespace hypre_ep {
namespace {

constexpr int lanes = register_bytes / sizeof(Real);
using Wide = Simd<Real, lanes, 1>;
using Scalar = Simd<Real, 1, 1>;

// Twelve sums and their operands fill sixteen registers.
constexpr int block_rows = 3;
constexpr int block_columns = 4;
constexpr int padded = max_columns + block_columns;

constexpr ptrdiff_t tile_cells = 16384;
constexpr Int max_run_cells = 256; // so that a part of every vector stays in the cache

// Each keeps its lanes apart until the end of a tile.
using Sums = Real[padded][padded][lanes];

// The same cells of some vectors. The last is repeated, to fill a block.
struct Rows {
    Rows(Columns columns, ptrdiff_t offset) : count(columns.count) {
        for (int i = 0; i < count + block_columns - 1 && count > 0; ++i) {
            at[i] = columns.vectors[std::min(i, count - 1)].data + offset;
        }
    }

    int count;
    Real *at[padded];
};

template <class B>
[[gnu::always_inline]] inline void add_block(const Rows &left, int row, const Rows &right,
                                             int column, Int first, Int end, Sums &sums) {
    B sum[block_rows][block_columns];
    HYPRE_EP_EACH_REGISTER(block_rows) {
        _Pragma("GCC unroll 4") for (int c = 0; c < block_columns; ++c) {
            sum[r][c] = B::load(sums[row + r][column + c]);
        }
    }
    for (Int i = first; i < end; i += B::cells) {
        _Pragma("GCC unroll 4") for (int c = 0; c < block_columns; ++c) {
            const B value = B::load(right.at[column + c] + i);
            HYPRE_EP_EACH_REGISTER(block_rows) {
                sum[r][c] = sum[r][c] + B::load(left.at[row + r] + i) * value;
            }
        }
    }
    HYPRE_EP_EACH_REGISTER(block_rows) {
        _Pragma("GCC unroll 4") for (int c = 0; c < block_columns; ++c) {
            sum[r][c].store(sums[row + r][column + c]);
        }
    }
}

[[gnu::noinline]] void add_products(const Rows &left, const Rows &right, Int length,
                                    bool only_lower, Sums &sums) {
    const Int bulk = length / lanes * lanes;
    for (int row = 0; row < left.count; row += block_rows) {
        const int columns = only_lower ? std::min(right.count, row + block_rows) : right.count;
        for (int column = 0; column < columns; column += block_columns) {
            add_block<Wide>(left, row, right, column, 0, bulk, sums);
            if (bulk < length) {
                add_block<Scalar>(left, row, right, column, bulk, length, sums);
            }
        }
    }
}

template <class B, int Targets>
[[gnu::always_inline]] inline void combine_block(const Rows &from, const DenseMatrix &factors,
                                                 Real sign, const Rows &to, int column, Int i) {
    B sum[Targets] = {};
    for (int source = 0; source < from.count; ++source) {
        const B value = B::load(from.at[source] + i);
        HYPRE_EP_EACH_REGISTER(Targets) {
            sum[r] = sum[r] + value * factors[source][column + r];
        }
    }
    HYPRE_EP_EACH_REGISTER(Targets) {
        if (column + r < to.count) {
            (B::load(to.at[column + r] + i) + sum[r] * sign).store(to.at[column + r] + i);
        }
    }
}

// to += sign * from * factors, for `Targets` of them at a time.
template <int Targets>
[[gnu::noinline]] void add_combinations(const Rows &from, const DenseMatrix &factors, Real sign,
                                        const Rows &to, Int length) {
    using Long = Simd<Real, lanes, Targets == 1 ? 4 : 2>;
    for (int column = 0; from.count > 0 && column < to.count; column += Targets) {
        Int i = 0;
        for (; i + Long::cells <= length; i += Long::cells) {
            combine_block<Long, Targets>(from, factors, sign, to, column, i);
        }
        for (; i < length; ++i) {
            combine_block<Scalar, Targets>(from, factors, sign, to, column, i);
        }
    }
}

template <class Work>
void for_each_run(const Vector &layout, Int box, const Region &cells, const Work &work) {
    const Real *data = layout.data;
    for_each_row(
        cells,
        [&](Int length, const Real *row) {
            for (Int i = 0; i < length; i += max_run_cells) {
                work(row + i - data, std::min(max_run_cells, length - i));
            }
        },
        layout[box]);
}

} // namespace

// Calls `work(offset, length, sums)` for runs of cells along x.
template <class Work>
void TallSkinny::sum_over_rows(const Vector &layout, int rows, int columns, DenseMatrix &out,
                               const Work &work) {
    tiles_.resize(0);
    ptrdiff_t total_cells = 0;
    for_each_box(layout.boxes, [&](Int box, const Region &cells) {
        const int axis = cells.size(2) > 1 ? 2 : 1;
        const ptrdiff_t layer = static_cast<ptrdiff_t>(cells.size(0)) * cells.size(3 - axis);
        // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): the box is not empty
        const auto step = static_cast<Int>(std::max<ptrdiff_t>(1, tile_cells / layer));
        for (Int at = cells.lo[axis]; at <= cells.hi[axis]; at += step) {
            tiles_.push_back({box, cells.with(axis, at, std::min(at + step - 1, cells.hi[axis]))});
        }
        total_cells += cells.cells();
    });
    const auto count = static_cast<Int>(tiles_.size());
    const size_t each = static_cast<size_t>(rows) * columns;
    tile_sums_.resize(count * each);
    const auto do_tiles = [&](Int begin, Int end) __attribute__((noinline)) {
        for (Int tile = begin; tile < end; ++tile) {
            Sums sums{};
            for_each_run(layout, tiles_[tile].box, tiles_[tile].cells,
                         [&](ptrdiff_t offset, Int length) { work(offset, length, sums); });
            for (size_t at = 0; at < each; ++at) {
                const Real *lane = sums[at / columns][at % columns];
                tile_sums_[tile * each + at] = std::accumulate(lane, lane + lanes, Real(0));
            }
        }
    };
    ++counters.loops;
    total_cells < min_threaded_cells ? do_tiles(0, count) : parallel_for(count, do_tiles);
    for (size_t at = 0; at < each; ++at) {
        Real &sum = out[at / columns][at % columns] = 0;
        for (Int tile = 0; tile < count; ++tile) {
            sum += tile_sums_[tile * each + at];
        }
    }
}

void TallSkinny::multiply(Columns left, Columns right, DenseMatrix &out) {
    if (device::in_use()) {
        device::multiply(left, right, false, out);
        return;
    }
    sum_over_rows(left.vectors[0], left.count, right.count, out,
                  [=](ptrdiff_t offset, Int length, Sums &sums) {
                      add_products({left, offset}, {right, offset}, length, false, sums);
                  });
}

void TallSkinny::conjugate(Columns q, Columns aq, const DenseMatrix &c, Columns s, Columns as,
                           const Vector &r, DenseMatrix &out) {
    Vector left[max_columns + 1];
    *std::copy_n(as.vectors, as.count, left) = r;
    if (device::in_use()) {
        device::add_combinations(q, c, -1, s);
        device::add_combinations(aq, c, -1, as);
        device::multiply({left, s.count + 1}, s, true, out);
        return;
    }
    sum_over_rows(r, s.count + 1, s.count, out, [&](ptrdiff_t offset, Int length, Sums &sums) {
        const Rows directions(s, offset);
        add_combinations<block_columns>({q, offset}, c, -1, directions, length);
        add_combinations<block_columns>({aq, offset}, c, -1, {as, offset}, length);
        add_products({{left, s.count + 1}, offset}, directions, length, true, sums);
    });
}

Real TallSkinny::advance(Columns q, Columns aq, const DenseMatrix &a, const Vector &x,
                         const Vector &r) {
    if (device::in_use()) {
        device::add_combinations(q, a, 1, {&x, 1});
        device::add_combinations(aq, a, -1, {&r, 1});
        return device_passes.inner_product(r, r);
    }
    DenseMatrix square{};
    sum_over_rows(r, 1, 1, square, [&](ptrdiff_t offset, Int length, Sums &sums) {
        const Rows residual({&r, 1}, offset);
        add_combinations<1>({q, offset}, a, 1, {{&x, 1}, offset}, length);
        add_combinations<1>({aq, offset}, a, -1, residual, length);
        add_products(residual, residual, length, false, sums);
    });
    return square[0][0];
}

} // namespace hypre_ep
