// SPDX-License-Identifier: Apache-2.0 OR MIT
// Objects on the platform's allocator, and the types that own them.
#pragma once

#include "ep/runtime/memory.hpp"

#include <atomic>
#include <memory>
#include <new>

namespace hypre_ep {

struct Destroy {
    template <class T>
    void operator()(T *object) const {
        object->~T();
        deallocate(object);
    }
};

template <class T>
using Owned = std::unique_ptr<T, Destroy>;

template <class T, class... Arguments>
Owned<T> make(Arguments &&...arguments) {
    void *memory = allocate_zeros(sizeof(T));
    return Owned<T>(::new (memory) T(std::forward<Arguments>(arguments)...));
}

// The first base of every class with virtual functions. It keeps them off the C++ runtime.
class Interface {
public:
    Interface() = default;
    Interface(const Interface &) = delete;
    Interface &operator=(const Interface &) = delete;
    virtual ~Interface() = default;
    // NOLINTNEXTLINE(misc-new-delete-overloads): `make` allocates
    static void operator delete(void *object) { deallocate(object); }
};

// Objects that keep their addresses as the list grows.
template <class T>
class OwnedList {
public:
    OwnedList() = default;
    OwnedList(const OwnedList &) = delete;
    OwnedList &operator=(const OwnedList &) = delete;
    ~OwnedList() { clear(); }

    template <class... Arguments>
    T &add(Arguments &&...arguments) {
        items_.push_back(make<T>(std::forward<Arguments>(arguments)...).release());
        return *items_.back();
    }
    void replace(size_t index, Owned<T> item) {
        Destroy()(std::exchange(items_[index], item.release()));
    }
    void remove(T *item) {
        items_.resize(std::remove(begin(), end(), item) - begin());
        const Owned<T> removed(item);
    }
    void clear() {
        std::for_each(begin(), end(), Destroy());
        items_.resize(0);
    }

    size_t size() const { return items_.size(); }
    T **begin() const { return items_.begin(); }
    T **end() const { return items_.end(); }
    T *back() const { return items_.back(); }
    T *operator[](size_t index) const { return items_[index]; }

private:
    Array<T *> items_;
};

// An object that the first thread to need it makes. It has no destructor, since it may be a global.
template <class T>
class MadeOnDemand {
public:
    T *get() const { return static_cast<T *>(object_.load(std::memory_order_acquire)); }

    // Returns the one that another thread has set, if it came first.
    T *set(Owned<T> made) {
        Interface *other = nullptr;
        return object_.compare_exchange_strong(other, made.get()) ? made.release()
                                                                  : static_cast<T *>(other);
    }

    Owned<T> take() { return Owned<T>(static_cast<T *>(object_.exchange(nullptr))); }
    void reset() { const Owned<Interface> old(object_.exchange(nullptr)); }

private:
    std::atomic<Interface *> object_{nullptr};
};

} // namespace hypre_ep
