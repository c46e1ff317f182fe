// SPDX-License-Identifier: Apache-2.0 OR MIT
// Block Jacobi, with an incomplete factorisation of each tile. It never communicates.
#include "_hypre_struct_ls.h"
#include "ep/krylov/ilu_tile.hpp"
#include "ep/krylov/planes.hpp"
#include "ep/runtime/memory.hpp"
#include "ep/runtime/messages.hpp"
#include "ep/runtime/phase.hpp"

namespace hypre_ep {
namespace {

class BlockIlu {
public:
    ~BlockIlu() { hypre_StructMatrixDestroy(factored_); }

    void set_tile_size(const HYPRE_Int *size, HYPRE_Int dimensions) {
        std::copy_n(size, dimensions, tile_size_);
        hypre_StructMatrixDestroy(std::exchange(factored_, nullptr));
    }

    // Returns false, with the error flag up, for a matrix that it cannot take.
    bool factor(hypre_StructMatrix *a, hypre_StructVector *x) {
        hypre_StructMatrixDestroy(std::exchange(factored_, nullptr));
        if (!values_can_fuse || hypre_StructMatrixConstantCoefficient(a) != 0 ||
            hypre_GetActualMemLocation(hypre_StructMatrixMemoryLocation(a)) != hypre_MEMORY_HOST ||
            !shape_.read(hypre_StructMatrixStencil(a))) {
            raise_error("BlockILU needs variable float or double coefficients on the host, and a "
                        "stencil of a centre with some of its 26 neighbours");
            return false;
        }
        factored_ = hypre_StructMatrixRef(a);
        version_ = hypre_StructMatrixVersion(a);
        cut_into_tiles(x);
        for_each_tile([](const IluTile &tile, HYPRE_Int /*box*/) { tile.factor(); });
        return true;
    }

    // The other entries are read from the matrix, so the pivots have to follow it.
    void solve(hypre_StructMatrix *a, hypre_StructVector *b, hypre_StructVector *x) {
        const Phase phase("Block ILU");
        if ((a == factored_ && hypre_StructMatrixVersion(a) == version_) || factor(a, x)) {
            for_each_tile([=](const IluTile &tile, HYPRE_Int box) {
                tile.solve(view_of(b, box), view_of(x, box));
            });
        }
    }

private:
    struct Tile {
        HYPRE_Int box;
        Region cells;
        ptrdiff_t start;
    };

    // At multiples of the size, so that boxes which are made of whole tiles all give one result.
    void add_tiles(HYPRE_Int box, const Region &cells, int axis) {
        if (axis < 0) {
            tiles_.push_back({box, cells, std::exchange(cells_, cells_ + cells.cells())});
            return;
        }
        const long long size = tile_size_[axis];
        for (long long at = cells.lo[axis]; at <= cells.hi[axis];) {
            const long long end =
                std::min(at + size - (at % size + size) % size, cells.hi[axis] + 1LL);
            add_tiles(box,
                      cells.with(axis, static_cast<HYPRE_Int>(at), static_cast<HYPRE_Int>(end - 1)),
                      axis - 1);
            at = end;
        }
    }

    void cut_into_tiles(hypre_StructVector *x) {
        tiles_.resize(0);
        cells_ = 0;
        for_each_box(x, [&](HYPRE_Int box, const Region &cells) { add_tiles(box, cells, 2); });
        inverse_pivots_.resize(cells_);
    }

    template <class Work>
    void for_each_tile(const Work &work) const {
        Real *data = as_real(hypre_StructMatrixData(factored_));
        Tiles(static_cast<HYPRE_Int>(tiles_.size()), cells_)
            .run([&](HYPRE_Int first, HYPRE_Int last) {
                std::for_each(tiles_.begin() + first, tiles_.begin() + last, [&](const Tile &tile) {
                    work(IluTile(shape_, coefficients_of(factored_, tile.box, data),
                                 packed_view(inverse_pivots_.data() + tile.start, tile.cells),
                                 tile.cells),
                         tile.box);
                });
            });
    }

    HYPRE_Int tile_size_[3] = {128, 16, 8};
    hypre_StructMatrix *factored_ = nullptr; // referenced, so no other can take its address
    unsigned version_ = 0;
    Shape shape_;
    Array<Tile> tiles_;
    ptrdiff_t cells_ = 0;
    Array<Real> inverse_pivots_;
};

BlockIlu &ilu(HYPRE_StructSolver solver) {
    return *reinterpret_cast<BlockIlu *>(solver);
}

} // namespace
} // namespace hypre_ep

using namespace hypre_ep;

HYPRE_Int HYPRE_StructBlockILUCreate(MPI_Comm /*comm*/, HYPRE_StructSolver *solver) {
    *solver = reinterpret_cast<HYPRE_StructSolver>(create<BlockIlu>());
    return hypre_error_flag;
}

HYPRE_Int HYPRE_StructBlockILUDestroy(HYPRE_StructSolver solver) {
    destroy(reinterpret_cast<BlockIlu *>(solver));
    return hypre_error_flag;
}

HYPRE_Int HYPRE_StructBlockILUSetTileSize(HYPRE_StructSolver solver, HYPRE_Int ndim,
                                          HYPRE_Int *size) {
    if (ndim < 1 || ndim > 3) {
        return raise_argument_error(2, "%s takes 1 to 3 sizes, not %lld", __func__, wide(ndim));
    }
    if (size == nullptr || *std::min_element(size, size + ndim) < 1) {
        return raise_argument_error(3, "%s takes sizes of at least 1", __func__);
    }
    ilu(solver).set_tile_size(size, ndim);
    return hypre_error_flag;
}

HYPRE_Int HYPRE_StructBlockILUSetup(HYPRE_StructSolver solver, HYPRE_StructMatrix A,
                                    HYPRE_StructVector /*b*/, HYPRE_StructVector x) {
    ilu(solver).factor(A, x);
    return hypre_error_flag;
}

HYPRE_Int HYPRE_StructBlockILUSolve(HYPRE_StructSolver solver, HYPRE_StructMatrix A,
                                    HYPRE_StructVector b, HYPRE_StructVector x) {
    ilu(solver).solve(A, b, x);
    return hypre_error_flag;
}
