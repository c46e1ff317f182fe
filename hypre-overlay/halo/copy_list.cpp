// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/halo/copy_list.hpp"

namespace hypre_ep {
namespace {

constexpr long long chunk_cells = 2048;

template <class Visit>
void for_each_offset(const Copy &copy, const Strided &side, const Visit &visit) {
    for (HYPRE_Int k = 0; k < copy.size[2]; ++k) {
        for (HYPRE_Int j = 0; j < copy.size[1]; ++j) {
            for (HYPRE_Int i = 0; i < copy.size[0]; ++i) {
                visit(side.start + i * side.step[0] + j * side.step[1] + k * side.step[2]);
            }
        }
    }
}

ptrdiff_t last_offset(const Copy &copy, const Strided &side) {
    ptrdiff_t last = side.start;
    for (int d = 0; d < 3; ++d) {
        last += std::max<ptrdiff_t>(0, (copy.size[d] - 1) * side.step[d]);
    }
    return last;
}

} // namespace

void CopyList::add(const Copy &copy) {
    // Dimensions of one cell move to the end, so that a face's rows are long.
    Copy tidy = copy;
    int kept = 0;
    for (int d = 0; d < 3; ++d) {
        tidy.size[d] = 1;
        if (copy.size[d] != 1) {
            tidy.size[kept] = copy.size[d];
            tidy.from.step[kept] = copy.from.step[d];
            tidy.to.step[kept] = copy.to.step[d];
            ++kept;
        }
    }
    if (tidy.cells() > 0) {
        copies_.push_back(tidy);
        cells_ += tidy.cells();
    }
}

void CopyList::allow_threads_if_independent(bool in_place) {
    if (cells_ >= 2 * min_threaded_cells && loop_width() > 1 && independent(in_place)) {
        cut_into_chunks();
    }
}

bool CopyList::independent(bool in_place) const {
    ptrdiff_t last = 0;
    for (const Copy &copy : copies_) {
        last = std::max(last, last_offset(copy, copy.to));
    }
    Array<unsigned char> written(last / 8 + 1);
    const auto is_written = [&](ptrdiff_t at) {
        return at <= last && (written[at / 8] >> at % 8 & 1) != 0;
    };

    bool clash = false;
    for (const Copy &copy : copies_) {
        for_each_offset(copy, copy.to, [&](ptrdiff_t at) {
            clash = clash || is_written(at);
            written[at / 8] |= 1 << at % 8;
        });
    }
    for (size_t index = 0; in_place && index < copies_.size(); ++index) {
        for_each_offset(copies_[index], copies_[index].from,
                        [&](ptrdiff_t at) { clash = clash || is_written(at); });
    }
    return !clash;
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
