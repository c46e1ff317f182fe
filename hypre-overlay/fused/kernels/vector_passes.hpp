// SPDX-License-Identifier: Apache-2.0 OR MIT
// The Krylov solvers' vector operations, several to a pass. Sums are this rank's share.
#pragma once

#include "ep/fused/kernels/reduction.hpp"
#include "ep/grid/matrix.hpp"
#include "ep/halo/vector_exchange.hpp"

namespace hypre_ep {

struct VectorPasses {
    // r = b - A x, and <r, r>. x's ghosts must be current.
    Real (*residual_and_square)(const Matrix &a, const Vector &x, const Vector &b, const Vector &r);

    // product = A x, and <product, x>. It fills x's ghosts.
    Real (*product_and_dot)(const Matrix &a, const Vector &x, const Vector &product,
                            VectorExchange &ghosts);
    // <x, y>
    Real (*inner_product)(const Vector &x, const Vector &y);

    // x += alpha p and r -= alpha s. Returns the sum of r's squares.
    Real (*step_and_square)(Real alpha, const Vector &p, const Vector &s, const Vector &x,
                            const Vector &r);

    // p = z + beta p
    void (*update_direction)(const Vector &z, Real beta, const Vector &p);

    // out = in, or 0 without `in`
    void (*assign)(const Vector *in, const Vector &out);

    // out = a x + b y + c z. `out` may be one of them.
    void (*combine)(Real a, const Vector &x, Real b, const Vector &y, Real c, const Vector &z,
                    const Vector &out);

    void (*fill_with_noise)(const Vector &out);
};

// By the cell's index alone, so that it does not depend on the layout.
HYPRE_EP_SHARED inline Real noise_at(Int i, Int j, Int k) {
    uint64_t bits = 1;
    for (const Int index : {i, j, k}) {
        bits = (bits + static_cast<uint64_t>(index)) * 0x9E3779B97F4A7C15ULL;
        bits ^= bits >> 32;
    }
    return static_cast<Real>(bits % 65536) - 32767.5F;
}

extern const VectorPasses host_passes;
extern const VectorPasses device_passes;

inline const VectorPasses &vector_passes() {
    return device::in_use() ? device_passes : host_passes;
}

// r = b - A x. Returns <r, r> over all ranks.
inline Real global_residual(const Matrix &a, VectorExchange &ghosts, const Vector &b,
                            const Vector &x, const Vector &r) {
    const Phase phase("Residual");
    ghosts.run(x);
    return sum_over_ranks(vector_passes().residual_and_square(a, x, b, r), a.grid.comm);
}

} // namespace hypre_ep
