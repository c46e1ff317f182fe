// SPDX-License-Identifier: Apache-2.0 OR MIT
// The way up is the mirror image of the way down, so the cycle is a symmetric operator.
#include "ep/compact/cycle/v_cycle.hpp"

namespace hypre_ep::compact {
namespace {

void visit(const Hierarchy &hierarchy, size_t number, Backend &backend) {
    const Phase phase(number);
    Level &level = *hierarchy.levels[number];
    const bool is_last = number + 1 == hierarchy.levels.size();
    if (Handover *handover = hierarchy.handover.get(); is_last && handover != nullptr) {
        device::on_host([handover] { handover->apply(); });
        return;
    }

    float *smoothed = backend.descend(level);
    // They travel while the coarser levels work.
    const bool has_deep_ghosts = !level.layout.exchanges_every_sweep();
    if (has_deep_ghosts) {
        level.ghosts.start(smoothed, smoothed, false);
    }
    if (!is_last) {
        const Level &coarse = *hierarchy.levels[number + 1];
        level.send_aggregates(coarse, coarse.arrays.b);
        visit(hierarchy, number + 1, backend);
        level.aggregates->from_coarse.run(coarse.arrays.x, level.aggregates->values());
    }
    if (has_deep_ghosts) {
        level.ghosts.finish();
    }
    backend.ascend(level);
}

} // namespace

void v_cycle(const Hierarchy &hierarchy, Backend &backend) {
    backend.run_cycle([&] {
        Level &first = *hierarchy.levels[0];
        first.ghosts.run(first.arrays.b, first.arrays.b);
        visit(hierarchy, 0, backend);
    });
}

} // namespace hypre_ep::compact
