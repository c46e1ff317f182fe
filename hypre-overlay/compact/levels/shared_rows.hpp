// SPDX-License-Identifier: Apache-2.0 OR MIT
// Rows of a level whose faces and excess repeat an earlier row's. They are neither written nor
// read: the kernels follow StoredBox::to_shared to that row, which stays in the cache. A constant
// matrix thus keeps a few rows for its walls, and those that touch a solid.
#pragma once

#include "ep/compact/levels/storage.hpp"

namespace hypre_ep::compact {

template <class T>
struct ArraysOf;
using Arrays = ArraysOf<float>;

class SharedRows {
public:
    // In a shorter row, following the table costs more than the loads.
    static constexpr Int least_length = 48;

    // No row is shared.
    void reset(Storage &storage);

    // Both rows have the same colours, and the other comes first. Threads may call it for different
    // rows.
    void note_repeat(size_t box, const StoredBox &stored, Int j, Int k, Int other_j,
                     Int other_k) const {
        const ptrdiff_t row = first_row_[box] + stored.row_number(j, k);
        sources_[row] =
            static_cast<Int>(stored.row_number(other_j, other_k) - stored.row_number(j, k));
        shifts_[row] =
            static_cast<Int>((stored.number(0, other_j, other_k) - stored.number(0, j, k)) / 2);
    }

    // Leads each repeat to the first of its kind, and gives the boxes their tables.
    void finish(Storage &storage);

    // Writes the shared cells that are ghosts elsewhere to their own places.
    static void expose_borders(const Storage &storage, const Arrays &arrays);
    // Once the ghosts have come. A row whose ghosts along x differ gets its own coefficients.
    void part_by_ghosts(const Storage &storage, const Arrays &arrays) const;

    // From a row's number to that of the row that it first repeated, or 0.
    Int to_source(size_t box, ptrdiff_t row) const { return sources_[first_row_[box] + row]; }

private:
    Array<ptrdiff_t> first_row_; // of each box, in the two tables
    Array<Int> sources_;
    Array<Int> shifts_;
};

} // namespace hypre_ep::compact
