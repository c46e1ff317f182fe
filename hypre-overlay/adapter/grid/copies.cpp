// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/adapter/grid/copies.hpp"

#include "ep/adapter/grid/grid_state.hpp"
#include "ep/halo/transports/copy_kernel.hpp"
#include "ep/halo/transports/copy_list.hpp"

#include <atomic>
#include <cstring>

namespace hypre_ep {
namespace {

// Where one array of a box lies among an object's values.
struct Place {
    HYPRE_Int start;
    Region stored;

    Strided of(const Region &cells) const { return place_in(stored, start, cells); }
};

Place place_of(hypre_StructVector *vector, HYPRE_Int box) {
    return {hypre_StructVectorDataIndices(vector)[box],
            region_of(hypre_StructVectorBox(vector, box))};
}

Place place_of(hypre_StructMatrix *matrix, HYPRE_Int box, HYPRE_Int entry) {
    return {hypre_StructMatrixDataIndices(matrix)[box][entry],
            region_of(hypre_StructMatrixBox(matrix, box))};
}

class Copies {
public:
    void add(Region cells, const Place &from, const Place &to) {
        cells = cells.intersection(from.stored).intersection(to.stored);
        if (!cells.empty()) {
            list_.push_back(copy_of(cells, from.of(cells), to.of(cells)));
            cells_ += cells.cells();
        }
    }

    // With `compares`, it writes only what differs, and returns whether anything did.
    bool run(const HYPRE_Complex *from, HYPRE_Complex *to, bool compares) const {
        if (device::in_use()) {
            CopyKernel kernel;
            kernel.upload_in_rounds(list_, {});
            kernel.run(from, to, false);
            device::wait(); // before its table is freed
            return false;
        }
        std::atomic<bool> differs{false};
        const auto run_range = [&](HYPRE_Int first, HYPRE_Int last) {
            std::for_each(list_.begin() + first, list_.begin() + last, [&](const Copy &copy) {
                if (!compares || !is_done(copy, from, to)) {
                    run_copy<false>(with_long_rows(copy), from, to);
                    differs.store(true, std::memory_order_relaxed);
                }
            });
        };
        const auto count = static_cast<HYPRE_Int>(list_.size());
        cells_ < min_threaded_cells ? run_range(0, count) : parallel_for(count, run_range);
        return differs;
    }

private:
    static bool is_done(const Copy &copy, const HYPRE_Complex *from, const HYPRE_Complex *to) {
        for (HYPRE_Int k = 0; k < copy.size[2]; ++k) {
            for (HYPRE_Int j = 0; j < copy.size[1]; ++j) {
                // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a NaN must equal itself
                if (memcmp(from + copy.from.at(0, j, k), to + copy.to.at(0, j, k),
                           copy.size[0] * sizeof *from) != 0) {
                    return false;
                }
            }
        }
        return true;
    }

    Array<Copy> list_;
    long long cells_ = 0;
};

// Calls `visit(member, entry)` for each array of a box that is stored and varies.
template <class Visit>
void for_each_array(hypre_StructMatrix *given, hypre_StructMatrix *merged, const Visit &visit) {
    for_each_member(hypre_StructMatrixGrid(given), hypre_StructMatrixGrid(merged),
                    [&](const Member &member) {
                        for_each_stored_entry(given, [&](HYPRE_Int entry) {
                            if (!is_constant(given, entry)) {
                                visit(member, entry);
                            }
                        });
                    });
}

// They are on the host.
bool merge_constants(hypre_StructMatrix *given, hypre_StructMatrix *merged) {
    bool differs = false;
    for_each_member(
        hypre_StructMatrixGrid(given), hypre_StructMatrixGrid(merged), [&](const Member &member) {
            for_each_stored_entry(given, [&](HYPRE_Int entry) {
                if (is_constant(given, entry)) {
                    const HYPRE_Complex value =
                        *hypre_StructMatrixBoxData(given, member.box, entry);
                    HYPRE_Complex &copy = *hypre_StructMatrixBoxData(merged, member.owner, entry);
                    differs = std::exchange(copy, value) != value || differs;
                }
            });
        });
    return differs;
}

// How far a stencil reads along each axis, and whether any entry leaves along several.
struct Reach {
    explicit Reach(hypre_StructStencil *stencil) {
        for (HYPRE_Int e = 0; stencil != nullptr && e < hypre_StructStencilSize(stencil); ++e) {
            int axes = 0;
            for (int axis = 0; axis < hypre_StructStencilNDim(stencil); ++axis) {
                const HYPRE_Int step = hypre_StructStencilElement(stencil, e)[axis];
                steps.lo[axis] = std::min(steps.lo[axis], step);
                steps.hi[axis] = std::max(steps.hi[axis], step);
                axes += step != 0 ? 1 : 0;
            }
            has_corners = has_corners || axes > 1;
        }
    }

    Region grow(const Region &cells, int axis) const {
        return cells.with(axis, cells.lo[axis] + steps.lo[axis], cells.hi[axis] + steps.hi[axis]);
    }

    Region steps{};
    bool has_corners = false;
};

} // namespace

Reference<hypre_StructVector> vector_on(hypre_StructGrid *grid, hypre_StructVector *like) {
    Reference<hypre_StructVector> vector(
        hypre_StructVectorCreate(hypre_StructVectorComm(like), grid));
    hypre_StructVectorMemoryLocation(vector) = hypre_StructVectorMemoryLocation(like);
    hypre_StructVectorSetNumGhost(vector.get(), hypre_StructVectorNumGhost(like));
    hypre_StructVectorInitialize(vector.get());
    return vector;
}

Reference<hypre_StructMatrix> matrix_on(hypre_StructGrid *grid, hypre_StructMatrix *like) {
    Reference<hypre_StructMatrix> matrix(hypre_StructMatrixCreate(
        hypre_StructMatrixComm(like), grid, hypre_StructMatrixUserStencil(like)));
    hypre_StructMatrixMemoryLocation(matrix) = hypre_StructMatrixMemoryLocation(like);
    hypre_StructMatrixSymmetric(matrix) = hypre_StructMatrixSymmetric(like);
    hypre_StructMatrixConstantCoefficient(matrix) = hypre_StructMatrixConstantCoefficient(like);
    hypre_StructMatrixSetNumGhost(matrix.get(), hypre_StructMatrixNumGhost(like));
    // Initialize would add the ghosts of symmetric storage a second time.
    hypre_BoxArray *data_space = hypre_BoxArrayDuplicate(hypre_StructGridBoxes(grid));
    for (HYPRE_Int i = 0; i < hypre_BoxArraySize(data_space); ++i) {
        hypre_BoxGrowByArray(hypre_BoxArrayBox(data_space, i), hypre_StructMatrixNumGhost(like));
    }
    hypre_StructMatrixDataSpace(matrix) = data_space;
    hypre_StructMatrixInitialize(matrix.get());
    return matrix;
}

void merge_values(hypre_StructGrid *boxes, hypre_StructVector *given, hypre_StructVector *merged) {
    Copies copies;
    for_each_member(boxes, hypre_StructVectorGrid(merged), [&](const Member &member) {
        const Place to = place_of(merged, member.owner);
        copies.add(member.tile(to.stored), place_of(given, member.box), to);
    });
    copies.run(hypre_StructVectorData(given), hypre_StructVectorData(merged), false);
    hypre_StructVectorBGhostNotClear(merged) = hypre_StructVectorBGhostNotClear(given);
}

bool merge_values(hypre_StructMatrix *given, hypre_StructMatrix *merged, Ghosts ghosts) {
    Copies copies;
    for_each_array(given, merged, [&](const Member &member, HYPRE_Int entry) {
        const Place to = place_of(merged, member.owner, entry);
        copies.add(ghosts == Ghosts::taken ? member.tile(to.stored) : member.cells,
                   place_of(given, member.box, entry), to);
    });
    const bool differs = copies.run(hypre_StructMatrixData(given), hypre_StructMatrixData(merged),
                                    ghosts == Ghosts::left);
    return (hypre_StructMatrixConstantCoefficient(given) != 0 && merge_constants(given, merged)) ||
           differs;
}

void split_values(hypre_StructGrid *boxes, hypre_StructVector *merged, hypre_StructVector *given,
                  hypre_StructStencil *stencil) {
    const Reach reach(stencil);
    Copies copies;
    for_each_member(boxes, hypre_StructVectorGrid(merged), [&](const Member &member) {
        const Place from = place_of(merged, member.owner);
        const Place to = place_of(given, member.box);
        const Region rows = reach.grow(member.cells, 0);
        copies.add(reach.has_corners ? reach.grow(reach.grow(rows, 1), 2) : rows, from, to);
        for (int axis = 1; !reach.has_corners && axis < 3; ++axis) {
            const Region &cells = member.cells;
            const Region grown = reach.grow(cells, axis);
            copies.add(grown.with(axis, grown.lo[axis], cells.lo[axis] - 1), from, to);
            copies.add(grown.with(axis, cells.hi[axis] + 1, grown.hi[axis]), from, to);
        }
    });
    copies.run(hypre_StructVectorData(merged), hypre_StructVectorData(given), false);
}

void split_values(hypre_StructMatrix *merged, hypre_StructMatrix *given) {
    Copies copies;
    for_each_array(given, merged, [&](const Member &member, HYPRE_Int entry) {
        const Place to = place_of(given, member.box, entry);
        copies.add(to.stored, place_of(merged, member.owner, entry), to);
    });
    copies.run(hypre_StructMatrixData(merged), hypre_StructMatrixData(given), false);
}

} // namespace hypre_ep
