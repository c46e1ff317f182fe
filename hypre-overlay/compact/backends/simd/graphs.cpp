// SPDX-License-Identifier: Apache-2.0 OR MIT
// A slice's eight rows are taken at once.
#include "ep/compact/backends/simd/backend.hpp"
#include "ep/loops/simd.hpp"
#include "ep/loops/tiles.hpp"

namespace hypre_ep::compact {
namespace {

template <class T>
constexpr int lanes = std::min<int>(slice_nodes, register_bytes / sizeof(T));
template <class T>
using Slice = Simd<T, lanes<T>, slice_nodes / lanes<T>>;

template <class T, size_t... Lane>
[[gnu::always_inline]] inline Slice<T> gather(const T *values, const int *places,
                                              std::index_sequence<Lane...> /*lanes*/) {
    Slice<T> slice;
    HYPRE_EP_EACH_REGISTER(slice_nodes / lanes<T>) {
        slice.part[r] =
            typename Register<T, lanes<T>>::Type{values[places[r * lanes<T> + Lane]]...};
    }
    return slice;
}

template <class T>
[[gnu::always_inline]] inline Slice<T> residual_of(const GraphArrays<T> &arrays, int place) {
    const Slice<T> own = Slice<T>::load(arrays.x + place);
    Slice<T> sum = Slice<T>::load(arrays.b + place) - Slice<T>::load(arrays.excess + place) * own;
    const int *range = arrays.first_column + place / slice_nodes;
    for (const SliceColumn &column :
         Span<SliceColumn>{arrays.columns + range[0], arrays.columns + range[1]}) {
        __builtin_prefetch(&column + 24);
        sum =
            sum + Slice<T>::load(column.conductance) *
                      (gather(arrays.x, column.other, std::make_index_sequence<lanes<T>>()) - own);
    }
    return sum;
}

// Stores `value(place)` for each slice from `first` to `end`.
template <class T, class Value>
void fill_slices(int first, int end, T *out, const Value &value) {
    Tiles((end - first) / slice_nodes, end - first).run([=](Int begin, Int last) {
        const Value own = value;
        for (Int slice = begin; slice < last; ++slice) {
            const int place = first + static_cast<int>(slice) * slice_nodes;
            own(place).store(out + place);
        }
    });
}

} // namespace

template <class T>
void SimdOperators<T>::relax(const GraphArrays<T> &arrays, const Group &group, float weight,
                             bool from_zero) {
    fill_slices(group.first, group.end, arrays.x, [=](int place) {
        return relaxed(arrays, place, weight,
                       from_zero ? Slice<T>::load(arrays.b + place) : residual_of(arrays, place));
    });
}

template <class T>
void SimdOperators<T>::find_residual(const GraphArrays<T> &arrays, int end) {
    const Phase phase("Smoothing and restriction");
    fill_slices(0, end, arrays.residual, [=](int place) { return residual_of(arrays, place); });
}

template <class T>
void SimdOperators<T>::interpolate(const Interpolate<T> &values) {
    Tiles(values.count, values.count).run([&](Int first, Int last) {
        const Interpolate<T> own = values;
        for (auto index = static_cast<int>(first); index < last; ++index) {
            own(index);
        }
    });
}

template <class T>
void SimdOperators<T>::solve_bottom(const GraphLevel &level) {
    const SolveBottomNode<T> solve(level);
    for (int place = 0; place < solve.count; ++place) {
        solve(place);
    }
}

template class SimdOperators<float>;
template class SimdOperators<double>;

} // namespace hypre_ep::compact
