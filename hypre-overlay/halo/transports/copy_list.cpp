// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/halo/transports/copy_list.hpp"

namespace hypre_ep {
namespace {

constexpr long long chunk_cells = 2048;

} // namespace

void CopyList::assign(Array<Copy> &copies, bool in_place) {
    copies_.swap(copies);
    copies.resize(0);
    chunk_starts_.resize(0);
    const auto is_empty = [](const Copy &copy) { return copy.cells() == 0; };
    copies_.resize(std::remove_if(copies_.begin(), copies_.end(), is_empty) - copies_.begin());
    long long cells = 0;
    for (Copy &copy : copies_) {
        copy = with_long_rows(copy);
        cells += copy.cells();
    }
    if (cells >= 2 * min_threaded_cells && loop_width() > 1 && independent(copies_, in_place)) {
        cut_into_chunks();
    }
    copies_.shrink_to_fit();
}

// Large copies are cut across their last dimension; small ones share a chunk.
void CopyList::cut_into_chunks() {
    Array<Copy> whole;
    whole.swap(copies_);
    long long filled = chunk_cells;
    for (const Copy &copy : whole) {
        const int axis = copy.size[2] > 1 ? 2 : copy.size[1] > 1 ? 1 : 0;
        const auto slab =
            static_cast<Int>(std::max(1LL, chunk_cells * copy.size[axis] / copy.cells()));
        for (Int first = 0; first < copy.size[axis]; first += slab) {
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
