// SPDX-License-Identifier: Apache-2.0 OR MIT
// Block Jacobi, with an incomplete factorisation of each tile. It never communicates.
#pragma once

#include "ep/krylov/device_ilu.hpp"
#include "ep/krylov/ilu_tile.hpp"
#include "ep/loops/tiles.hpp"

namespace hypre_ep {

class BlockIlu {
public:
    Int tile_size[3] = {128, 16, 8};

    // The other entries are read from the matrix, so it must last, and be factored again if it
    // changes.
    void factor(const Matrix &a) {
        is_on_device_ = device::in_use();
        if (is_on_device_) {
            on_device_.factor(a, tile_size);
            return;
        }
        a_ = a;
        tiles_.resize(0);
        cells_ = 0;
        for_each_box(a.grid.boxes, [&](Int box, const Region &cells) { add_tiles(box, cells, 2); });
        inverse_pivots_.resize(cells_);
        for_each_tile([](const IluTile &tile, Int /*box*/) { tile.factor(); });
    }

    // x = (D + U)^-1 D (D + L)^-1 b
    void solve(const Vector &b, const Vector &x) const {
        if (is_on_device_) {
            on_device_.solve(b, x);
            return;
        }
        for_each_tile([&](const IluTile &tile, Int box) { tile.solve(b[box], x[box]); });
    }

private:
    struct Tile {
        Int box;
        Region cells;
        ptrdiff_t start;
    };

    // At multiples of the size, so that boxes which are made of whole tiles all give one result.
    void add_tiles(Int box, const Region &cells, int axis) {
        if (axis < 0) {
            tiles_.push_back({box, cells, std::exchange(cells_, cells_ + cells.cells())});
            return;
        }
        const long long size = tile_size[axis];
        for (long long at = cells.lo[axis]; at <= cells.hi[axis];) {
            const long long end =
                std::min(at + size - (at % size + size) % size, cells.hi[axis] + 1LL);
            add_tiles(box, cells.with(axis, static_cast<Int>(at), static_cast<Int>(end - 1)),
                      axis - 1);
            at = end;
        }
    }

    template <class Work>
    void for_each_tile(const Work &work) const {
        Tiles(static_cast<Int>(tiles_.size()), cells_).run([&](Int first, Int last) {
            std::for_each(tiles_.begin() + first, tiles_.begin() + last, [&](const Tile &tile) {
                work(IluTile(a_.stencil, a_[tile.box],
                             packed_view(inverse_pivots_.data() + tile.start, tile.cells),
                             tile.cells),
                     tile.box);
            });
        });
    }

    Matrix a_;
    Array<Tile> tiles_;
    ptrdiff_t cells_ = 0;
    Array<Real> inverse_pivots_;
    bool is_on_device_ = false;
    DeviceIlu on_device_;
};

} // namespace hypre_ep
