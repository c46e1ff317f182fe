// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/adapter/smg/hooks.h"

#include "_hypre_struct_ls.h"
#include "ep/adapter/views.hpp"
#include "ep/fused/kernels/contrast.hpp"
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
    const auto mix = [](uint64_t digest, uint64_t word) {
        return ((digest << 29 | digest >> 35) ^ word) * odd_multiplier;
    };
    // Several at once, since each waits for its last multiplication.
    uint64_t digests[8] = {};
    const auto add_row = [&](HYPRE_Int length, const HYPRE_Complex *row) {
        using Word = std::conditional_t<sizeof *row == sizeof(uint32_t), uint32_t, uint64_t>;
        for (size_t at = 0; at < length * (sizeof *row / sizeof(Word)); ++at) {
            Word word = 0;
            memcpy(&word, reinterpret_cast<const char *>(row) + at * sizeof word, sizeof word);
            digests[at % 8] = mix(digests[at % 8], word);
        }
    };
    // The ghosts follow from the ranks' own cells, and on a thin grid outnumber them.
    const Matrix view = view_of(matrix);
    for_each_box(view.grid.boxes, [&](HYPRE_Int box, const Region &cells) {
        for_each_stored_entry(matrix, [&](HYPRE_Int entry) {
            for_each_row(cells, add_row, view.in(hypre_StructMatrixData(matrix), box).of(entry));
        });
    });
    return std::accumulate(digests, digests + 8, uint64_t{0}, mix);
}

struct Factors {
    // Whether this rank's values differ from those at the last call.
    bool are_stale(hypre_StructMatrix *a) {
        const uint64_t before = digest;
        digest = matrix.update(a) ? digest_of(a) : before;
        return digest != before;
    }

    void set_up(void *solver, hypre_StructMatrix *a, hypre_StructVector *b, hypre_StructVector *x) {
        needs_stock_rounding = couplings_span_over(view_of(a), 20);
        const StockRounding rounding(needs_stock_rounding);
        stock_set_up(solver, a, b, x);
    }

    hypre_EPSolverCall stock_set_up = nullptr;
    bool needs_stock_rounding = false;
    MatrixVersion matrix;
    uint64_t digest = 0;
};

// Returns whether it did so. A preconditioner may lag behind the matrix, and so must a Solve that
// some ranks may skip.
bool renew_smg(Factors &factors, hypre_SMGData *smg, hypre_StructMatrix *a, hypre_StructVector *b,
               hypre_StructVector *x) {
    if ((smg->max_iter == 1 && smg->zero_guess != 0 && smg->tol == 0) ||
        may_lack_ranks(a, smg->tol)) {
        return false;
    }
    HYPRE_Int here = factors.are_stale(a) ? 1 : 0;
    HYPRE_Int anywhere = 0;
    hypre_MPI_Allreduce(&here, &anywhere, 1, HYPRE_MPI_INT, hypre_MPI_MAX,
                        hypre_StructMatrixComm(a));
    if (anywhere != 0) {
        factors.set_up(smg, a, b, x);
    }
    return anywhere != 0;
}

// A rank that has no box need not call it.
bool renew_reduction(Factors &factors, void *solver, hypre_StructMatrix *a) {
    if (hypre_StructGridSumOverOwners(hypre_StructMatrixGrid(a), hypre_StructMatrixComm(a),
                                      factors.are_stale(a) ? 1 : 0) == 0) {
        return false;
    }
    hypre_CyclicReductionSetupOps(solver, a);
    return true;
}

} // namespace

} // namespace hypre_ep

using namespace hypre_ep;

void hypre_EPSMGSetup(void **state, hypre_EPSolverCall setup, void *solver, hypre_StructMatrix *A,
                      hypre_StructVector *b, hypre_StructVector *x) {
    Owned<Factors> factors = make<Factors>();
    factors->stock_set_up = setup;
    factors->set_up(solver, A, b, x);
    factors->matrix.update(A);
    factors->digest = digest_of(A);
    hypre_EPSMGDestroy(std::exchange(*state, factors.release()));
}

void hypre_EPSMGSolve(void *state, hypre_EPSolverCall solve, void *solver, hypre_StructMatrix *A,
                      hypre_StructVector *b, hypre_StructVector *x) {
    auto *factors = static_cast<Factors *>(state);
    if (factors != nullptr &&
        (solve == hypre_SMGSolve
             ? renew_smg(*factors, static_cast<hypre_SMGData *>(solver), A, b, x)
             : renew_reduction(*factors, solver, A))) {
        report_once(hypre_StructMatrixComm(A), "Setup is repeated: the matrix has new values");
    }
    const StockRounding rounding(factors != nullptr && factors->needs_stock_rounding);
    solve(solver, A, b, x);
}

hypre_StructMatrix *hypre_EPSMGMatrix(void *state) {
    return state != nullptr ? static_cast<Factors *>(state)->matrix.matrix() : nullptr;
}

void hypre_EPSMGDestroy(void *state) {
    const Owned<Factors> owner(static_cast<Factors *>(state));
}
