// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "tests/support/allocations.hpp"

#include <atomic>
#include <cstddef>

namespace {
thread_local long count = 0;
std::atomic<long> live{0};
} // namespace

long live_allocations() {
    return live;
}

long allocations() {
    return count;
}

// The linker's --wrap sends the calls of statically linked code here.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
void *__real_malloc(size_t size);
void *__real_calloc(size_t items, size_t size);
void *__real_realloc(void *old, size_t size);
void __real_free(void *block);

void *__wrap_malloc(size_t size) {
    return ++count, ++live, __real_malloc(size);
}
void *__wrap_calloc(size_t items, size_t size) {
    return ++count, ++live, __real_calloc(items, size);
}
void *__wrap_realloc(void *old, size_t size) {
    live += old == nullptr ? 1 : 0;
    return ++count, __real_realloc(old, size);
}
void __wrap_free(void *block) {
    live -= block != nullptr ? 1 : 0;
    __real_free(block);
}
}
// NOLINTEND(bugprone-reserved-identifier)
