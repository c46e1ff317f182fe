// SPDX-License-Identifier: Apache-2.0 OR MIT
// hypre's matrix and vectors, as the compact solver asks for them.
#pragma once

#include "ep/adapter/workspace.hpp"
#include "ep/compact/solver.hpp"
#include "ep/grid/constant_rows.hpp"

namespace hypre_ep {

struct StructSystem {
    hypre_StructMatrix *a;
    hypre_StructVector *b;
    hypre_StructVector *x;
};

// They are made when a solve first needs them.
struct SpareVectors {
    Workspace r;
    Workspace spare;
};

class CompactSystem final : public compact::System {
public:
    // `r` is the caller's vector for the residual, or null.
    CompactSystem(const StructSystem &given, hypre_StructVector *r, SpareVectors &spares);

    void fill_ghosts(const Vector &guess) final;
    void residual(const Vector &guess, Int box, const Region &rows,
                  const View<Real> &out) const final;
    void product(const Vector &guess, Int box, const Region &rows,
                 const View<Real> &out) const final;
    void residual_on_device(const Vector &guess) final;
    const Vector &r() final;
    const Vector &spare() final;

    const StructSystem objects;

private:
    const Vector &made(Workspace &workspace) const;

    ConstantRows constants_;
    Matrix a_;
    Vector callers_r_;
    SpareVectors &spares_;
};

} // namespace hypre_ep
