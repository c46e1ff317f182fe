// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/krylov/device_ilu.hpp"

#include "ep/grid/device_cells.hpp"
#include "ep/krylov/ilu_tile.hpp"

namespace hypre_ep {
namespace {

using device::Cell;

// The tiles of one box, and the arithmetic of one cell. A pass from `side` takes a cell after its
// neighbours on that side.
class BoxTiles {
public:
    BoxTiles(const Stencil &stencil, const Coefficients<Real> &a, const Region &cells,
             const Int (&size)[3], const View<Real> &inverse, const View<Real> &b,
             const View<Real> &x)
        : diagonal_(a.of(stencil.centre)), inverse_(inverse), b_(b), x_(x), cells_(cells),
          count_(stencil.count) {
        for (int axis = 0; axis < 3; ++axis) {
            const long long before = (cells.lo[axis] % size[axis] + 1LL * size[axis]) % size[axis];
            size_[axis] = size[axis];
            origin_[axis] = cells.lo[axis] - before;
            tiles_[axis] = static_cast<int>((before + cells.size(axis) - 1) / size[axis] + 1);
        }
        const auto offset_of = [&](int e) {
            return a.starts[stencil.entry[e]] - a.starts[stencil.centre];
        };
        for (int e = 0; e < count_; ++e) {
            const int *to = stencil.offset[e];
            entries_[e] = {offset_of(e), 0, {}, false};
            std::copy_n(to, 3, entries_[e].step);
            for (int other = 0; other < count_; ++other) {
                if (std::equal(to, to + 3, stencil.offset[other],
                               [](int p, int q) { return p == -q; })) {
                    entries_[e].mirror = offset_of(other);
                    entries_[e].has_mirror = true;
                }
            }
        }
    }

    ptrdiff_t count() const { return ptrdiff_t{tiles_[0]} * tiles_[1] * tiles_[2]; }
    HYPRE_EP_KERNEL int last_side() const { return x_.data != nullptr ? 1 : -1; }

    HYPRE_EP_KERNEL Region tile(int number) const {
        Region cells{};
        HYPRE_EP_UNROLL for (int axis = 0; axis < 3; ++axis) {
            const long long first = origin_[axis] + number % tiles_[axis] * size_[axis];
            cells.lo[axis] = static_cast<Int>(std::max<long long>(first, cells_.lo[axis]));
            cells.hi[axis] =
                static_cast<Int>(std::min<long long>(first + size_[axis] - 1, cells_.hi[axis]));
            number /= tiles_[axis];
        }
        return cells;
    }

    // `from_corner` counts from the tile's corner on `side`.
    HYPRE_EP_KERNEL void take(const Region &tile, int side, const Cell &from_corner) const {
        const Cell cell = side < 0 ? Cell{tile.lo[0] + from_corner.i, tile.lo[1] + from_corner.j,
                                          tile.lo[2] + from_corner.k}
                                   : Cell{tile.hi[0] - from_corner.i, tile.hi[1] - from_corner.j,
                                          tile.hi[2] - from_corner.k};
        const Real *a = &cell.of(diagonal_);
        const bool factors = x_.data == nullptr;
        const Real inverse = factors ? 0 : cell.of(inverse_);
        Real value = factors ? *a : side < 0 ? cell.of(b_) * inverse : cell.of(x_);
        for (int e = 0; e < count_; ++e) {
            const Entry &entry = entries_[e];
            const signed char(&to)[3] = entry.step;
            const Cell there{cell.i + to[0], cell.j + to[1], cell.k + to[2]};
            if ((to[2] != 0   ? to[2]
                 : to[1] != 0 ? to[1]
                              : to[0]) != side ||
                !tile.spans(0, there.i) || !tile.spans(1, there.j) || !tile.spans(2, there.k)) {
                continue;
            }
            if (!factors) {
                value -= a[entry.own] * inverse * there.of(x_);
            } else if (entry.has_mirror) {
                value -= a[entry.own] * there.of(inverse_) * (&there.of(diagonal_))[entry.mirror];
            }
        }
        if (factors) {
            cell.of(inverse_) = inverse_of_pivot(value, *a);
        } else {
            cell.of(x_) = value;
        }
    }

private:
    struct Entry {
        Int own; // from the diagonal's array
        Int mirror;
        signed char step[3];
        bool has_mirror;
    };

    View<Real> diagonal_;
    View<Real> inverse_;
    View<Real> b_;
    View<Real> x_;
    Region cells_;
    long long size_[3]{};
    long long origin_[3]{};
    int tiles_[3]{};
    int count_;
    Entry entries_[max_neighbours]{};
};

// For small tiles, as in the JUPITER paper. If they are one cell wide, a warp reads whole rows.
struct ThreadForTile {
    using Result = device::Nothing;

    HYPRE_EP_KERNEL void operator()(int number) const {
        const Region tile = tiles.tile(number);
        for (int side = -1; side <= tiles.last_side(); side += 2) {
            for (Int k = 0; k < tile.size(2); ++k) {
                for (Int j = 0; j < tile.size(1); ++j) {
                    for (Int i = 0; i < tile.size(0); ++i) {
                        tiles.take(tile, side, {i, j, k});
                    }
                }
            }
        }
    }

    BoxTiles tiles;
};

// For large ones. A thread takes a row, and trails the rows that it depends on.
struct BlockForTile {
    static constexpr int threads = 128;
    using Shared = device::Nothing;
    struct Thread {
        device::Nothing sum;
    };

    template <class Block>
    HYPRE_EP_KERNEL void operator()(Block &block, int number) const {
        const Region tile = tiles.tile(number);
        const Int height = tile.size(1);
        const Int row_lag = is_star ? 1 : 2;
        const Int plane_lag = is_star ? 1 : 4;
        const Int steps = tile.size(0) + row_lag * (height - 1) + plane_lag * (tile.size(2) - 1);
        for (int side = -1; side <= tiles.last_side(); side += 2) {
            for (Int step = 0; step < steps; ++step) {
                block.each([&](int thread, Thread & /*state*/) {
                    for (Int row = thread; row < height * tile.size(2); row += threads) {
                        const Int j = row % height;
                        const Int k = row / height;
                        const Int i = step - row_lag * j - plane_lag * k;
                        if (i >= 0 && i < tile.size(0)) {
                            tiles.take(tile, side, {i, j, k});
                        }
                    }
                });
            }
        }
    }

    BoxTiles tiles;
    bool is_star;
};

} // namespace

void DeviceIlu::run(const Vector *b, const Vector *x) const {
    constexpr double most_cells_for_thread = 512;
    device::Batch<ThreadForTile> small;
    device::Batch<BlockForTile> large;
    Real *next = inverse_pivots_.data();
    for_each_box(a_.grid.boxes, [&](Int box, const Region &cells) {
        const BoxTiles tiles(a_.stencil, a_[box], cells, tile_size_,
                             packed_view(std::exchange(next, next + cells.cells()), cells),
                             b != nullptr ? (*b)[box] : View<Real>{},
                             x != nullptr ? (*x)[box] : View<Real>{});
        if (1.0 * tile_size_[0] * tile_size_[1] * tile_size_[2] <= most_cells_for_thread) {
            small.add(tiles.count(), {tiles});
        } else {
            large.add(tiles.count(), {tiles, a_.stencil.is_star()});
        }
    });
    small.submit();
    large.submit();
}

void DeviceIlu::factor(const Matrix &a, const Int (&tile_size)[3]) {
    a_ = a;
    std::copy_n(tile_size, 3, tile_size_);
    ptrdiff_t count = 0;
    for_each_box(a.grid.boxes, [&](Int /*box*/, const Region &cells) { count += cells.cells(); });
    inverse_pivots_.resize(count);
    run(nullptr, nullptr);
}

void DeviceIlu::solve(const Vector &b, const Vector &x) const {
    run(&b, &x);
}

} // namespace hypre_ep
