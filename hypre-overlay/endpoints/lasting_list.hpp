// SPDX-License-Identifier: Apache-2.0 OR MIT
// A list that threads read at every call to a wrapper. Its entries are reused and never freed, so
// reading takes no lock. An entry has an atomic `in_use`, and a `next`.
#pragma once

#include "ep/runtime/messages.hpp"
#include "ep/runtime/threads.hpp"

#include <cstdlib>
#include <new>

namespace hypre_ep {

template <class Entry>
class LastingList {
public:
    // The first entry in use that is wanted, or null.
    template <class Wanted>
    Entry *find(const Wanted &wanted) const {
        Entry *entry = first_.load();
        while (entry != nullptr && !(entry->in_use && wanted(*entry))) {
            entry = entry->next;
        }
        return entry;
    }

    // For one thread at a time, which fills the entry and then sets `in_use`.
    Entry &spare() {
        for (Entry *entry = first_.load(); entry != nullptr; entry = entry->next) {
            if (!entry->in_use) {
                return *entry;
            }
        }
        // Not hypre's allocator: this outlasts HYPRE_Finalize.
        void *memory = malloc(sizeof(Entry));
        if (memory == nullptr) {
            abort_job("out of memory");
        }
        auto *entry = new (memory) Entry();
        push_atomically(first_, *entry);
        return *entry;
    }

private:
    std::atomic<Entry *> first_{nullptr};
};

} // namespace hypre_ep
