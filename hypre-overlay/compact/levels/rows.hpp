// SPDX-License-Identifier: Apache-2.0 OR MIT
// Runs one piece of arithmetic on the host or on a device. The host takes half rows, and a device
// gives each thread a half row of one cell. For .cu files.
#pragma once

#include "ep/compact/levels/stencil.hpp"
#include "ep/grid/device_cells.hpp"

namespace hypre_ep::compact {

template <class Work>
struct OnCell {
    using Result = typename Work::Result;

    HYPRE_EP_KERNEL auto operator()(const device::Cell &cell) const {
        return work(box, box.cell(cell.i, cell.j, cell.k));
    }

    StoredBox box;
    Work work;
};

// Calls `work_of(a box's number)(the box, a half row)` on `region_of(the box)`.
template <class RegionOf, class WorkOf, class Work = std::invoke_result_t<WorkOf, size_t>>
void queue_cells(const Storage &storage, const RegionOf &region_of, const WorkOf &work_of,
                 typename Work::Result *total = nullptr, int colour = device::both_colours) {
    device::Batch<device::Cells<OnCell<Work>>> batch;
    for (size_t number = 0; number < storage.boxes.size(); ++number) {
        const StoredBox &box = storage.boxes[number];
        device::Cells<OnCell<Work>>::add(batch, region_of(box), {box, work_of(number)}, colour);
    }
    batch.submit(total);
}

// The same in either place.
template <class RegionOf, class WorkOf>
void for_each_half_row(const Storage &storage, const RegionOf &region_of, const WorkOf &work_of) {
    if (storage.is_on_device) {
        queue_cells(storage, region_of, work_of);
        return;
    }
    for (size_t number = 0; number < storage.boxes.size(); ++number) {
        const StoredBox &box = storage.boxes[number];
        const auto work = work_of(number);
        box.for_each_half_row(region_of(box), [&](const HalfRow &half) { work(box, half); });
    }
}

// Adds up what `work_of(a box's number)` returns on the host.
template <class RegionOf, class WorkOf,
          class Result = typename std::invoke_result_t<WorkOf, size_t>::Result>
Result sum_on_host(const Storage &storage, const RegionOf &region_of, const WorkOf &work_of) {
    Result total = 0;
    for (size_t number = 0; number < storage.boxes.size(); ++number) {
        const StoredBox &box = storage.boxes[number];
        if (const Region region = region_of(box); !region.empty()) {
            total += sum_over_planes(
                region, [&](const Region &rows) __attribute__((flatten)) {
                    const auto work = work_of(number);
                    Result sum = 0;
                    box.for_each_half_row(rows,
                                          [&](const HalfRow &half) { sum += work(box, half); });
                    return sum;
                });
        }
    }
    return total;
}

// The same in either place.
template <class RegionOf, class WorkOf,
          class Result = typename std::invoke_result_t<WorkOf, size_t>::Result>
Result sum_over_half_rows(const Storage &storage, const RegionOf &region_of,
                          const WorkOf &work_of) {
    if (!storage.is_on_device) {
        return sum_on_host(storage, region_of, work_of);
    }
    return device::sum_of<Result>(
        [&](Result *total) { queue_cells(storage, region_of, work_of, total); });
}

inline Region own_cells(const StoredBox &box) {
    return box.cells;
}

// One aggregate.
template <class T, class Add>
struct OnAggregate {
    using Result = device::Nothing;

    HYPRE_EP_KERNEL void operator()(const device::Cell &cell) const {
        T sum = 0;
        HYPRE_EP_UNROLL for (int corner = 0; corner < 8; ++corner) {
            const Int i = (cell.i << by.shift[0]) + (corner & 1);
            const Int j = (cell.j << by.shift[1]) + (corner >> 1 & 1);
            const Int k = (cell.k << by.shift[2]) + (corner >> 2);
            if ((corner & ~(by.shift[0] | by.shift[1] << 1 | by.shift[2] << 2)) == 0 &&
                box.cells.spans(0, i) && box.cells.spans(1, j) && box.cells.spans(2, k)) {
                add(box, box.cell(i, j, k), &sum);
            }
        }
        values[parents.at(cell.i, cell.j, cell.k)] = sum;
    }

    StoredBox box;
    StoredBox parents;
    Coarsening by;
    T *values;
    Add add;
};

// Sets all of a level's aggregates by `add(box, half row, its aggregates)`.
template <class T = float, class Add>
void queue_aggregates(const Level &level, const Add &add, int array = 0) {
    const Aggregates &own = *level.aggregates;
    device::Batch<device::Cells<OnAggregate<T, Add>>> batch;
    for (size_t number = 0; number < level.storage.boxes.size(); ++number) {
        const StoredBox &parents = own.storage.boxes[number];
        device::Cells<OnAggregate<T, Add>>::add(
            batch, parents.cells,
            {level.storage.boxes[number], parents, own.coarsening, own.values<T>(array), add});
    }
    batch.submit();
}

} // namespace hypre_ep::compact
