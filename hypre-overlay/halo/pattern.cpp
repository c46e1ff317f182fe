// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/halo/pattern.hpp"

namespace hypre_ep {
namespace {

// The least region that holds what `stencil` reads of `other` from `box`. It may be empty.
Region read_by(const Stencil &stencil, const Region &box, const Region &other) {
    Region read{{0, 0, 0}, {-1, -1, -1}};
    if (box.grown(1).intersection(other).empty() || !box.intersection(other).empty()) {
        return read;
    }
    for (int e = 0; e < stencil.count; ++e) {
        const Int offset[3] = {stencil.offset[e][0], stencil.offset[e][1], stencil.offset[e][2]};
        const Region part = box.moved(offset).intersection(other);
        read = part.empty() ? read : read.empty() ? part : read.hull(part);
    }
    return read;
}

} // namespace

void HaloPattern::find(const Grid &grid, const Stencil &stencil, const Array<RankBox> &boxes,
                       Int self) {
    for_each_period_shift(grid, [&](const Int(&shift)[3]) {
        for (const RankBox &own : boxes) {
            for (size_t i = 0; own.rank == self && i < boxes.size(); ++i) {
                const RankBox &other = boxes[i];
                const Region wanted = read_by(stencil, own.cells, other.cells.moved(shift));
                if (!wanted.empty()) {
                    receives.push_back({other.rank, own.number, wanted, own.number, wanted});
                }
                const Region given = read_by(stencil, other.cells, own.cells.moved(shift));
                if (!given.empty()) {
                    sends.push_back(
                        {other.rank, other.number, given, own.number, given.moved(shift, -1)});
                }
            }
        }
    });
    sort();
}

void HaloPattern::sort() {
    for (Array<HaloPiece> *pieces : {&sends, &receives}) {
        std::sort(pieces->begin(), pieces->end(),
                  [](const HaloPiece &a, const HaloPiece &b) { return a.key() < b.key(); });
    }
}

} // namespace hypre_ep
