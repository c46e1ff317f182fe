// SPDX-License-Identifier: Apache-2.0 OR MIT
// A level that PFMG's own hierarchy takes over, with all below it.
#pragma once

#include "ep/compact/levels/level.hpp"
#include "ep/compact/solver.hpp"

namespace hypre_ep::compact {

class Handover {
public:
    // Collective. The level must still have its excess.
    Handover(const Level &level, MakeLevelSolver make_solver);

    // Collective. Sets x from b, without ghosts.
    void apply();

private:
    const Level &level_;
    device::Values<Real> values_;
    Owned<LevelSolver> solver_;
};

} // namespace hypre_ep::compact
