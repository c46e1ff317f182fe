// SPDX-License-Identifier: Apache-2.0 OR MIT
// A level that is not smoothed only passes b down and x up, straight from one array to the next.
#pragma once

#include "ep/fused/pfmg/host/level.hpp"
#include "ep/grid/planes.hpp"
#include "ep/halo/transports/pieces.hpp"

namespace hypre_ep {

// Calls `work(box, the box's GridTransfer, part of one plane)` for all of a level's cells.
template <class T, class Work>
void transfer_planes(const Level<T> &level, const Work &work) {
    ++counters.fused_passes;
    for (Int box = 0; box < static_cast<Int>(level.geometry->boxes.size()); ++box) {
        level.with_transfer(box, [&](const auto &transfer) {
            sum_over_planes(level.geometry->boxes[box], [&](const Region &part) {
                work(box, transfer, part);
                return Real(0);
            });
        });
    }
}

// The level's b must have ghosts along its axis, with zeros in those that no box holds.
template <class T>
void restrict_rhs(Exchange &exchange, Level<T> &level) {
    LevelGeometry &geometry = *level.geometry;
    copy_pieces(
        exchange, geometry.for_restriction, level.b, level.b, level.moved_values,
        [](const Region &cells) { return cells; }, [] {});
    transfer_planes(level, [&](Int box, const auto &transfer, const Region &part) {
        const View<T> &b = level.b[box];
        if (geometry.axis == 0 && PiecePlan::wraps(geometry.grid, geometry.boxes[box])) {
            wrap_rows(part, b);
        }
        transfer.restrict_to(part, {b, b, b}, level.coarse_b[box]);
    });
}

// Fetches the coarse values beside the boxes. The plan is in fine indices, and all of its pieces
// are layers of even cells.
template <class T, class Meanwhile>
void fetch_coarse_ghosts(Exchange &exchange, Level<T> &level, const Meanwhile &meanwhile) {
    const int axis = level.geometry->axis;
    copy_pieces(
        exchange, level.geometry->for_interpolation, level.coarse_x, level.coarse_x,
        level.moved_values, [=](const Region &fine) { return fine.coarsened(axis); }, meanwhile);
}

template <class T>
void interpolate_solution(Exchange &exchange, Level<T> &level) {
    fetch_coarse_ghosts(exchange, level, [] {});
    transfer_planes(level, [&](Int box, const auto &transfer, const Region &part) {
        transfer.interpolate(part, level.coarse_x[box], level.x[box]);
    });
}

} // namespace hypre_ep
