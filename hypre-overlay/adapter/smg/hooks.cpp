// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/adapter/smg/hooks.h"

#include "_hypre_struct_ls.h"
#include "ep/adapter/smg/unmerged.hpp"
#include "ep/runtime/owned.hpp"
#include "smg.h"

#include <cstdint>
#include <cstring>
#include <numeric>

namespace hypre_ep {

namespace {

// Callers often write the same values again, so the version alone would repeat many set-ups.
uint64_t digest_of(hypre_StructMatrix *matrix) {
    if (hypre_GetActualMemLocation(hypre_StructMatrixMemoryLocation(matrix)) != hypre_MEMORY_HOST) {
        return reinterpret_cast<uintptr_t>(matrix) + hypre_StructMatrixVersion(matrix);
    }
    constexpr uint64_t odd_multiplier = 0x9e3779b97f4a7c15;
    const char *bytes = reinterpret_cast<const char *>(hypre_StructMatrixData(matrix));
    const size_t size = sizeof(HYPRE_Complex) * hypre_StructMatrixDataSize(matrix);
    const auto mix = [](uint64_t digest, uint64_t word) {
        return ((digest << 29 | digest >> 35) ^ word) * odd_multiplier;
    };
    // Several at once, since each waits for its last multiplication.
    uint64_t digests[8] = {};
    for (size_t at = 0; at < size / sizeof(uint32_t); ++at) {
        uint32_t word = 0;
        memcpy(&word, bytes + at * sizeof word, sizeof word);
        digests[at % 8] = mix(digests[at % 8], word);
    }
    return std::accumulate(digests, digests + 8, uint64_t{0}, mix);
}

struct Factors {
    // Collective. Returns whether any rank's values differ from those at the last call.
    bool are_stale(hypre_StructMatrix *a) {
        const uint64_t before = digest;
        digest = matrix.update(a) ? digest_of(a) : before;
        HYPRE_Int here = digest != before ? 1 : 0;
        HYPRE_Int anywhere = 0;
        hypre_MPI_Allreduce(&here, &anywhere, 1, HYPRE_MPI_INT, hypre_MPI_MAX,
                            hypre_StructMatrixComm(a));
        return anywhere != 0;
    }

    hypre_EPSolverCall set_up = nullptr;
    MatrixVersion matrix;
    uint64_t digest = 0;
    Owned<UnmergedSystem> unmerged;
};

// A preconditioner may lag behind the matrix.
bool is_preconditioner(hypre_EPSolverCall solve, void *solver) {
    const auto *smg = static_cast<hypre_SMGData *>(solver);
    return solve == hypre_SMGSolve && smg->max_iter == 1 && smg->zero_guess != 0 && smg->tol == 0;
}

} // namespace

} // namespace hypre_ep

using namespace hypre_ep;

void hypre_EPSMGSetup(void **state, hypre_EPSolverCall setup, void *solver, hypre_StructMatrix *A,
                      hypre_StructVector *b, hypre_StructVector *x) {
    Owned<Factors> factors = make<Factors>();
    if (merging_matters(hypre_StructMatrixGrid(A))) {
        report_once(hypre_StructMatrixComm(A),
                    "grid: this solver takes the boxes as given: a period is no power of two");
        factors->unmerged = make<UnmergedSystem>(A, b, x);
        factors->unmerged->replace(A, b, x);
    }
    factors->set_up = setup;
    setup(solver, A, b, x);
    factors->matrix.update(A);
    factors->digest = digest_of(A);
    hypre_EPSMGDestroy(std::exchange(*state, factors.release()));
}

void hypre_EPSMGSolve(void *state, hypre_EPSolverCall solve, void *solver, hypre_StructMatrix *A,
                      hypre_StructVector *b, hypre_StructVector *x) {
    auto *factors = static_cast<Factors *>(state);
    hypre_StructVector *given_x = x;
    if (factors != nullptr && factors->unmerged != nullptr) {
        factors->unmerged->replace(A, b, x);
    }
    if (factors != nullptr && !is_preconditioner(solve, solver) && factors->are_stale(A)) {
        report_once(hypre_StructMatrixComm(A), "Setup is repeated: the matrix has new values");
        factors->set_up(solver, A, b, x);
    }
    solve(solver, A, b, x);
    if (x != given_x) {
        factors->unmerged->copy_solution_to(given_x);
    }
}

void hypre_EPSMGDestroy(void *state) {
    const Owned<Factors> owner(static_cast<Factors *>(state));
}
