// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/runtime/memory.hpp"

#include "ep/runtime/hooks.h"

#include <cstdint>
#include <sys/mman.h>

namespace hypre_ep {
namespace {

// Covers the whole units of `unit` bytes inside the array. Advice that fails does no harm.
[[maybe_unused]] void advise(void *data, size_t bytes, size_t unit, int advice) {
    const size_t lead = -reinterpret_cast<uintptr_t>(data) % unit;
    if (bytes >= lead + unit) {
        madvise(static_cast<char *>(data) + lead, (bytes - lead) / unit * unit, advice);
    }
}

} // namespace

void advise_huge_pages([[maybe_unused]] void *data, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
    advise(data, bytes, size_t{2} << 20, MADV_HUGEPAGE);
#endif
}

void give_back_zeros([[maybe_unused]] void *data, [[maybe_unused]] size_t bytes) {
#if defined(MADV_NOHUGEPAGE) && !defined(HYPRE_USING_UMPIRE)
    // Or else a write to a neighbouring array would bring part of this one back.
    advise(data, bytes, size_t{64} << 10, MADV_NOHUGEPAGE);
    advise(data, bytes, size_t{64} << 10, MADV_DONTNEED);
#endif
}

} // namespace hypre_ep

void hypre_EPAdviseHugePages(void *data, size_t bytes, HYPRE_MemoryLocation location) {
    if (hypre_GetActualMemLocation(location) == hypre_MEMORY_HOST) {
        hypre_ep::advise_huge_pages(data, bytes);
    }
}
