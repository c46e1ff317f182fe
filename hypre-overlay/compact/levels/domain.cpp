// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/compact/levels/domain.hpp"

namespace hypre_ep::compact {

Coarsening choose_axes(const double (&shares)[3], Comm comm) {
    // An axis is left alone while another is this much stronger. The margin keeps rounding, and so
    // the layout, from deciding a tie.
    constexpr double anisotropy = 2.5 * 1.001;
    double strength[3];
    mpi::sum(shares, strength, 3, comm);
    const double strongest = *std::max_element(strength, strength + 3);
    Coarsening coarsening;
    for (int axis = 0; axis < 3; ++axis) {
        coarsening.shift[axis] =
            strength[axis] > 0 && anisotropy * strength[axis] >= strongest ? 1 : 0;
    }
    return coarsening;
}

void subtract(Array<Region> &regions, const Region &cut) {
    for (size_t index = regions.size(); index-- > 0;) {
        Region rest = regions[index];
        const Region common = rest.intersection(cut);
        if (common.empty()) {
            continue;
        }
        regions[index] = regions.back();
        regions.pop_back();
        for (int axis = 2; axis >= 0; --axis) {
            for (const Region &part : {rest.with(axis, rest.lo[axis], common.lo[axis] - 1),
                                       rest.with(axis, common.hi[axis] + 1, rest.hi[axis])}) {
                if (!part.empty()) {
                    regions.push_back(part);
                }
            }
            rest = rest.with(axis, common.lo[axis], common.hi[axis]);
        }
    }
}

bool Domain::has_odd_period() const {
    const auto is_so = [&](int axis) { return periodic[axis] && is_odd(bounds.size(axis)); };
    return is_so(0) || is_so(1) || is_so(2);
}

Region Domain::with_ghosts(const Region &cells) const {
    return grown(cells, has_deep_ghosts ? ghost_depth : 2);
}

Region Domain::grown(const Region &cells, Int by) const {
    const Region all = cells.grown(by);
    Region stored = all.intersection(bounds);
    for (int axis = 0; axis < 3; ++axis) {
        stored = periodic[axis] ? stored.with(axis, all.lo[axis], all.hi[axis]) : stored;
    }
    return stored;
}

} // namespace hypre_ep::compact
