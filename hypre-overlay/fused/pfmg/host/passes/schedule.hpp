// SPDX-License-Identifier: Apache-2.0 OR MIT
// The order in which a pass takes a level's cells: slabs of the interiors while messages travel
// between processes, and the rest when all ghosts are at hand.
#pragma once

#include "ep/fused/pfmg/host/level.hpp"
#include "ep/halo/interior.hpp"

namespace hypre_ep {

class Schedule {
public:
    // An exchange gets two turns, with a poll between them.
    static constexpr int turns_per_exchange = 2;

    // No cell within `depth` of a ghost of `plans` is in an interior.
    void make(const LevelGeometry &geometry, const Array<Int> &boxes, Span<PiecePlan *> plans,
              Int depth) {
        int turns = 0;
        for (const PiecePlan *plan : plans) {
            turns += plan->crosses_processes ? turns_per_exchange : 0;
        }
        interiors_.resize(0);
        last_.resize(0);
        for (const Int box : boxes) {
            if (turns == 0 || !split(geometry, box, plans, depth, turns)) {
                last_.push_back({box, geometry.boxes[box], 0});
            }
        }
        parts_.resize(0);
        turn_ends_.resize(0);
        for (int turn = 0; turn < turns; ++turn) {
            for (const BoxInterior &entry : interiors_) {
                add_slab(entry, turn, turns);
            }
            turn_ends_.push_back(parts_.size());
        }
        parts_.append(last_.data(), last_.size());
        turn_ends_.push_back(parts_.size());
        turn_ = 0;
    }

    Array<Piece> &parts() { return parts_; }

    Span<Piece> next_turn() {
        const size_t first = turn_ == 0 ? 0 : turn_ends_[turn_ - 1];
        return {parts_.data() + first, parts_.data() + turn_ends_[turn_++]};
    }

private:
    struct BoxInterior {
        Int box;
        Interior interior;
        int turns_per_slab; // a thin interior has a slab only for the first turn of each exchange
    };

    bool split(const LevelGeometry &geometry, Int box, Span<PiecePlan *> plans, Int depth,
               int turns) {
        const Region &cells = geometry.boxes[box];
        if (!Interior::may_pay(cells)) {
            return false;
        }
        Interior interior(cells);
        for (const PiecePlan *plan : plans) {
            for (const Piece &ghost : plan->ghosts_of(box)) {
                interior.avoid(ghost.region, depth);
            }
        }
        if (!interior.pays(turns / turns_per_exchange, depth - 1) ||
            (interior.cuts_rows() && PiecePlan::wraps(geometry.grid, cells))) {
            return false;
        }
        ++counters.overlaps;
        interiors_.push_back(
            {box, interior, interior.pays(2 * turns, depth - 1) ? 1 : turns_per_exchange});
        interior.for_each_in_border([&](const Region &part) { last_.push_back({box, part, 0}); });
        return true;
    }

    void add_slab(const BoxInterior &entry, int turn, int turns) {
        const int step = entry.turns_per_slab;
        const Region slab = entry.interior.slab(turn / step, turns / step);
        if (turn % step == 0 && !slab.empty()) {
            parts_.push_back({entry.box, slab, 0});
        }
    }

    Array<BoxInterior> interiors_;
    Array<Piece> last_;
    Array<Piece> parts_;
    Array<size_t> turn_ends_;
    size_t turn_ = 0;
};

} // namespace hypre_ep
