// SPDX-License-Identifier: Apache-2.0 OR MIT
// An array on the device.
#pragma once

#include "ep/device/device.hpp"
#include "ep/runtime/memory.hpp"

namespace hypre_ep::device {

template <class T>
class Table {
public:
    Table() = default;
    Table(const Table &) = delete;
    Table &operator=(const Table &) = delete;
    ~Table() { drop(); }

    void upload(const Array<T> &items) {
        if (resize(static_cast<ptrdiff_t>(items.size()))) {
            copy(items.data(), size_ * sizeof(T), items_);
            wait();
        }
    }

    void assign_zeros(ptrdiff_t size) {
        if (resize(size)) {
            clear(items_, size_ * sizeof(T));
        }
    }

    T *data() const { return items_; }
    ptrdiff_t size() const { return size_; }

private:
    bool resize(ptrdiff_t size) {
        drop();
        size_ = size;
        items_ = size > 0 ? static_cast<T *>(allocate(Space::device, size * sizeof(T))) : nullptr;
        return size > 0;
    }

    void drop() {
        if (items_ != nullptr) {
            release(Space::device, std::exchange(items_, nullptr));
        }
    }

    T *items_ = nullptr;
    ptrdiff_t size_ = 0;
};

} // namespace hypre_ep::device
