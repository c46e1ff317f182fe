// SPDX-License-Identifier: Apache-2.0 OR MIT
// Sums over all ranks. The calls are collective.
#pragma once

#include "_hypre_utilities.h"
#include "ep/grid/region.hpp"
#include "ep/runtime/counters.hpp"
#include "ep/runtime/phase.hpp"

namespace hypre_ep {

inline void sum_over_ranks(const HYPRE_Real *shares, HYPRE_Real *totals, int count, Comm comm) {
    const Phase phase("Reduction");
    ++counters.reductions;
    hypre_MPI_Allreduce(const_cast<HYPRE_Real *>(shares), totals, count, HYPRE_MPI_REAL,
                        hypre_MPI_SUM, comm);
}

inline Real sum_over_ranks(Real share, Comm comm) {
    const HYPRE_Real here = share;
    HYPRE_Real total = 0;
    sum_over_ranks(&here, &total, 1, comm);
    return static_cast<Real>(total);
}

} // namespace hypre_ep
