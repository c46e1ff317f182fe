// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/halo/fingerprint.h"

#include "ep/runtime/messages.hpp"

#include <cstdint>
#include <cstring>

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
    uint64_t digest = 0;
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        uint32_t word = 0;
        memcpy(&word, bytes + at, sizeof word);
        digest = ((digest << 29 | digest >> 35) ^ word) * odd_multiplier;
    }
    return digest;
}

} // namespace
} // namespace hypre_ep

HYPRE_Int hypre_EPMatrixChanged(hypre_StructMatrix *matrix, hypre_EPFingerprint *fingerprint) {
    const hypre_EPFingerprint before = *fingerprint;
    if (before.taken == 0 || before.matrix != matrix ||
        before.version != hypre_StructMatrixVersion(matrix)) {
        *fingerprint = {1, matrix, hypre_StructMatrixVersion(matrix), hypre_ep::digest_of(matrix)};
    }
    if (before.taken == 0) {
        return 0;
    }
    HYPRE_Int here = before.digest != fingerprint->digest ? 1 : 0;
    HYPRE_Int anywhere = 0;
    hypre_MPI_Allreduce(&here, &anywhere, 1, HYPRE_MPI_INT, hypre_MPI_MAX,
                        hypre_StructMatrixComm(matrix));
    if (anywhere != 0) {
        hypre_ep::report_once(hypre_StructMatrixComm(matrix),
                              "Setup is repeated: the matrix has new values");
    }
    return anywhere;
}
