// SPDX-License-Identifier: Apache-2.0 OR MIT
// Where one of a level's matrices lies: in hypre's array, or on a gathered level in its own.
#pragma once

#include "ep/multigrid/shape.hpp"
#include "ep/runtime/memory.hpp"

namespace hypre_ep {

class Operator {
public:
    void view(hypre_StructMatrix *matrix) {
        data_ = as_real(hypre_StructMatrixData(matrix));
        size_ = hypre_StructMatrixDataSize(matrix);
        entries_ = static_cast<int>(hypre_StructStencilSize(hypre_StructMatrixStencil(matrix)));
        boxes_.resize(hypre_StructGridNumBoxes(hypre_StructMatrixGrid(matrix)));
        for (size_t box = 0; box < boxes_.size(); ++box) {
            boxes_[box] = coefficients_of(matrix, static_cast<HYPRE_Int>(box), data_);
        }
    }

    // Zeros on `region_for(box)`, with an array for every entry.
    template <class RegionFor>
    void allocate(const Array<Region> &boxes, int entries, const RegionFor &region_for) {
        entries_ = entries;
        for (const Region &box : boxes) {
            for (int entry = 0; entry < entries; ++entry) {
                starts_.push_back(static_cast<HYPRE_Int>(size_));
                size_ += region_for(box).cells();
            }
        }
        storage_.assign_zeros(size_);
        data_ = storage_.data();
        for (size_t box = 0; box < boxes.size(); ++box) {
            boxes_.push_back({packed_view(data_, region_for(boxes[box])), &starts_[box * entries]});
        }
    }

    const Coefficients<Real> &operator[](size_t box) const { return boxes_[box]; }
    int entries() const { return entries_; }
    Real *data() const { return data_; }
    ptrdiff_t size() const { return size_; }

    // `data` has the same indices, in values of type T.
    template <class T>
    void view_as(T *data, Array<Coefficients<T>> &views) const {
        views.resize(0);
        for (const auto &[layout, starts] : boxes_) {
            views.push_back({{data, layout.shift, layout.row, layout.plane}, starts});
        }
    }

private:
    Real *data_ = nullptr;
    ptrdiff_t size_ = 0;
    int entries_ = 0;
    Array<Coefficients<Real>> boxes_;
    Array<Real> storage_;
    Array<HYPRE_Int> starts_;
};

} // namespace hypre_ep
