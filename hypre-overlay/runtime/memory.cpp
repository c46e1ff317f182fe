// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/runtime/memory.hpp"

#include "ep/runtime/context.hpp"

#include <cstdint>
#include <sys/mman.h>

namespace hypre_ep {

// Covers the whole huge pages inside the array. Advice that fails does no harm.
void advise_huge_pages([[maybe_unused]] void *data, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
    constexpr size_t page = size_t{2} << 20;
    const size_t lead = -reinterpret_cast<uintptr_t>(data) % page;
    if (bytes >= lead + page && settings().huge_pages) {
        madvise(static_cast<char *>(data) + lead, (bytes - lead) / page * page, MADV_HUGEPAGE);
    }
#endif
}

} // namespace hypre_ep
