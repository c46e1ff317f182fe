// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "tests/support/comparison.hpp"

#include <map>
#include <sys/mman.h>

namespace {

thread_local std::map<int, size_t> *bytes_by_advice = nullptr;

std::map<int, size_t> advice_for(const Index &cells) {
    Problem problem;
    problem.bounds.upper = {cells[0] - 1, cells[1] - 1, cells[2] - 1};
    problem.boxes = {problem.bounds};
    problem.owners = {0};
    problem.max_iterations = 1;
    problem.mark_cells();
    std::map<int, size_t> bytes;
    bytes_by_advice = &bytes;
    patched::solve(problem, MPI_COMM_SELF);
    bytes_by_advice = nullptr;
    return bytes;
}

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap names these
extern "C" int __real_madvise(void *address, size_t length, int advice);

extern "C" int __wrap_madvise(void *address, size_t length, int advice) {
    if (bytes_by_advice != nullptr) {
        (*bytes_by_advice)[advice] += length;
    }
    return __real_madvise(address, length, advice);
}
// NOLINTEND(bugprone-reserved-identifier)

// Dropping the pages of a buffer that a network card has registered would corrupt later messages.
TEST_CASE("the only advice on memory is for huge pages, and the switch turns it off") {
    const bool wanted = world_rank() % 2 == 0;
    HYPRE_SetHugePages(wanted ? 1 : 0);
    const std::map<int, size_t> advice = advice_for({64, 64, 64});
    CHECK(advice.size() == (wanted ? 1 : 0));
    CHECK(advice.count(MADV_HUGEPAGE) == advice.size());
}
