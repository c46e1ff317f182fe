// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/runtime/memory.hpp"

#include "ep/runtime/hooks.h"

#include <cstdint>
#include <sys/mman.h>

void hypre_ep::advise_huge_pages([[maybe_unused]] void *data, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
    constexpr size_t huge_page = size_t{2} << 20;
    const size_t lead = -reinterpret_cast<uintptr_t>(data) % huge_page;
    if (bytes >= lead + huge_page) {
        madvise(static_cast<char *>(data) + lead, (bytes - lead) / huge_page * huge_page, MADV_HUGEPAGE);
    }
#endif
}

void hypre_EPAdviseHugePages(void *data, size_t bytes, HYPRE_MemoryLocation location) {
    if (hypre_GetActualMemLocation(location) == hypre_MEMORY_HOST) {
        hypre_ep::advise_huge_pages(data, bytes);
    }
}
