// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/grid/huge_pages.hpp"

#include "ep/runtime/memory.hpp"

namespace hypre_ep {
namespace {

// Takes the spans that will be written in order, and joins those with little between them.
class WrittenSpans {
public:
    WrittenSpans() = default;
    WrittenSpans(const WrittenSpans &) = delete;
    WrittenSpans &operator=(const WrittenSpans &) = delete;
    ~WrittenSpans() { advise_huge_pages(first_, end_ - first_); }

    void add(char *first, char *end) {
        if (first_ == nullptr || !is_small(first - end_, end - first)) {
            advise_huge_pages(first_, end_ - first_);
            first_ = first;
        }
        end_ = end;
    }

    static bool is_small(ptrdiff_t gap, ptrdiff_t span) { return gap < 4096 || gap <= span / 12; }

private:
    char *first_ = nullptr;
    char *end_ = nullptr;
};

// Adds the part of an array on `stored` that holds `cells`, slab by slab across `axis`.
void add_cells(WrittenSpans &spans, char *array, size_t value_size, const Region &stored,
               const Region &cells, Int axis) {
    auto pitch = static_cast<ptrdiff_t>(value_size);
    ptrdiff_t first = 0;
    ptrdiff_t slab = pitch;
    for (Int d = 0; d < axis; ++d) {
        first += (cells.lo[d] - stored.lo[d]) * pitch;
        slab += (cells.hi[d] - cells.lo[d]) * pitch;
        pitch *= stored.hi[d] - stored.lo[d] + 1;
    }
    array += (cells.lo[axis] - stored.lo[axis]) * pitch;
    const ptrdiff_t slabs = cells.hi[axis] - cells.lo[axis] + 1;
    if (WrittenSpans::is_small(pitch - slab, slab)) {
        spans.add(array + first, array + first + (slabs - 1) * pitch + slab);
        return;
    }
    for (ptrdiff_t i = 0; i < slabs; ++i) {
        add_cells(spans, array + i * pitch, value_size, stored, cells, axis - 1);
    }
}

// Each box has `arrays` arrays, one after the other.
void advise_boxes(void *data, size_t value_size, const Boxes &boxes, const Boxes &stored,
                  Int arrays) {
    WrittenSpans spans;
    auto *next = static_cast<char *>(data);
    for (Int box = 0; box < boxes.size(); ++box) {
        for (Int array = 0; array < arrays; ++array) {
            if (!boxes[box].empty()) {
                add_cells(spans, next, value_size, stored[box], boxes[box], 2);
            }
            next += stored[box].cells() * value_size;
        }
    }
}

} // namespace

void advise_huge_pages(const Matrix &matrix, void *data, size_t value_size) {
    ptrdiff_t cells = 0;
    for_each_box(matrix.stored, [&](Int /*box*/, const Region &box) { cells += box.cells(); });
    // Windows share their values.
    if (!matrix.is_constant && matrix.on_host && cells * matrix.arrays == matrix.size) {
        advise_boxes(data, value_size, matrix.grid.boxes, matrix.stored, matrix.arrays);
    }
}

void advise_huge_pages(const Vector &vector) {
    advise_boxes(vector.data, sizeof(Value), vector.boxes, vector.stored, 1);
}

} // namespace hypre_ep
