// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/fused/kernels/device/nonzeros.hpp"

#include "ep/grid/device_cells.hpp"

namespace hypre_ep {
namespace {

struct CountNonzeros {
    using Result = long long;

    HYPRE_EP_KERNEL Result operator()(const device::Cell &cell) const {
        return cell.of(values) != 0 ? weight : 0;
    }

    View<Real> values;
    int weight;
};

} // namespace

long long count_nonzeros(const Array<CountedValues> &parts) {
    if (device::in_use()) {
        device::Batch<device::Cells<CountNonzeros>> batch;
        for (const CountedValues &part : parts) {
            device::Cells<CountNonzeros>::add(batch, part.cells, {part.values, part.weight});
        }
        return device::sum_of<long long>([&](long long *count) { batch.submit(count); });
    }
    long long count = 0;
    for (const CountedValues &part : parts) {
        for_each_row(
            part.cells,
            [&](Int length, const Real *row) {
                count += part.weight * (length - std::count(row, row + length, 0));
            },
            part.values);
    }
    return count;
}

} // namespace hypre_ep
