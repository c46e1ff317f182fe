// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/fused/kernels/device/tall_skinny.hpp"

#include "ep/grid/device_cells.hpp"

namespace hypre_ep::device {
namespace {

// So many sums and their operands fit a thread's registers.
constexpr int block_side = 6;

// The same box of some vectors.
template <int Most>
struct SameBox {
    SameBox(Columns columns, int first, Int box)
        : layout(columns.vectors[first][box]), count(std::min(Most, columns.count - first)) {
        for (int i = 0; i < count; ++i) {
            distance[i] = columns.vectors[first + i][box].data - layout.data;
        }
    }

    // Those beyond the count are 0.
    HYPRE_EP_KERNEL void load(const Cell &cell, Real (&values)[Most]) const {
        const Real *first = &cell.of(layout);
        HYPRE_EP_UNROLL for (int i = 0; i < Most; ++i) {
            values[i] = i < count ? first[distance[i]] : 0;
        }
    }

    View<Real> layout;
    int count;
    ptrdiff_t distance[Most]{};
};

struct Products {
    HYPRE_EP_KERNEL void operator+=(const Products &other) {
        HYPRE_EP_UNROLL for (int at = 0; at < block_side * block_side; ++at) {
            of[at] += other.of[at];
        }
    }

    Real of[block_side * block_side];
};

struct MultiplyBlock {
    using Result = Products;

    HYPRE_EP_KERNEL Products operator()(const Cell &cell) const {
        Real row[block_side];
        Real column[block_side];
        left.load(cell, row);
        right.load(cell, column);
        Products products;
        HYPRE_EP_UNROLL for (int at = 0; at < block_side * block_side; ++at) {
            products.of[at] = row[at / block_side] * column[at % block_side];
        }
        return products;
    }

    SameBox<block_side> left;
    SameBox<block_side> right;
};

struct AddCombinations {
    using Result = Nothing;

    HYPRE_EP_KERNEL void operator()(const Cell &cell) const {
        Real values[max_columns];
        from.load(cell, values);
        Real *first = &cell.of(to.layout);
        for (int column = 0; column < to.count; ++column) {
            Real sum = 0;
            HYPRE_EP_UNROLL for (int source = 0; source < max_columns; ++source) {
                sum += source < from.count ? values[source] * (*factors)[source][column] : 0;
            }
            first[to.distance[column]] += sign * sum;
        }
    }

    SameBox<max_columns> from;
    SameBox<max_columns> to;
    const DenseMatrix *factors;
    Real sign;
};

} // namespace

void multiply(Columns left, Columns right, bool only_lower, DenseMatrix &out) {
    constexpr int blocks = max_columns / block_side + 1;
    Products totals[blocks * blocks];
    const Buffer on_device(Space::device, sizeof totals);
    clear(on_device.as<void>(), sizeof totals);
    const auto place = [](int row, int column) {
        return row / block_side * blocks + column / block_side;
    };
    for (int row = 0; row < left.count; row += block_side) {
        for (int column = 0; column < right.count && (!only_lower || column <= row);
             column += block_side) {
            for_each_cell(
                left.vectors[0].boxes,
                [&](Int box) {
                    return MultiplyBlock{{left, row, box}, {right, column, box}};
                },
                on_device.as<Products>() + place(row, column));
        }
    }
    download(on_device.as<void>(), sizeof totals, totals);
    for (int row = 0; row < left.count; ++row) {
        for (int column = 0; column < right.count; ++column) {
            out[row][column] =
                totals[place(row, column)].of[row % block_side * block_side + column % block_side];
        }
    }
}

void add_combinations(Columns from, const DenseMatrix &factors, Real sign, Columns to) {
    if (from.count == 0) {
        return;
    }
    const Buffer uploaded(Space::device, sizeof factors);
    upload(factors, sizeof factors, uploaded.as<void>());
    for_each_cell(to.vectors[0].boxes, [&](Int box) {
        return AddCombinations{{from, 0, box}, {to, 0, box}, uploaded.as<DenseMatrix>(), sign};
    });
}

} // namespace hypre_ep::device
