// SPDX-License-Identifier: Apache-2.0 OR MIT
// Arrays on the platform's allocator, since the C++ runtime's is not linked.
#pragma once

#include "ep/runtime/assert.hpp"
#include "ep/runtime/platform.hpp"

#include <algorithm>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace hypre_ep {

constexpr size_t cache_line = 64;

// For memory that has not been written yet, and that will be written throughout.
void advise_huge_pages(void *data, size_t bytes);

// A growable array of plain values. It keeps its storage when it shrinks.
template <class T>
class Array {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    Array() = default;
    explicit Array(size_t size) { assign_zeros(size); }
    Array(const Array &) = delete;
    Array &operator=(const Array &) = delete;
    ~Array() { deallocate(items_); }

    // Large arrays cost no memory until they are written.
    void assign_zeros(size_t size) {
        deallocate(items_);
        items_ = static_cast<T *>(allocate_zeros(size * item_size));
        size_ = capacity_ = size;
    }

    // New items have no value.
    void resize(size_t size) {
        if (size > capacity_) {
            capacity_ = std::max(size, 2 * capacity_);
            items_ = static_cast<T *>(reallocate(items_, size_ * item_size, capacity_ * item_size));
        }
        size_ = size;
    }

    void shrink_to_fit() {
        if (size_ > 0 && size_ < capacity_) {
            items_ = static_cast<T *>(reallocate(items_, capacity_ * item_size, size_ * item_size));
            capacity_ = size_;
        }
    }

    void swap(Array &other) noexcept {
        std::swap(items_, other.items_);
        std::swap(size_, other.size_);
        std::swap(capacity_, other.capacity_);
    }

    // For the caller to free.
    T *release() {
        size_ = capacity_ = 0;
        return std::exchange(items_, nullptr);
    }

    void push_back(const T item) {
        resize(size_ + 1);
        items_[size_ - 1] = item;
    }

    void append(const T *items, size_t count) {
        resize(size_ + count);
        std::copy_n(items, count, end() - count);
    }

    T pop_back() {
        HYPRE_EP_ASSERT(size_ > 0);
        return items_[--size_];
    }

    size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    T *data() const { return items_; }
    T *begin() const { return items_; }
    T *end() const { return items_ + size_; }
    T &back() const { return items_[size_ - 1]; }
    T &operator[](size_t index) const {
        HYPRE_EP_ASSERT(index < size_);
        return items_[index];
    }

private:
    static constexpr size_t item_size = sizeof(T); // NOLINT(bugprone-sizeof-expression)

    T *items_ = nullptr;
    size_t size_ = 0;
    size_t capacity_ = 0;
};

template <class T>
struct Span {
    const T *first;
    const T *last;

    const T *begin() const { return first; }
    const T *end() const { return last; }
};

} // namespace hypre_ep
