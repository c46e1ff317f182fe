// SPDX-License-Identifier: Apache-2.0 OR MIT
// The cycle's passes as kernels. A large level takes one launch for each pass, and a small one a
// launch for each stage, which one block then takes together with the levels below.
#include "ep/compact/backends/device/backend.hpp"
#include "ep/compact/backends/device/clear.hpp"
#include "ep/compact/backends/device/tile_pass.hpp"
#include "ep/compact/levels/rows.hpp"
#include "ep/device/one_block.hpp"
#include "ep/halo/transports/copy_terms.hpp"

namespace hypre_ep::compact {
namespace {

using device::Batch;
using device::Cells;

// A launch for each stage reads half of a level's cells.
constexpr int most_indices_in_block = 6144;

template <class T>
struct Relax {
    using Result = device::Nothing;

    HYPRE_EP_SHARED void operator()(int index) const {
        with_axes(box, [&](auto axes) {
            const Neighbours<decltype(axes)::value, T> cell(arrays, box,
                                                            Run{run.start + index, 1, run.colour});
            with_sweep(sweep, [&](auto kind) {
                swept_block<decltype(kind)::value, Simd<T, 1, 1>>(cell, 0).store(cell.x);
            });
        });
    }

    ArraysOf<T> arrays;
    StoredBox box;
    Run run;
    Sweep sweep;
};

template <class T>
struct AddResidual {
    explicit AddResidual(const Level &level)
        : arrays(level.arrays_of<T>()), last_colour(level.last_colour_to_transfer()) {}

    HYPRE_EP_SHARED void operator()(const StoredBox &box, const HalfRow &cell, T *sum) const {
        if (cell.colour <= last_colour) {
            with_axes(box, [&](auto axes) {
                add_residual(Neighbours<decltype(axes)::value, T>(arrays, box, cell), 1, sum);
            });
        }
    }

    ArraysOf<T> arrays;
    int last_colour;
};

// Of those that a tile pass has left.
struct AddStoredResidual {
    HYPRE_EP_KERNEL void operator()(const StoredBox &box, const HalfRow &cell, float *sum) const {
        *sum +=
            cell.colour == red && inverse[cell.start] > 0 ? smoothed[cell.start + box.black] : 0;
    }

    const float *smoothed;
    const float *inverse;
};

template <class T>
struct Dot {
    using Result = float;

    HYPRE_EP_KERNEL float operator()(const StoredBox & /*box*/, const HalfRow &cell) const {
        return static_cast<float>(b[cell.start] * x[cell.start]);
    }

    const T *b;
    const T *x;
};

template <class T>
struct AddChildren {
    using Result = device::Nothing;

    HYPRE_EP_KERNEL void operator()(int family) const {
        T &place = sums[parent_of[children[first_child[family]]]];
        T sum = place;
        for (int at = first_child[family]; at < first_child[family + 1]; ++at) {
            sum += values[children[at]];
        }
        place = sum;
    }

    const int *parent_of;
    const int *first_child;
    const int *children;
    const T *values;
    T *sums;
};

template <class T>
using SmallLevels =
    device::OneBlock<Relax<T>, Cells<OnAggregate<T, AddResidual<T>>>,
                     Cells<OnCell<AddCorrection<T>>>, Clear<T>, CopyCells<T>, SplitResidual<T>,
                     RelaxNode<T>, Interpolate<T>, AddChildren<T>, SolveBottomNode<T>>;

// A tile has no registers for the x that a second visit starts from, nor for doubles.
bool takes_tiles(const Level &level) {
    ptrdiff_t cells = 0;
    for (const StoredBox &box : level.storage.boxes) {
        cells += box.stored.cells();
    }
    return cells > most_indices_in_block && level.aggregates != nullptr && level.visits == 1 &&
           level.layout.has_deep_ghosts;
}

// Short tiles fill the device more evenly, and long ones repeat less work.
template <class Pass>
Int choose_depth(const Level &level) {
    const int at_once = device::resident_blocks<device::TermWork<Pass, device::OnePart<Pass>>>();
    Int deepest = 1;
    for (const StoredBox &box : level.storage.boxes) {
        deepest = std::max(deepest, box.cells.size(2));
    }
    const auto steps_with = [&](Int depth) {
        ptrdiff_t tiles = 0;
        for (const StoredBox &box : level.storage.boxes) {
            tiles += Pass::tiles_in(box.cells, depth);
        }
        return ((tiles - 1) / at_once + 1) * (depth + Pass::extra_steps);
    };
    Int best = deepest;
    for (Int cuts = 2; cuts <= std::min<Int>(deepest, 32); ++cuts) {
        const Int depth = (deepest - 1) / cuts + 1;
        best = steps_with(depth) < steps_with(best) ? depth : best;
    }
    return best;
}

template <bool Descends>
void queue_tiles(const Level &level, float *b_dot_x) {
    using Pass = TilePass<Descends>;
    const Int depth = choose_depth<Pass>(level);
    Batch<Pass> batch;
    for (size_t box = 0; box < level.storage.boxes.size(); ++box) {
        batch.add(Pass::tiles_in(level.storage.boxes[box].cells, depth), Pass(level, box, depth));
    }
    batch.submit(b_dot_x);
}

template <class T>
void queue_sweep(Level &level, const ArraysOf<T> &arrays, int stage, Sweep sweep) {
    level.exchange_before(stage, arrays.x);
    Batch<Relax<T>> batch;
    for (const StoredBox &box : level.storage.boxes) {
        const Run run = box.run(level.rows_of_stage(box, stage), colour_of(stage));
        batch.add(run.length, {arrays, box, run, sweep});
    }
    batch.submit();
}

template <class T>
void queue_split_residuals(const Level &level, bool are_stored) {
    Batch<SplitResidual<T>> batch;
    for (size_t box = 0; level.split_cells != nullptr && box < level.storage.boxes.size(); ++box) {
        SplitResidual<T> split(level, box);
        split.stored = are_stored ? level.arrays.smoothed + split.box.black : nullptr;
        batch.add(split.count, split);
    }
    batch.submit();
}

} // namespace

template <class T>
T *DeviceOperators<T>::descend(Level &level, bool from_zero) {
    const ArraysOf<T> arrays = level.arrays_of<T>();
    if constexpr (std::is_same_v<T, float>) {
        if (takes_tiles(level)) {
            queue_tiles<true>(level, nullptr);
            queue_aggregates(level, AddStoredResidual{arrays.smoothed, arrays.inverse});
            queue_split_residuals<T>(level, true);
            return arrays.smoothed;
        }
    }
    if (from_zero && level.layout.has_odd_period()) {
        level.storage.clear(arrays.x);
    }
    for (int stage = from_zero ? 0 : 1; stage + 1 < stages; ++stage) {
        queue_sweep(level, arrays, stage, sweep_of(stage, from_zero));
    }
    level.exchange_before(stages - 1, arrays.x);
    if (level.aggregates != nullptr) {
        queue_aggregates<T>(level, AddResidual<T>(level));
    }
    queue_split_residuals<T>(level, false);
    return arrays.x;
}

template <class T>
void DeviceOperators<T>::ascend(Level &level, bool sums) {
    const ArraysOf<T> arrays = level.arrays_of<T>();
    float *b_dot_x = sums ? &state_.data()->b_dot_x : nullptr;
    if (std::is_same_v<T, float> && takes_tiles(level)) {
        queue_tiles<false>(level, b_dot_x);
        return;
    }
    if (level.aggregates != nullptr) {
        queue_cells(
            level.storage, [&](const StoredBox &box) { return level.rows_of_stage(box, 0); },
            [&](size_t box) { return AddCorrection<T>(level, box); }, nullptr,
            level.layout.has_odd_period() ? device::both_colours : red);
    }
    for (int stage = 1; stage < stages; ++stage) {
        queue_sweep(level, arrays, stage, sweep_of(stage - 1, false));
    }
    if (b_dot_x != nullptr) {
        queue_cells(
            level.storage, own_cells,
            [&](size_t /*box*/) {
                return Dot<T>{arrays.b, arrays.x};
            },
            b_dot_x);
    }
}

template <class T>
void DeviceOperators<T>::relax(const GraphArrays<T> &arrays, const Group &group, float weight,
                               bool /*from_zero*/) {
    device::for_each_index(group.end - group.first, RelaxNode<T>{arrays, group.first, weight});
}

template <class T>
void DeviceOperators<T>::find_residual(const GraphArrays<T> &arrays, int end) {
    device::for_each_index(end, RelaxNode<T>{arrays, 0, 0});
}

template <class T>
void DeviceOperators<T>::interpolate(const Interpolate<T> &values) {
    device::for_each_index(values.count, values);
}

template <class T>
void DeviceOperators<T>::add_to_parents(const Parents &parents, const T *values, T *sums) {
    device::for_each_index(parents.families,
                           AddChildren<T>{parents.parent_of.data(), parents.first_child.data(),
                                          parents.children.data(), values, sums});
}

template <class T>
void DeviceOperators<T>::solve_bottom(const GraphLevel &level) {
    device::for_each_index(level.own_places, SolveBottomNode<T>(level));
}

template <class T>
void clear_on_device(T *values, ptrdiff_t count) {
    device::for_each_index(count, Clear<T>{values});
}

template void clear_on_device(float *, ptrdiff_t);
template void clear_on_device(double *, ptrdiff_t);

template <class T>
void DeviceOperators<T>::run_cycle(const Calls &cycle) {
    const Phase phase("Compact cycle");
    cycle_.run([&] {
        const size_t first = device::Program::recording->operations.size();
        cycle();
        SmallLevels<T>::join(first, most_indices_in_block);
    });
}

template class DeviceOperators<float>;
template class DeviceOperators<double>;

Owned<Backend> make_device_backend(const Finest &finest) {
    return make<DeviceBackend>(finest);
}

} // namespace hypre_ep::compact
