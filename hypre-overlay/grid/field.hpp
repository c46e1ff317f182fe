// SPDX-License-Identifier: Apache-2.0 OR MIT
#pragma once

#include "ep/grid/vector.hpp"

namespace hypre_ep {

// Values on each of a list of boxes. It may own them, or view another's.
template <class T>
class Field {
public:
    bool exists() const { return exists_; }
    const View<T> &operator[](Int box) const { return views_[box]; }

    // Zeros on `region_of(box)` for each box.
    template <class RegionOf>
    void allocate(size_t boxes, const RegionOf &region_of) {
        ptrdiff_t cells = 0;
        for (size_t box = 0; box < boxes; ++box) {
            cells += region_of(box).cells();
        }
        storage_.assign_zeros(cells);
        advise_huge_pages(storage_.data(), cells * sizeof(T));
        T *next = storage_.data();
        view(boxes, [&](size_t box) {
            return packed_view(std::exchange(next, next + region_of(box).cells()), region_of(box));
        });
    }

    template <class ViewOf>
    void view(size_t boxes, const ViewOf &view_of) {
        views_.resize(boxes);
        for (size_t box = 0; box < boxes; ++box) {
            views_[box] = view_of(box);
        }
        exists_ = true;
    }

    void view(const Vector &vector) {
        view(vector.boxes.size(), [&](size_t box) { return vector[static_cast<Int>(box)]; });
    }

private:
    Array<T> storage_;
    Array<View<T>> views_;
    bool exists_ = false;
};

} // namespace hypre_ep
