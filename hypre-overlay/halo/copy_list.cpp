// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/halo/copy_list.hpp"

namespace hypre_ep {
namespace {

constexpr long long chunk_cells = 2048;

} // namespace

void CopyList::add(const Copy &copy) {
    const Copy tidy = with_long_rows(copy);
    if (tidy.cells() > 0) {
        copies_.push_back(tidy);
        cells_ += tidy.cells();
    }
}

void CopyList::allow_threads_if_independent(bool in_place) {
    if (cells_ >= 2 * min_threaded_cells && loop_width() > 1 && independent(copies_, in_place)) {
        cut_into_chunks();
    }
}

// Large copies are cut across their last dimension; small ones share a chunk.
void CopyList::cut_into_chunks() {
    Array<Copy> whole(copies_.size());
    std::copy(copies_.begin(), copies_.end(), whole.begin());
    copies_.resize(0);
    long long filled = chunk_cells;
    for (const Copy &copy : whole) {
        const int axis = copy.size[2] > 1 ? 2 : copy.size[1] > 1 ? 1 : 0;
        const auto slab =
            static_cast<HYPRE_Int>(std::max(1LL, chunk_cells * copy.size[axis] / copy.cells()));
        for (HYPRE_Int first = 0; first < copy.size[axis]; first += slab) {
            Copy piece = copy;
            piece.size[axis] = std::min(slab, copy.size[axis] - first);
            piece.from.start += first * copy.from.step[axis];
            piece.to.start += first * copy.to.step[axis];
            if (filled + piece.cells() > chunk_cells) {
                chunk_starts_.push_back(copies_.size());
                filled = 0;
            }
            filled += piece.cells();
            copies_.push_back(piece);
        }
    }
    chunk_starts_.push_back(copies_.size());
}

} // namespace hypre_ep
