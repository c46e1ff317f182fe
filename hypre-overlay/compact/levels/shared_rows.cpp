// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/compact/levels/shared_rows.hpp"

#include "ep/compact/levels/level.hpp"

namespace hypre_ep::compact {
namespace {

void copy_from_source(const StoredBox &box, float *array, const Region &cells) {
    box.for_each_half_row(cells, [&](const HalfRow &half) {
        if (const ptrdiff_t shift = box.to_coefficients(half.j, half.k); shift != 0) {
            std::copy_n(array + half.start + shift, half.length, array + half.start);
        }
    });
}

void copy_faces(const StoredBox &box, const Arrays &arrays, const Region &cells) {
    for (int axis = 0; axis < (box.is_flat() ? 2 : 3); ++axis) {
        copy_from_source(box, arrays.face[axis], cells);
    }
}

bool equals_source(const StoredBox &box, const Arrays &arrays, const Region &cells) {
    bool is_equal = true;
    box.for_each_half_row(cells, [&](const HalfRow &half) {
        for (const float *array : arrays.face) {
            const float *own = array + half.start;
            is_equal = is_equal && std::equal(own, own + half.length,
                                              own + box.to_coefficients(half.j, half.k));
        }
    });
    return is_equal;
}

} // namespace

void SharedRows::reset(Storage &storage) {
    first_row_.resize(0);
    ptrdiff_t rows = 0;
    for (StoredBox &box : storage.boxes) {
        box.to_shared = nullptr;
        first_row_.push_back(rows);
        rows += box.row_number(box.stored.lo[1], box.stored.hi[2] + 2);
    }
    sources_.assign_zeros(rows);
    shifts_.assign_zeros(rows);
}

void SharedRows::finish(Storage &storage) {
    for (size_t number = 0; number < storage.boxes.size(); ++number) {
        const ptrdiff_t first = first_row_[number];
        const auto end = number + 1 < storage.boxes.size()
                             ? first_row_[number + 1]
                             : static_cast<ptrdiff_t>(sources_.size());
        for (ptrdiff_t row = first; row < end; ++row) {
            if (const Int step = sources_[row]; step != 0) {
                sources_[row] += sources_[row + step];
                shifts_[row] += shifts_[row + step];
                storage.boxes[number].to_shared = shifts_.data() + first;
            }
        }
    }
}

void SharedRows::expose_borders(const Storage &storage, const Arrays &arrays) {
    for (const StoredBox &box : storage.boxes) {
        const Region &cells = box.cells;
        for (int axis = 0; box.to_shared != nullptr && axis < 3; ++axis) {
            const Int depth = std::min(ghost_depth, cells.size(axis));
            if (box.stored.lo[axis] < cells.lo[axis]) {
                copy_faces(box, arrays,
                           cells.with(axis, cells.lo[axis], cells.lo[axis] + depth - 1));
            }
            if (box.stored.hi[axis] > cells.hi[axis]) {
                copy_faces(box, arrays,
                           cells.with(axis, cells.hi[axis] - depth + 1, cells.hi[axis]));
            }
        }
    }
}

void SharedRows::part_by_ghosts(const Storage &storage, const Arrays &arrays) const {
    for (size_t number = 0; number < storage.boxes.size(); ++number) {
        const StoredBox &box = storage.boxes[number];
        const Region &cells = box.cells;
        if (box.to_shared == nullptr || box.stored.size(0) == cells.size(0)) {
            continue;
        }
        for (Int k = cells.lo[2]; k <= cells.hi[2]; ++k) {
            for (Int j = cells.lo[1]; j <= cells.hi[1]; ++j) {
                const Region row = cells.plane(k).with(1, j, j);
                if (!equals_source(box, arrays, row.with(0, box.stored.lo[0], cells.lo[0] - 1)) ||
                    !equals_source(box, arrays, row.with(0, cells.hi[0] + 1, box.stored.hi[0]))) {
                    copy_faces(box, arrays, row);
                    copy_from_source(box, arrays.excess, row);
                    shifts_[first_row_[number] + box.row_number(j, k)] = 0;
                }
            }
        }
    }
}

} // namespace hypre_ep::compact
