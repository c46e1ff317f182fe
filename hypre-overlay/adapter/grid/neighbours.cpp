// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/adapter/grid/hooks.h"
#include "ep/adapter/views.hpp"
#include "ep/halo/array_messages.hpp"
#include "ep/halo/directory.hpp"

using namespace hypre_ep;

void hypre_EPGridPrepareCoarsening(hypre_StructGrid *grid, HYPRE_Int axis) {
    hypre_BoxManager *&manager = hypre_StructGridBoxMan(grid);
    hypre_IndexRef distance = hypre_StructGridMaxDistance(grid);
    const HYPRE_Int ndim = hypre_StructGridNDim(grid);
    // hypre searches again unless both coarse grids keep a distance of 2.
    if (hypre_BoxManAllGlobalKnown(manager) != 0 || distance[axis] >= 4) {
        return;
    }
    const Comm comm = hypre_StructGridComm(grid);
    const Int self = mpi::rank(comm);
    const Region bounds = region_of(hypre_StructGridBoundingBox(grid));
    // While the boxes are large, a search along all axes finds no more, and serves more levels.
    const bool has_large_boxes = bounds.cells() >= 8LL * mpi::size(comm);
    for (HYPRE_Int other = 0; other < ndim; ++other) {
        distance[other] = has_large_boxes || other == axis ? 4 : 2;
    }
    Array<RankBox> own;
    Array<Region> wanted;
    for (HYPRE_Int number = 0; number < hypre_StructGridNumBoxes(grid); ++number) {
        own.push_back({self, number, region_of(hypre_StructGridBox(grid, number))});
        for (HYPRE_Int image = 0; image < hypre_StructGridNumPeriods(grid); ++image) {
            Region around = own.back().cells;
            for (HYPRE_Int d = 0; d < ndim; ++d) {
                const HYPRE_Int shift = hypre_StructGridPShift(grid, image)[d];
                around = around.with(static_cast<int>(d), around.lo[d] + shift - distance[d],
                                     around.hi[d] + shift + distance[d]);
            }
            wanted.push_back(around.intersection(bounds));
        }
    }
    Array<RankBox> near;
    find_boxes({bounds, mpi::size(comm), mpi::size(comm)}, comm, own, wanted, near);
    // hypre wants all boxes of each rank of which it knows one.
    const auto count = static_cast<double>(own.size());
    double most = 0;
    mpi::max(&count, &most, 1, comm);
    Array<Int> peers;
    for (const RankBox &box : near) {
        if (most > 1 && (peers.empty() || peers.back() != box.rank)) {
            peers.push_back(box.rank);
        }
    }
    ArrayMessages(comm).swap(peers, own, near);
    sort_boxes(near);

    hypre_BoxManDestroy(manager);
    hypre_BoxManCreate(static_cast<HYPRE_Int>(near.size()) + 1, 0, ndim,
                       hypre_StructGridBoundingBox(grid), comm, &manager);
    for (RankBox box : near) {
        hypre_BoxManAddEntry(manager, box.cells.lo, box.cells.hi, box.rank, box.number, nullptr);
    }
    hypre_BoxManSetIsEntriesSort(manager, 1);
    hypre_BoxManAssemble(manager);
}
