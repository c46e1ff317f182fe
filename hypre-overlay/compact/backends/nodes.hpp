// SPDX-License-Identifier: Apache-2.0 OR MIT
// The work on one node of a graph, as the reference and a device do it.
#pragma once

#include "ep/compact/levels/graph/level.hpp"
#include "ep/loops/lane_sum.hpp"
#include "ep/loops/simd.hpp"

namespace hypre_ep::compact {

// b - S x, as a sum of fluxes.
template <class T>
HYPRE_EP_SHARED T residual_at(const GraphArrays<T> &arrays, int place) {
    const int slice = place / slice_nodes;
    const int lane = place % slice_nodes;
    const T own = arrays.x[place];
    T sum = arrays.b[place] - arrays.excess[place] * own;
    for (int at = arrays.first_column[slice]; at < arrays.first_column[slice + 1]; ++at) {
        const SliceColumn &column = arrays.columns[at];
        sum += column.conductance[lane] * (arrays.x[column.other[lane]] - own);
    }
    return sum;
}

// A node's new x. Its weight falls to 1 as the excess comes to dominate. Such a node must be left
// no residual, since its aggregate keeps only a part of that excess.
template <class T, class B>
[[gnu::always_inline]] HYPRE_EP_SHARED inline B relaxed(const GraphArrays<T> &arrays, int place,
                                                        float weight, const B &residual) {
    const B inverse = B::load(arrays.inverse + place);
    const B own_weight = B::all(weight) - B::load(arrays.excess + place) * inverse * (weight - 1);
    return B::load(arrays.x + place) + own_weight * inverse * residual;
}

// With a weight of 0, it stores the residual.
template <class T>
struct RelaxNode {
    using Result = device::Nothing;

    HYPRE_EP_SHARED void operator()(int index) const {
        const int place = first + index;
        const T residual = residual_at(arrays, place);
        if (weight == 0) {
            arrays.residual[place] = residual;
        } else {
            relaxed(arrays, place, weight, Simd<T, 1, 1>{{residual}}).store(arrays.x + place);
        }
    }

    GraphArrays<T> arrays;
    int first;
    float weight;
};

// value = weight times its parent's, or += that
template <class T>
struct Interpolate {
    using Result = device::Nothing;

    Interpolate(const Parents &parents, const T *coarse, T *values, float factor, bool does_add)
        : count(parents.count), parent_of(parents.parent_of.data()), places(parents.places.data()),
          from(coarse), to(values), weight(factor), adds(does_add) {}

    HYPRE_EP_SHARED void operator()(int index) const {
        T &value = to[places != nullptr ? places[index] : index];
        value = adds ? value + weight * from[parent_of[index]] : weight * from[parent_of[index]];
    }

    int count;
    const int *parent_of;
    const int *places;
    const T *from;
    T *to;
    float weight;
    bool adds;
};

template <class T>
struct SolveBottomNode {
    using Result = device::Nothing;

    explicit SolveBottomNode(const GraphLevel &level)
        : count(level.own_places), inverse(level.dense_inverse.data()), b(level.arrays_of<T>().b),
          x(level.arrays_of<T>().x) {}

    HYPRE_EP_SHARED void operator()(int place) const {
        const double *row = inverse + static_cast<ptrdiff_t>(place) * count;
        LaneSum<double> sum;
        sum.add(count, [&](Int other) { return row[other] * b[other]; });
        x[place] = static_cast<T>(sum.total());
    }

    int count;
    const double *inverse;
    const T *b;
    T *x;
};

} // namespace hypre_ep::compact
