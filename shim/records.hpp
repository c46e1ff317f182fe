// SPDX-License-Identifier: Apache-2.0 OR MIT
// What the shim notes of hypre's objects, found by their handles. As hypre's own objects do, a
// record lives on while another refers to it.
#pragma once

#include "ep/runtime/owned.hpp"
#include "ep/runtime/threads.hpp"

#include <cstdint>
#include <iterator>

namespace hypre_ep::shim {

struct Record : Interface {
    std::atomic<int> references{1};
    void *handle = nullptr;
    Record *next = nullptr;
};

struct Release {
    void operator()(Record *record) const {
        if (--record->references == 0) {
            Destroy()(record);
        }
    }
};

template <class T>
using Shared = std::unique_ptr<T, Release>;

template <class T>
Shared<T> share(T *record) {
    if (record != nullptr) {
        ++record->references;
    }
    return Shared<T>(record);
}

// Any thread may use it. It has no destructor, since a program may call hypre from one of its own.
template <class T>
class Records {
public:
    static T *find(void *handle) {
        const Lock lock(&mutex_);
        return static_cast<T *>(place_of(handle));
    }

    static void add(void *handle, Owned<T> record) {
        remove(handle); // hypre's internals may have destroyed an object there
        record->handle = handle;
        const Lock lock(&mutex_);
        place_of(handle) = record.release();
    }

    static void remove(void *handle) {
        Shared<Record> removed;
        const Lock lock(&mutex_);
        if (Record *&place = place_of(handle); place != nullptr) {
            removed.reset(std::exchange(place, place->next));
        }
    }

private:
    static Record *&place_of(void *handle) {
        Record **place = &lists_[reinterpret_cast<uintptr_t>(handle) % std::size(lists_)];
        while (*place != nullptr && (*place)->handle != handle) {
            place = &(*place)->next;
        }
        return *place;
    }

    static inline pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
    static inline Record *lists_[251];
};

} // namespace hypre_ep::shim
