// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/adapter/compact/system.hpp"

#include "ep/adapter/grid/matrix_state.hpp"
#include "ep/fused/kernels/device/vector_passes.hpp"
#include "ep/fused/kernels/product.hpp"

namespace hypre_ep {

CompactSystem::CompactSystem(const StructSystem &given, hypre_StructVector *r, SpareVectors &spares)
    : objects(given), a_(constants_.expand(view_of(given.a))),
      callers_r_(r != nullptr ? view_of(r) : Vector()), spares_(spares) {
    b = view_of(given.b);
    x = view_of(given.x);
}

void CompactSystem::fill_ghosts(const Vector &guess) {
    // Constant coefficients point out of the grid.
    if (a_.is_constant) {
        hypre_StructVectorClearBoundGhostValues(object_of(guess), 0);
    }
    MatrixState::of(objects.a).fill_ghosts(object_of(guess));
}

void CompactSystem::residual(const Vector &guess, Int box, const Region &rows,
                             const View<Real> &out) const {
    stencil_on(a_, guess, box, rows).residual(b[box], out);
}

void CompactSystem::product(const Vector &guess, Int box, const Region &rows,
                            const View<Real> &out) const {
    stencil_on(a_, guess, box, rows).product(out);
}

void CompactSystem::residual_on_device(const Vector &guess) {
    device::residual(a_, guess, b, r(), nullptr);
}

const Vector &CompactSystem::made(Workspace &workspace) const {
    if (workspace.vectors() == nullptr) {
        workspace.allocate(objects.x, 1);
    }
    return workspace.vectors()[0];
}

const Vector &CompactSystem::r() {
    return callers_r_.handle != nullptr ? callers_r_ : made(spares_.r);
}

const Vector &CompactSystem::spare() {
    return made(spares_.spare);
}

} // namespace hypre_ep
