// SPDX-License-Identifier: Apache-2.0 OR MIT
// Preloaded, it fails every realloc that the program itself calls, and none of a shared library's.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include <dlfcn.h>
#include <stddef.h>
#include <string.h>

void *realloc(void *old, size_t bytes) {
    Dl_info caller;
    if (dladdr(__builtin_return_address(0), &caller) != 0 &&
        strstr(caller.dli_fname, "hypre-miniapp") != NULL) {
        return NULL;
    }
    void *(*next)(void *, size_t) = dlsym(RTLD_NEXT, "realloc");
    return next(old, bytes);
}
