// SPDX-License-Identifier: Apache-2.0 OR MIT
// Sums of faces over aggregates of up to 2 x 2 x 2 cells.
#include "ep/compact/levels/coarsening.hpp"

#include "ep/compact/levels/rows.hpp"
#include "ep/loops/lane_sum.hpp"

namespace hypre_ep::compact {
namespace {

struct AxisSums {
    constexpr AxisSums(int /*zero*/ = 0) {
    } // NOLINT(google-explicit-constructor): sums start from 0

    constexpr AxisSums &operator+=(const AxisSums &other) {
        for (int axis = 0; axis < 3; ++axis) {
            of[axis] += other.of[axis];
        }
        return *this;
    }

    double of[3]{};
};

// face *= factor
struct ScaleFaces {
    using Result = device::Nothing;

    HYPRE_EP_SHARED void operator()(const StoredBox & /*box*/, const HalfRow &half) const {
        float *values = face + half.start;
        fill_row(half.length, values,
                 [&](auto kind, Int i) { return kind.load(values + i) * factor; });
    }

    float *face;
    float factor;
};

template <class RegionOf>
void scale_faces(const Level &level, int axis, float factor, const RegionOf &region_of) {
    for_each_half_row(level.storage, region_of, [&](size_t /*box*/) {
        return ScaleFaces{level.arrays.face[axis], factor};
    });
}

// The first face of a row is also read as the last of the row before.
void cut_outer_faces(const Level &level) {
    for (int axis = 0; axis < 3; ++axis) {
        scale_faces(level, axis, 0, [=](const StoredBox &box) {
            const Int side = box.stored.lo[axis];
            return box.stored.with(axis, side, std::min(side, box.cells.lo[axis] - 1));
        });
    }
}

// inverse = 1 / (excess + sum of faces). Returns the sums of face / diagonal along each axis.
struct Invert {
    using Result = AxisSums;

    template <int Axes>
    HYPRE_EP_SHARED AxisSums along(const StoredBox &box, const HalfRow &half) const {
        const Neighbours<Axes> cells(arrays, box, half);
        float *inverse = arrays.inverse + half.start;
        fill_row(half.length, inverse, [=](auto kind, Int i) {
            using B = decltype(kind);
            const B faces =
                cells.template over_faces<B>(i, [](const B &a, const B &b) { return a + b; });
            const B diagonal = faces + B::load(cells.excess + i).max(B{});
            const B sign =
                B::all(1).where_positive(faces, B::all(-1)).where_positive(diagonal, B{});
            return sign / diagonal.where_positive(diagonal, B::all(1));
        });
        AxisSums sums;
        for (int axis = 0; axis < Axes; ++axis) {
            LaneSum<float> strength;
            strength.add(half.length, [&](Int i) { return cells.face[axis][i] * inverse[i]; });
            sums.of[axis] = strength.total();
        }
        return sums;
    }

    HYPRE_EP_SHARED AxisSums operator()(const StoredBox &box, const HalfRow &half) const {
        return box.is_flat() ? along<2>(box, half) : along<3>(box, half);
    }

    Arrays arrays;
};

// sums += factor times the faces on an aggregate's lower side along `axis`
struct AddFaces {
    HYPRE_EP_SHARED void operator()(const StoredBox &box, const HalfRow &half, float *sums) const {
        if (!is_coarsened || !is_odd(axis == 0 ? half.i : axis == 1 ? half.j : half.k)) {
            // Twice as far between centres makes half the conductance.
            const float factor = is_coarsened ? 0.5F : 1;
            const float *values = face + half.start + box.to_coefficients(half.j, half.k);
            fill_row(half.length, sums, [&](auto kind, Int i) {
                return kind.load(sums + i) + kind.load(values + i) * factor;
            });
        }
    }

    const float *face;
    int axis;
    bool is_coarsened;
};

// The faces of a narrow last cell lie between centres that are less than twice as far apart.
void widen_last_faces(const Level &fine, const Level &coarse, int axis) {
    const float width = coarse.layout.last_width[axis];
    const float fine_width = fine.layout.last_width[axis];
    const float upper = (1 + fine_width) / (1 + width);
    const float lower = is_odd(fine.layout.bounds.size(axis)) ? upper : 2 / (1 + width);
    const Int size = coarse.layout.bounds.size(axis);
    // Ghosts hold the periodic images of those faces.
    for (Int index = -ghost_depth; width < 1 && index < size + ghost_depth; ++index) {
        if (index % size == 0 || (index + 1) % size == 0) {
            scale_faces(coarse, axis, index % size == 0 ? upper : lower, [=](const StoredBox &box) {
                return box.stored.with(axis, index, index).intersection(box.stored);
            });
        }
    }
}

// With a `width` of 0, the cell is an aggregate by itself and keeps all.
template <int Axes>
HYPRE_EP_SHARED void add_excess(const Arrays &arrays, const StoredBox &box, const HalfRow &run,
                                float width, float *sums) {
    const Neighbours<Axes> cells(arrays, box, run);
    const float least = width > 0 ? width / (1 + width) : 1;
    fill_row(run.length, sums, [=](auto kind, Int i) {
        using B = decltype(kind);
        return B::load(sums + i) + kept_excess(B::load(cells.excess + i),
                                               cells.template strongest<B>(i) * (1 + width), least);
    });
}

struct AddExcess {
    HYPRE_EP_SHARED void operator()(const StoredBox &box, const HalfRow &half, float *sums) const {
        const float width =
            std::min(half.j == bounds.hi[1] ? last[1] : 1, half.k == bounds.hi[2] ? last[2] : 1);
        const bool ends_narrow = last[0] < width && half.i + 2 * (half.length - 1) == bounds.hi[0];
        const Int inner = half.length - (ends_narrow ? 1 : 0);
        with_axes(box, [&](auto axes) {
            constexpr int count = decltype(axes)::value;
            add_excess<count>(arrays, box,
                              {{half.start, inner, half.colour}, half.i, half.j, half.k}, width,
                              sums);
            if (ends_narrow) {
                add_excess<count>(arrays, box,
                                  {{half.start + inner, 1, half.colour}, half.i, half.j, half.k},
                                  last[0], sums + inner);
            }
        });
    }

    Arrays arrays;
    Region bounds;
    float last[3]; // the width of the last cell along each axis
};

AddExcess excess_of(const Level &fine) {
    AddExcess add{fine.arrays, fine.layout.bounds, {}};
    for (int axis = 0; axis < 3; ++axis) {
        const bool has_wall =
            fine.aggregates->coarsening.shift[axis] != 0 && !fine.layout.periodic[axis];
        add.last[axis] = !has_wall                       ? 1
                         : is_odd(add.bounds.size(axis)) ? 0
                                                         : fine.layout.last_width[axis];
    }
    return add;
}

// Of the aggregates' arrays.
constexpr int excess_sum = 0;
constexpr int face_sum(int axis) {
    return 1 + axis;
}

// Makes all sums over this rank's aggregates. The host reads the level's arrays once for them.
void sum_coefficients(const Level &fine, const Level &coarse) {
    const auto for_each_sum = [&, excess = excess_of(fine)](const auto &sum) {
        sum(excess, excess_sum);
        for (int axis = 0; axis < 3; ++axis) {
            const bool is_coarsened = fine.aggregates->coarsening.shift[axis] != 0;
            if (coarse.layout.bounds.size(axis) > 1) {
                sum(AddFaces{fine.arrays.face[axis], axis, is_coarsened}, face_sum(axis));
            }
        }
    };
    if (fine.storage.is_on_device) {
        for_each_sum([&](const auto &add, int array) { queue_aggregates(fine, add, array); });
        return;
    }
    for (size_t number = 0; number < fine.storage.boxes.size(); ++number) {
        sum_over_planes(
            fine.storage.boxes[number].cells, [&](const Region &rows) __attribute__((flatten)) {
                const StoredBox box = fine.storage.boxes[number];
                for_each_sum([&](const auto add, int array) {
                    sum_aggregates(
                        fine, number, rows,
                        [&](const HalfRow &half, float *sums) { add(box, half, sums); }, array);
                });
                return 0;
            });
    }
}

} // namespace

Coarsening complete(Level &level) {
    cut_outer_faces(level);
    level.shared_rows.part_by_ghosts(level.storage, level.arrays);
    const AxisSums here = sum_over_half_rows(level.storage, own_cells,
                                             [&](size_t /*box*/) { return Invert{level.arrays}; });
    level.ghosts.run(level.arrays.inverse, level.arrays.inverse);
    return choose_axes(here.of, level.layout.comm);
}

void sum_level(const Level &fine, Level &coarse) {
    const Coarsening &by = fine.aggregates->coarsening;
    const auto has_faces = [&](int axis) { return coarse.layout.bounds.size(axis) > 1; };
    sum_coefficients(fine, coarse);
    for (int axis = 0; axis < 3; ++axis) {
        if (has_faces(axis)) {
            fine.send_aggregates(coarse, coarse.arrays.face[axis], face_sum(axis));
        }
        if (has_faces(axis) && !coarse.layout.has_deep_ghosts) {
            coarse.ghosts.run(coarse.arrays.face[axis], coarse.arrays.face[axis]);
        }
        if (has_faces(axis) && by.shift[axis] != 0) {
            widen_last_faces(fine, coarse, axis);
        }
    }
    fine.send_aggregates(coarse, coarse.arrays.excess, excess_sum);
}

} // namespace hypre_ep::compact
