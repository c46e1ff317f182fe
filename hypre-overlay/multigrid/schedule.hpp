// SPDX-License-Identifier: Apache-2.0 OR MIT
// The order in which a pass takes a level's cells: slabs of the cores while messages travel between
// processes, and the rest when all ghosts are at hand.
#pragma once

#include "ep/multigrid/core.hpp"
#include "ep/multigrid/level.hpp"

namespace hypre_ep {

class Schedule {
public:
    // An exchange gets two turns, with a poll between them.
    static constexpr int turns_per_exchange = 2;

    // No cell within `depth` of a ghost of `plans` is in a core.
    void make(const Geometry &geometry, const Array<HYPRE_Int> &boxes, Span<GhostPlan *> plans,
              HYPRE_Int depth) {
        int turns = 0;
        for (const GhostPlan *plan : plans) {
            turns += plan->crosses_processes() ? turns_per_exchange : 0;
        }
        cores_.resize(0);
        last_.resize(0);
        for (const HYPRE_Int box : boxes) {
            if (turns == 0 || !split(geometry, box, plans, depth, turns)) {
                last_.push_back({box, geometry.boxes[box], 0});
            }
        }
        parts_.resize(0);
        turn_ends_.resize(0);
        for (int turn = 0; turn < turns; ++turn) {
            for (const BoxCore &entry : cores_) {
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
    struct BoxCore {
        HYPRE_Int box;
        Core core;
        int turns_per_slab; // a thin core has a slab only for the first turn of each exchange
    };

    bool split(const Geometry &geometry, HYPRE_Int box, Span<GhostPlan *> plans, HYPRE_Int depth,
               int turns) {
        const Region &cells = geometry.boxes[box];
        if (!Core::may_pay(cells)) {
            return false;
        }
        Core core(cells);
        for (const GhostPlan *plan : plans) {
            for (const Piece &ghost : plan->ghosts_of(box)) {
                core.avoid(ghost.region, depth);
            }
        }
        if (!core.pays(turns / turns_per_exchange, depth - 1) ||
            (core.cuts_rows() && GhostPlan::wraps(geometry.grid, cells))) {
            return false;
        }
        ++counters.overlaps;
        cores_.push_back({box, core, core.pays(2 * turns, depth - 1) ? 1 : turns_per_exchange});
        core.for_each_in_shell([&](const Region &part) { last_.push_back({box, part, 0}); });
        return true;
    }

    void add_slab(const BoxCore &entry, int turn, int turns) {
        const int step = entry.turns_per_slab;
        const Region slab = entry.core.slab(turn / step, turns / step);
        if (turn % step == 0 && !slab.empty()) {
            parts_.push_back({entry.box, slab, 0});
        }
    }

    Array<BoxCore> cores_;
    Array<Piece> last_;
    Array<Piece> parts_;
    Array<size_t> turn_ends_;
    size_t turn_ = 0;
};

} // namespace hypre_ep
