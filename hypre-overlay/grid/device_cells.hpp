// SPDX-License-Identifier: Apache-2.0 OR MIT
// Kernels over the cells of a rank's boxes. For .cu files.
#pragma once

#include "ep/device/batch.hpp"
#include "ep/grid/vector.hpp"

namespace hypre_ep::device {

struct Cell {
    Int i, j, k;

    template <class T>
    HYPRE_EP_KERNEL T &of(const View<T> &view) const {
        return *view.at(i, j, k);
    }

    // Spelt out: an index that is known only at run time would push the cell out of registers.
    HYPRE_EP_KERNEL Int along(int axis) const { return axis == 0 ? i : axis == 1 ? j : k; }
    HYPRE_EP_KERNEL Cell with(int axis, Int to) const {
        return {axis == 0 ? to : i, axis == 1 ? to : j, axis == 2 ? to : k};
    }
};

// A colour is the parity of the sum of a cell's indices.
constexpr int both_colours = -1;

// A term that calls `body(cell)` for the cells of a region, or for those of one colour.
template <class Body>
class Cells {
public:
    using Result = typename Body::Result;

    Cells(const Region &region, const Body &body, int colour)
        : body_(body), first_{region.lo[0], region.lo[1], region.lo[2]}, last_(region.hi[0]),
          row_(colour == both_colours ? region.size(0) : (region.size(0) + 1) / 2),
          rows_(region.size(1)), colour_(colour) {}

    static void add(Batch<Cells> &batch, const Region &region, const Body &body,
                    int colour = both_colours) {
        const Cells cells(region, body, colour);
        batch.add(ptrdiff_t{cells.row_} * cells.rows_ * region.size(2), cells);
    }

    HYPRE_EP_KERNEL auto operator()(int index) const {
        const unsigned row = static_cast<unsigned>(index) / row_;
        const unsigned plane = row / rows_;
        const auto along = static_cast<Int>(index - row * row_);
        Cell cell{first_.i + along, first_.j + static_cast<Int>(row - plane * rows_),
                  first_.k + static_cast<Int>(plane)};
        if (colour_ != both_colours) {
            cell.i += along + ((first_.i ^ cell.j ^ cell.k ^ colour_) & 1);
        }
        using Returned = decltype(body_(cell));
        return cell.i <= last_ ? body_(cell) : Returned();
    }

private:
    Body body_;
    Cell first_;
    Int last_;
    unsigned row_;
    unsigned rows_;
    int colour_;
};

// One launch, with the body that `body_of(box)` gives for each box. `total` is on the device, and
// gains what the bodies return.
template <class List, class BodyOf, class Body = std::invoke_result_t<BodyOf, Int>>
void for_each_cell(const List &boxes, const BodyOf &body_of, typename Body::Result *total = nullptr,
                   int colour = both_colours) {
    Batch<Cells<Body>> batch;
    for_each_box(boxes, [&](Int box, const Region &cells) {
        Cells<Body>::add(batch, cells, body_of(box), colour);
    });
    batch.submit(total);
}

} // namespace hypre_ep::device
