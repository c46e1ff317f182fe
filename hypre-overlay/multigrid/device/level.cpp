// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/multigrid/device/level.hpp"

namespace hypre_ep {

namespace {

// Calls `visit` for each part of `region` that none of the pieces covers.
template <class Visit>
void for_each_uncovered(Region region, Span<HaloPiece> pieces, const Visit &visit) {
    for (const HaloPiece &piece : pieces) {
        const Region common = region.intersection(piece.own);
        if (common.empty()) {
            continue;
        }
        const Span<HaloPiece> rest{&piece + 1, pieces.last};
        for (int axis = 0; axis < 3; ++axis) {
            for_each_uncovered(region.with(axis, region.lo[axis], common.lo[axis] - 1), rest,
                               visit);
            for_each_uncovered(region.with(axis, common.hi[axis] + 1, region.hi[axis]), rest,
                               visit);
            region = region.with(axis, common.lo[axis], common.hi[axis]);
        }
        return;
    }
    if (!region.empty()) {
        visit(region);
    }
}

Strided place_in(const Vector &vector, HYPRE_Int box, const Region &cells) {
    const View<Real> values = vector[box];
    return {static_cast<HYPRE_Int>(values.at(cells) - vector.data),
            {1, static_cast<HYPRE_Int>(values.row), static_cast<HYPRE_Int>(values.plane)}};
}

Copy copy_of(const Region &cells) {
    return {{cells.size(0), cells.size(1), cells.size(2)}, {}, {}};
}

// Stock injects the coarse values into a fine vector and exchanges that. This sends the layers of
// even cells straight from the coarse vector, so that one launch can interpolate and correct.
void plan_messages(DeviceLevel &level, const Vector &coarse, const HaloPattern &halo) {
    DevicePlan &plan = level.coarse_to_ghosts;
    plan.comm = level.matrix.grid.comm;
    HYPRE_Int self = 0;
    hypre_MPI_Comm_rank(plan.comm, &self);
    for (const HaloPiece &piece : halo.sends) {
        if (!is_odd(piece.as_received.lo[level.axis])) {
            Copy copy = copy_of(piece.own);
            copy.from =
                place_in(coarse, level.coarse_box[piece.own_box], piece.own.coarsened(level.axis));
            copy.to = piece.rank == self
                          ? place_in(level.spare, piece.receiver_box, piece.as_received)
                          : packed(plan.add_send(piece.rank, copy.cells()), copy.size);
            (piece.rank == self ? plan.local : plan.packing).push_back(copy);
        }
    }
    for (const HaloPiece &piece : halo.receives) {
        if (piece.rank != self && !is_odd(piece.own.lo[level.axis])) {
            Copy copy = copy_of(piece.own);
            copy.from = packed(plan.add_receive(piece.rank, copy.cells()), copy.size);
            copy.to = place_in(level.spare, piece.own_box, piece.own);
            plan.unpacking.push_back(copy);
        }
    }
    plan.upload();
}

} // namespace

bool DeviceLevel::plan_interpolation(const Vector &coarse, HaloPattern &halo,
                                     device::Sum &outward_weights) {
    const Boxes &boxes = matrix.grid.boxes;
    if (std::any_of(halo.receives.begin(), halo.receives.end(), [&](const HaloPiece &piece) {
            return !boxes[piece.own_box].intersection(piece.own).empty();
        })) {
        return false;
    }
    plan_messages(*this, coarse, halo);

    const auto by_box = [](const HaloPiece &first, const HaloPiece &second) {
        return first.own_box < second.own_box;
    };
    std::sort(halo.receives.begin(), halo.receives.end(), by_box);
    for_each_box(boxes, [&](HYPRE_Int box, const Region &cells) {
        const auto filled = std::equal_range(halo.receives.begin(), halo.receives.end(),
                                             HaloPiece{0, 0, {}, box, {}}, by_box);
        for_each_odd_face(cells, axis, [&](int side, const Region &beyond, HYPRE_Int at) {
            for_each_uncovered(beyond, {filled.first, filled.second}, [&](const Region &part) {
                device::count_nonzeros(part.with(axis, at, at), interpolation[box].of(side),
                                       outward_weights);
            });
        });
    });
    return true;
}

} // namespace hypre_ep
