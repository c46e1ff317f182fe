// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/adapter/jacobi/hooks.h"

#include "ep/adapter/halo/matvec_exchange.hpp"
#include "ep/fused/kernels/obstacles.hpp"
#include "ep/fused/kernels/pointwise.hpp"
#include "ep/fused/kernels/reduction.hpp"
#include "ep/fused/kernels/vector_passes.hpp"
#include "ep/grid/constant_rows.hpp"
#include "ep/grid/planes.hpp"

#include <cmath>

using namespace hypre_ep;

HYPRE_Int hypre_EPJacobiIterate(void *matvec_data, hypre_StructMatrix *A, hypre_StructVector *b,
                                hypre_StructVector *x, hypre_StructVector *r, HYPRE_Real weight,
                                HYPRE_Real limit, HYPRE_Int max_iter, HYPRE_Int *iterations,
                                HYPRE_Real *r_dot_r) {
    const MPI_Comm comm = hypre_StructMatrixComm(A);
    if (const char *obstacle = agree_on_host_obstacle(view_of(A))) {
        report_once(comm, "Jacobi: stock loop: %s", obstacle);
        return 0;
    }
    report_once(comm, "Jacobi: fused loop");
    ConstantRows rows;
    const Matrix a = rows.expand(view_of(A));
    const Vector solution = view_of(x);
    const Vector residual = view_of(r);
    MatvecExchange ghosts(matvec_data, a.is_constant);
    const auto find_residual = [&] {
        ghosts.run(solution);
        return host_passes.residual_and_square(a, solution, view_of(b), residual);
    };
    find_residual();
    do {
        sum_over_planes(solution, [&](HYPRE_Int box, const Region &part) {
            correct_jacobi(part, a[box].of(a.stencil.centre), residual[box],
                           static_cast<Real>(weight), solution[box]);
            return Real(0);
        });
        *r_dot_r = sum_over_ranks(find_residual(), comm);
    } while (++*iterations < max_iter && !std::isnan(*r_dot_r) && !(*r_dot_r < limit));
    return 1;
}
