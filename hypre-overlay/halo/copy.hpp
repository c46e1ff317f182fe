// SPDX-License-Identifier: Apache-2.0 OR MIT
// One strided copy between two arrays. The host's lists and the device's are made of these.
#pragma once

#include "ep/grid/vector.hpp"

namespace hypre_ep {

// As wide as hypre's own offsets, since a solver on many small boxes keeps millions of them.
struct Strided {
    Int start;
    Int step[3];

    HYPRE_EP_SHARED ptrdiff_t at(Int i, Int j, Int k) const {
        return start + ptrdiff_t{i} * step[0] + ptrdiff_t{j} * step[1] + ptrdiff_t{k} * step[2];
    }
};

struct Copy {
    Int size[3];
    Strided from;
    Strided to;

    long long cells() const { return static_cast<long long>(size[0]) * size[1] * size[2]; }

    // Calls `visit(offset in the source, offset in the target)`.
    template <class Visit>
    void for_each_cell(const Visit &visit) const {
        for (Int k = 0; k < size[2]; ++k) {
            for (Int j = 0; j < size[1]; ++j) {
                for (Int i = 0; i < size[0]; ++i) {
                    visit(from.at(i, j, k), to.at(i, j, k));
                }
            }
        }
    }
};

// The source of a value that the sender does not store.
constexpr Strided zeros{-1, {0, 0, 0}};

// The layout of `size` cells with no gaps, as in a message.
inline Strided packed(ptrdiff_t start, const Int *size) {
    return {static_cast<Int>(start), {1, size[0], size[0] * size[1]}};
}

// Where `cells` lie in an array that holds those of `stored`, from `start` on.
inline Strided place_in(const Region &stored, Int start, const Region &cells) {
    const Int row = stored.size(0);
    const Strided all{start, {1, row, row * stored.size(1)}};
    const Region offsets = cells.moved(stored.lo, -1);
    return {static_cast<Int>(all.at(offsets.lo[0], offsets.lo[1], offsets.lo[2])),
            {1, row, all.step[2]}};
}

inline Strided place_in(const Vector &vector, Int box, const Region &cells) {
    return place_in(vector.stored[box], vector.starts[box], cells);
}

inline Copy copy_of(const Region &cells, const Strided &from, const Strided &to) {
    return {{cells.size(0), cells.size(1), cells.size(2)}, from, to};
}

// Moves dimensions of one cell to the end, so that a face's rows are long.
Copy with_long_rows(const Copy &copy);

// False if the order of the copies matters: `writing` writes a cell twice, as overlapping boxes and
// accumulation do, or one that `reading` reads in the same array.
bool independent(const Array<Copy> &writing, const Array<Copy> &reading);

// For one list. `in_place` says that its source may be its target.
inline bool independent(const Array<Copy> &copies, bool in_place) {
    const Array<Copy> none;
    return independent(copies, in_place ? copies : none);
}

} // namespace hypre_ep
