// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/boxes/huge_pages.hpp"

#include "ep/boxes/hooks.h"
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
void add_cells(WrittenSpans &spans, char *array, size_t value_size, const hypre_Box &stored,
               const hypre_Box &cells, HYPRE_Int axis) {
    auto pitch = static_cast<ptrdiff_t>(value_size);
    ptrdiff_t first = 0;
    ptrdiff_t slab = pitch;
    for (HYPRE_Int d = 0; d < axis; ++d) {
        first += (cells.imin[d] - stored.imin[d]) * pitch;
        slab += (cells.imax[d] - cells.imin[d]) * pitch;
        pitch *= stored.imax[d] - stored.imin[d] + 1;
    }
    array += (cells.imin[axis] - stored.imin[axis]) * pitch;
    const ptrdiff_t slabs = cells.imax[axis] - cells.imin[axis] + 1;
    if (WrittenSpans::is_small(pitch - slab, slab)) {
        spans.add(array + first, array + first + (slabs - 1) * pitch + slab);
        return;
    }
    for (ptrdiff_t i = 0; i < slabs; ++i) {
        add_cells(spans, array + i * pitch, value_size, stored, cells, axis - 1);
    }
}

// Each box has `arrays` arrays, one after the other.
void advise_boxes(void *data, size_t value_size, hypre_StructGrid *grid, hypre_BoxArray *space,
                  HYPRE_Int arrays) {
    WrittenSpans spans;
    auto *next = static_cast<char *>(data);
    for (HYPRE_Int box = 0; box < hypre_StructGridNumBoxes(grid); ++box) {
        hypre_Box *cells = hypre_StructGridBox(grid, box);
        hypre_Box *stored = hypre_BoxArrayBox(space, box);
        for (HYPRE_Int array = 0; array < arrays; ++array) {
            if (hypre_BoxVolume(cells) > 0) {
                add_cells(spans, next, value_size, *stored, *cells, cells->ndim - 1);
            }
            next += hypre_BoxVolume(stored) * value_size;
        }
    }
}

bool is_on_host(HYPRE_MemoryLocation location) {
    return hypre_GetActualMemLocation(location) == hypre_MEMORY_HOST;
}

} // namespace

void advise_huge_pages(hypre_StructMatrix *matrix, void *data, size_t value_size) {
    if (hypre_StructMatrixConstantCoefficient(matrix) == 0 &&
        is_on_host(hypre_StructMatrixMemoryLocation(matrix))) {
        advise_boxes(data, value_size, hypre_StructMatrixGrid(matrix),
                     hypre_StructMatrixDataSpace(matrix), hypre_StructMatrixNumValues(matrix));
    }
}

} // namespace hypre_ep

using namespace hypre_ep;

void hypre_EPMatrixHugePages(hypre_StructMatrix *matrix) {
    advise_huge_pages(matrix, hypre_StructMatrixData(matrix), sizeof(HYPRE_Complex));
}

void hypre_EPVectorHugePages(hypre_StructVector *vector) {
    if (is_on_host(hypre_StructVectorMemoryLocation(vector))) {
        advise_boxes(hypre_StructVectorData(vector), sizeof(HYPRE_Complex),
                     hypre_StructVectorGrid(vector), hypre_StructVectorDataSpace(vector), 1);
    }
}
