// SPDX-License-Identifier: Apache-2.0 OR MIT
// An array that is uploaded once, for kernels to read.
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
        drop();
        size_ = static_cast<ptrdiff_t>(items.size());
        if (size_ > 0) {
            items_ = static_cast<T *>(allocate(Space::device, size_ * sizeof(T)));
            copy(items.data(), size_ * sizeof(T), items_);
            wait();
        }
    }

    const T *data() const { return items_; }
    ptrdiff_t size() const { return size_; }

private:
    void drop() {
        if (items_ != nullptr) {
            release(Space::device, std::exchange(items_, nullptr));
        }
    }

    T *items_ = nullptr;
    ptrdiff_t size_ = 0;
};

} // namespace hypre_ep::device
