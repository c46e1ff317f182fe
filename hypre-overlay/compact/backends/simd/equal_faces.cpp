// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/compact/backends/simd/backend.hpp"
#include "ep/compact/levels/stencil.hpp"
#include "ep/loops/lane_sum.hpp"

namespace hypre_ep::compact {
namespace {

// The first that is not zero.
float first_face(const Arrays &arrays, const StoredBox &box, int axis, const Region &cells) {
    float first = 0;
    for (Int k = cells.lo[2]; first == 0 && k <= cells.hi[2]; ++k) {
        for (Int j = cells.lo[1]; first == 0 && j <= cells.hi[1]; ++j) {
            box.for_each_half_row(cells.plane(k).with(1, j, j), [&](const HalfRow &half) {
                const float *face = arrays.face[axis] + half.start + box.to_coefficients(j, k);
                first = std::max(first, *std::max_element(face, face + half.length));
            });
        }
    }
    return first;
}

// Whether each lower face along `axis` has that value, or is 0 beside a cell with no equation.
[[gnu::flatten]] bool all_have(float value, const Arrays &arrays, const StoredBox &box, int axis,
                               const Region &rows) {
    unsigned others = 0;
    box.for_each_half_row(rows, [&](const HalfRow &half) {
        const float *face = arrays.face[axis] + half.start + box.to_coefficients(half.j, half.k);
        const float *own = arrays.inverse + half.start;
        const float *lower = own + box.to_upper(half.colour, axis) - box.stride[axis];
#pragma omp simd reduction(| : others)
        for (Int i = 0; i < half.length; ++i) {
            others |= unsigned{face[i] != value} &
                      (unsigned{face[i] != 0} | (unsigned{own[i] != 0} & unsigned{lower[i] != 0}));
        }
    });
    return others == 0;
}

EqualFaces find_equal_faces(const Level &level, const StoredBox &box) {
    EqualFaces faces{true, {}};
    Region cells[3];
    for (int axis = 0; axis < 3; ++axis) {
        // No sweep uses the faces that lead out of the ghosts.
        cells[axis] = box.stored.with(axis, box.stored.lo[axis] + 1, box.stored.hi[axis]);
        faces.along[axis] = first_face(level.arrays, box, axis, cells[axis]);
    }
    std::atomic<bool> differ{false};
    sum_over_planes(box.stored, [&](const Region &rows) {
        for (int axis = 0; axis < 3 && !differ.load(std::memory_order_relaxed); ++axis) {
            if (!all_have(faces.along[axis], level.arrays, box, axis,
                          rows.intersection(cells[axis]))) {
                differ.store(true, std::memory_order_relaxed);
            }
        }
        return 0;
    });
    faces.exist = !differ;
    return faces;
}

} // namespace

void SimdBackend::note_new_levels(const Hierarchy &hierarchy) {
    for (Level *level : hierarchy.levels) {
        level->equal_faces.resize(0);
        for (const StoredBox &box : level->storage.boxes) {
            level->equal_faces.push_back(find_equal_faces(*level, box));
        }
    }
}

} // namespace hypre_ep::compact
