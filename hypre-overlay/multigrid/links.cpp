// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/multigrid/links.hpp"

namespace hypre_ep {
namespace {

void collect(hypre_CommInfo *info, bool sends, Array<Link> &links) {
    hypre_BoxArrayArray *lists = sends ? info->send_boxes : info->recv_boxes;
    for (HYPRE_Int box = 0; box < hypre_BoxArrayArraySize(lists); ++box) {
        hypre_BoxArray *list = hypre_BoxArrayArrayBoxArray(lists, box);
        for (HYPRE_Int i = 0; i < hypre_BoxArraySize(list); ++i) {
            const Region own = region_of(hypre_BoxArrayBox(list, i));
            Link link{0, box, own, box, own};
            link.rank = (sends ? info->send_processes : info->recv_processes)[box][i];
            if (sends) {
                link.receiver_box = info->send_rboxnums[box][i];
                link.as_received = region_of(
                    hypre_BoxArrayBox(hypre_BoxArrayArrayBoxArray(info->send_rboxes, box), i));
            }
            if (!own.empty()) {
                links.push_back(link);
            }
        }
    }
}

Region moved(Region region, const HYPRE_Int (&by)[3], int sign) {
    for (int axis = 0; axis < 3; ++axis) {
        region.lo[axis] += sign * by[axis];
        region.hi[axis] += sign * by[axis];
    }
    return region;
}

// The least region that holds what `stencil` reads of `other` from `box`. It may be empty.
Region read_by(hypre_StructStencil *stencil, const Region &box, const Region &other) {
    Region read{{0, 0, 0}, {-1, -1, -1}};
    if (box.grown(1).meet(other).empty() || !box.meet(other).empty()) {
        return read;
    }
    for (HYPRE_Int entry = 0; entry < hypre_StructStencilSize(stencil); ++entry) {
        HYPRE_Int offset[3] = {};
        std::copy_n(hypre_StructStencilElement(stencil, entry), hypre_StructStencilNDim(stencil),
                    offset);
        const Region part = moved(box, offset, 1).meet(other);
        read = part.empty() ? read : read.empty() ? part : read.hull(part);
    }
    return read;
}

template <class Visit>
void for_each_period_shift(hypre_StructGrid *grid, const Visit &visit) {
    for (int code = 0; code < 27; ++code) {
        const int laps[3] = {code % 3 - 1, code / 3 % 3 - 1, code / 9 - 1};
        HYPRE_Int shift[3] = {};
        bool exists = true;
        for (int axis = 0; axis < 3; ++axis) {
            if (axis < hypre_StructGridNDim(grid)) {
                shift[axis] = laps[axis] * hypre_StructGridPeriodic(grid)[axis];
            }
            exists = exists && (laps[axis] == 0 || shift[axis] != 0);
        }
        if (exists) {
            visit(shift);
        }
    }
}

} // namespace

void Links::find(hypre_StructGrid *grid, hypre_StructStencil *stencil) {
    hypre_CommInfo *info = nullptr;
    hypre_CreateCommInfoFromStencil(grid, stencil, &info);
    collect(info, true, sends);
    collect(info, false, receives);
    hypre_CommInfoDestroy(info);
    sort();
}

void Links::find(hypre_StructGrid *grid, hypre_StructStencil *stencil, const Array<RankBox> &boxes,
                 HYPRE_Int self) {
    for_each_period_shift(grid, [&](const HYPRE_Int(&shift)[3]) {
        for (const RankBox &own : boxes) {
            for (size_t i = 0; own.rank == self && i < boxes.size(); ++i) {
                const RankBox &other = boxes[i];
                const Region wanted = read_by(stencil, own.cells, moved(other.cells, shift, 1));
                if (!wanted.empty()) {
                    receives.push_back({other.rank, own.number, wanted, own.number, wanted});
                }
                const Region given = read_by(stencil, other.cells, moved(own.cells, shift, 1));
                if (!given.empty()) {
                    sends.push_back(
                        {other.rank, other.number, given, own.number, moved(given, shift, -1)});
                }
            }
        }
    });
    sort();
}

void Links::sort() {
    for (Array<Link> *links : {&sends, &receives}) {
        std::sort(links->begin(), links->end(),
                  [](const Link &a, const Link &b) { return a.key() < b.key(); });
    }
}

} // namespace hypre_ep
