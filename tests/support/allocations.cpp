// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "tests/support/allocations.hpp"

#include <cstddef>

namespace {
thread_local long count = 0;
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

void *__wrap_malloc(size_t size) {
    return ++count, __real_malloc(size);
}
void *__wrap_calloc(size_t items, size_t size) {
    return ++count, __real_calloc(items, size);
}
void *__wrap_realloc(void *old, size_t size) {
    return ++count, __real_realloc(old, size);
}
}
// NOLINTEND(bugprone-reserved-identifier)
