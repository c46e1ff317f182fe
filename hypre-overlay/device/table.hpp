// SPDX-License-Identifier: Apache-2.0 OR MIT
// Arrays on the device.
#pragma once

#include "ep/device/buffer.hpp"
#include "ep/runtime/memory.hpp"

namespace hypre_ep::device {

template <class T>
class Table {
public:
    Table() = default;
    Table(const Table &) = delete;
    Table &operator=(const Table &) = delete;
    ~Table() { resize(0); }

    void upload(const T *items, size_t count) {
        resize(static_cast<ptrdiff_t>(count));
        device::upload(items, count * sizeof(T), items_);
    }
    void upload(const Array<T> &items) { upload(items.data(), items.size()); }

    void assign_zeros(ptrdiff_t size) {
        resize(size);
        if (size > 0) {
            clear(items_, size_ * sizeof(T));
        }
    }

    // The items have no values.
    void resize(ptrdiff_t size) {
        if (size == size_) {
            return;
        }
        if (items_ != nullptr) {
            release(Space::device, items_);
        }
        size_ = size;
        items_ = size > 0 ? static_cast<T *>(allocate(Space::device, size * sizeof(T))) : nullptr;
    }

    T *data() const { return items_; }
    ptrdiff_t size() const { return size_; }

private:
    T *items_ = nullptr;
    ptrdiff_t size_ = 0;
};

// An array on the host or on the device.
template <class T>
class Values {
public:
    void assign_zeros(size_t size, bool on_device) {
        on_host_.assign_zeros(on_device ? 0 : size);
        on_device_.assign_zeros(on_device ? static_cast<ptrdiff_t>(size) : 0);
    }

    // `items` is left empty.
    void take(Array<T> &items, bool on_device) {
        on_device ? on_device_.upload(items) : on_host_.swap(items);
        items.assign_zeros(0);
    }

    T *data() const { return on_host_.empty() ? on_device_.data() : on_host_.data(); }

private:
    Array<T> on_host_;
    Table<T> on_device_;
};

} // namespace hypre_ep::device
