// SPDX-License-Identifier: Apache-2.0 OR MIT
// What a Krylov loop knows of its preconditioner. The adapter implements it.
#pragma once

#include "ep/grid/vector.hpp"
#include "ep/runtime/owned.hpp"

#include <optional>

namespace hypre_ep {

class Preconditioner : public Interface {
public:
    // Collective. z = M r, whatever z held. Returns this rank's share of <r, z> if its own passes
    // gave that. `r_squared` need only be near.
    virtual std::optional<Real> apply(const Vector &r, const Vector &z, Real r_squared) = 0;

    // The same without the share, for which a device would have to be waited for.
    virtual void apply_without_dot(const Vector &r, const Vector &z, Real r_squared) {
        apply(r, z, r_squared);
    }

    // Whether `apply` reads `r_squared`.
    virtual bool needs_norm() const = 0;

    // Whether a loop may leave out an application whose result it would not use.
    virtual bool may_be_skipped() const = 0;
};

} // namespace hypre_ep
