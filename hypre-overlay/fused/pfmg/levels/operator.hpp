// SPDX-License-Identifier: Apache-2.0 OR MIT
// Where one of a level's matrices lies: in hypre's array, or on a gathered level in its own.
#pragma once

#include "ep/device/table.hpp"
#include "ep/grid/constant_rows.hpp"

namespace hypre_ep {

class Operator {
public:
    void view(const Matrix &given) {
        const Matrix matrix = constant_rows_.expand(given);
        data_ = matrix.data;
        entries_ = matrix.stencil.entries;
        arrays_ = matrix.arrays;
        for (Int box = 0; box < matrix.stored.size(); ++box) {
            add_box(matrix.stored[box]);
            boxes_.push_back(matrix[box]);
        }
    }

    // Zeros on `region_for(box)`, with an array for every entry.
    template <class RegionFor>
    void allocate(const Array<Region> &boxes, int entries, const RegionFor &region_for) {
        arrays_ = entries_ = entries;
        for (const Region &box : boxes) {
            for (int entry = 0; entry < entries; ++entry) {
                starts_.push_back(static_cast<Int>(size_ + entry * region_for(box).cells()));
            }
            add_box(region_for(box));
        }
        storage_.assign_zeros(size_);
        data_ = storage_.data();
        for (size_t box = 0; box < boxes.size(); ++box) {
            boxes_.push_back(
                {packed_view(data_, region_for(boxes[box])), starts_.data() + box * entries});
        }
    }

    // Gathering works on the host, so on a device it needs these before and after.
    void download() {
        storage_.resize(size_);
        device::download(data_, size_ * sizeof(Real), storage_.data());
        move_to(storage_.data());
    }
    void upload() {
        uploaded_.upload(storage_);
        storage_.assign_zeros(0);
        move_to(uploaded_.data());
    }

    const Real *data() const { return data_; }
    const Coefficients<Real> &operator[](size_t box) const { return boxes_[box]; }
    int entries() const { return entries_; }
    ptrdiff_t size() const { return size_; }

    // Calls `visit(values, count)` for each stored plane of each array.
    template <class Visit>
    void for_each_plane(const Visit &visit) const {
        for (const auto &[region, first] : stored_) {
            const ptrdiff_t plane = region.plane(0).cells();
            for (ptrdiff_t at = 0; at < arrays_ * region.cells(); at += plane) {
                visit(data_ + first + at, plane);
            }
        }
    }

    void view_as(Array<Coefficients<Real>> &views) {
        views.resize(0);
        views.append(boxes_.data(), boxes_.size());
    }

    // Each plane's values are at the start of its room.
    template <class Narrow>
    void view_as(Array<Coefficients<Narrow>> &views) {
        constexpr ptrdiff_t spread = sizeof(Real) / sizeof(Narrow);
        narrow_starts_.resize(boxes_.size() * entries_);
        views.resize(0);
        for (size_t box = 0; box < boxes_.size(); ++box) {
            const View<Real> &layout = boxes_[box].layout;
            const auto &[region, first] = stored_[box];
            Int *narrow_starts = narrow_starts_.data() + box * entries_;
            for (int entry = 0; entry < entries_; ++entry) {
                narrow_starts[entry] = narrow_start(boxes_[box].starts[entry], first, layout.plane);
            }
            views.push_back({{reinterpret_cast<Narrow *>(data_),
                              layout.shift - (spread - 1) * region.lo[2] * layout.plane, layout.row,
                              spread * layout.plane},
                             narrow_starts});
        }
    }

private:
    struct Stored {
        Region region;
        ptrdiff_t first;
    };

    void move_to(Real *data) {
        data_ = data;
        for (Coefficients<Real> &box : boxes_) {
            box.layout.data = data;
        }
    }

    void add_box(const Region &region) {
        stored_.push_back({region, std::exchange(size_, size_ + arrays_ * region.cells())});
    }

    // A mirrored entry starts whole planes from its box's first value, give or take a row and a
    // cell. Only those planes take twice the room.
    static Int narrow_start(ptrdiff_t start, ptrdiff_t first, ptrdiff_t plane) {
        const ptrdiff_t planes = plane > 0 ? (start - first + 3 * plane / 2) / plane - 1 : 0;
        return static_cast<Int>(start + first + planes * plane);
    }

    Real *data_ = nullptr;
    ptrdiff_t size_ = 0;
    int entries_ = 0;
    ptrdiff_t arrays_ = 0; // of each box; symmetric storage has fewer than entries
    Array<Coefficients<Real>> boxes_;
    ConstantRows constant_rows_;
    Array<Stored> stored_;
    Array<Real> storage_;
    device::Table<Real> uploaded_;
    Array<Int> starts_;
    Array<Int> narrow_starts_;
};

} // namespace hypre_ep
