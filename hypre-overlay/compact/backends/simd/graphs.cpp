// SPDX-License-Identifier: Apache-2.0 OR MIT
// A slice's eight rows are taken at once.
#include "ep/compact/backends/simd/backend.hpp"
#include "ep/loops/simd.hpp"
#include "ep/loops/tiles.hpp"

namespace hypre_ep::compact {
namespace {

constexpr int lanes = std::min<int>(slice_nodes, register_bytes / sizeof(float));
using Slice = Simd<float, lanes, slice_nodes / lanes>;

template <size_t... Lane>
[[gnu::always_inline]] inline Slice gather(const float *values, const int *places,
                                           std::index_sequence<Lane...> /*lanes*/) {
    Slice slice;
    HYPRE_EP_EACH_REGISTER(slice_nodes / lanes) {
        slice.part[r] = Register<float, lanes>::Type{values[places[r * lanes + Lane]]...};
    }
    return slice;
}

[[gnu::always_inline]] inline Slice residual_of(const GraphArrays &arrays, int place) {
    const Slice own = Slice::load(arrays.x + place);
    Slice sum = Slice::load(arrays.b + place) - Slice::load(arrays.excess + place) * own;
    const int *range = arrays.first_column + place / slice_nodes;
    for (const SliceColumn &column :
         Span<SliceColumn>{arrays.columns + range[0], arrays.columns + range[1]}) {
        __builtin_prefetch(&column + 24);
        sum = sum + Slice::load(column.conductance) *
                        (gather(arrays.x, column.other, std::make_index_sequence<lanes>()) - own);
    }
    return sum;
}

// Stores `value(place)` for each slice from `first` to `end`.
template <class Value>
void fill_slices(int first, int end, float *out, const Value &value) {
    Tiles((end - first) / slice_nodes, end - first).run([=](Int begin, Int last) {
        const Value own = value;
        for (Int slice = begin; slice < last; ++slice) {
            const int place = first + static_cast<int>(slice) * slice_nodes;
            own(place).store(out + place);
        }
    });
}

} // namespace

void SimdBackend::relax(const GraphArrays &arrays, const Group &group, float weight,
                        bool from_zero) {
    fill_slices(group.first, group.end, arrays.x, [=](int place) {
        return relaxed(arrays, place, weight,
                       from_zero ? Slice::load(arrays.b + place) : residual_of(arrays, place));
    });
}

void SimdBackend::find_residual(const GraphArrays &arrays, int end) {
    const Phase phase("Smoothing and restriction");
    fill_slices(0, end, arrays.residual, [=](int place) { return residual_of(arrays, place); });
}

void SimdBackend::interpolate(const Interpolate &values) {
    Tiles(values.count, values.count).run([&](Int first, Int last) {
        const Interpolate own = values;
        for (auto index = static_cast<int>(first); index < last; ++index) {
            own(index);
        }
    });
}

void SimdBackend::solve_bottom(const GraphLevel &level) {
    const SolveBottomNode solve(level);
    for (int place = 0; place < solve.count; ++place) {
        solve(place);
    }
}

} // namespace hypre_ep::compact
