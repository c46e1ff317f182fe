// SPDX-License-Identifier: Apache-2.0 OR MIT
// Runs a pass on a level's small boxes, one stage at a time. Most of their cells are on a surface,
// which a wavefront would compute again for each neighbour and stage.
#pragma once

#include "ep/fused/pfmg/host/passes/stages.hpp"
#include "ep/loops/parallel_for.hpp"
#include "ep/runtime/context.hpp"
#include "ep/runtime/counters.hpp"

#include <numeric>

namespace hypre_ep {

template <class T>
class SmallBoxes {
public:
    // Such a box has no interior to compute during an exchange.
    static bool is_small(const Region &box) {
        return box.cells() <= max_cells && settings().overlap != Overlap::always;
    }

    void prepare(const LevelGeometry &geometry) {
        boxes_.resize(0);
        starts_.resize(geometry.boxes.size());
        cells_ = scratch_size_ = 0;
        for (Int box = 0; box < static_cast<Int>(starts_.size()); ++box) {
            const Region &cells = geometry.boxes[box];
            starts_[box] = is_small(cells) ? cells_ : -1;
            if (holds(box) && !cells.empty()) {
                boxes_.push_back(box);
                cells_ += cells.cells();
                scratch_size_ = std::max(scratch_size_, 2 * cells.grown(1).cells());
            }
        }
        shares_ = cells_ < min_threaded_cells ? 1 : loop_width();
        values_.resize(cells_);
        scratch_.resize(scratch_size_ * shares_);
        sums_.resize(boxes_.size());
        std::fill(sums_.begin(), sums_.end(), CycleSums());
    }

    bool holds(Int box) const { return starts_[box] >= 0; }

    // The ghosts of the stage before must have come.
    void compute(const Level<T> &level, const Pass<T> &pass, int stage) {
        for_each_box(level, [&](Int box, const Region &cells, T *scratch, CycleSums &sums) {
            const Stages<T> stages(level, pass, box);
            const View<T> out = values_of(box, cells);
            const View<T> x = stage > 0 ? with_ghosts(stages, stage - 1, cells,
                                                      level.geometry->stencil.reach, out, scratch)
                                        : out;
            const View<T> b = pass.caller != nullptr
                                  ? packed_view(scratch + scratch_size_ / 2, cells)
                                  : level.b[box];
            if (pass.caller != nullptr) {
                stages.convert_rhs(cells, b);
            }
            for (Int k = cells.lo[2]; k <= cells.hi[2]; ++k) {
                stage > 0 ? stages.sweep(stage, cells.plane(k), {x, x, x}, b, out)
                          : stages.source(cells.plane(k), b, out);
            }
            stages.store(stage, cells, out, false);
            stages.add_sums(stage, cells, out, sums);
        });
    }

    // Copies the stage that was last computed into the plan's buffer.
    void pack(const LevelGeometry &geometry, const PiecePlan &plan, T *buffer) const {
        const Span<Piece> sent = plan.sent();
        in_shares(sent.end() - sent.begin(), [&](ptrdiff_t index, Int /*share*/) {
            if (const Piece &piece = sent.begin()[index]; holds(piece.box)) {
                copy(piece.region, values_of(piece.box, geometry.boxes[piece.box]),
                     packed_view(buffer + piece.start, piece.region));
            }
        });
    }

    // The ghosts of the last stage must have come.
    void restrict_last_stage(const Level<T> &level, const Pass<T> &pass) {
        for_each_box(level, [&](Int box, const Region &cells, T *scratch, CycleSums & /*sums*/) {
            const Stages<T> stages(level, pass, box);
            int reach[3] = {};
            reach[level.geometry->axis] = 1;
            const View<T> r = with_ghosts(stages, pass.last_stage(), cells, reach,
                                          values_of(box, cells), scratch);
            for (Int k = cells.lo[2]; k <= cells.hi[2]; ++k) {
                stages.restrict_plane(cells.plane(k), {r, r, r});
            }
        });
    }

    CycleSums sum() const { return std::accumulate(sums_.begin(), sums_.end(), CycleSums()); }

private:
    static constexpr ptrdiff_t max_cells = 16383;

    View<T> values_of(Int box, const Region &cells) const {
        return packed_view(values_.data() + starts_[box], cells);
    }

    // A cell that no box holds counts as zero.
    static View<T> with_ghosts(const Stages<T> &stages, int stage, const Region &cells,
                               const int (&reach)[3], const View<T> &values, T *scratch) {
        Region grown = cells.grown(1); // rows always get their ends, which a period may fill
        for (int axis = 1; axis < 3; ++axis) {
            grown = reach[axis] > 0 ? grown : grown.with(axis, cells.lo[axis], cells.hi[axis]);
        }
        const View<T> padded = packed_view(scratch, grown);
        std::fill_n(scratch, grown.cells(), T(0));
        copy(cells, values, padded);
        stages.copy_ghosts(stage, grown, padded);
        return padded;
    }

    // Calls `work(index, share)` for each index below `count`.
    template <class Work>
    void in_shares(ptrdiff_t count, const Work &work) const {
        if (boxes_.empty()) {
            return;
        }
        ++counters.loops;
        parallel_for(shares_, [&](Int first, Int last) {
            for (ptrdiff_t i = count * first / shares_; i < count * last / shares_; ++i) {
                work(i, first);
            }
        });
    }

    template <class Work>
    void for_each_box(const Level<T> &level, const Work &work) {
        in_shares(static_cast<ptrdiff_t>(boxes_.size()), [&](ptrdiff_t index, Int share) {
            const Int box = boxes_[index];
            work(box, level.geometry->boxes[box], scratch_.data() + share * scratch_size_,
                 sums_[index]);
        });
    }

    Array<Int> boxes_;
    Array<ptrdiff_t> starts_; // in values_, for each of the level's boxes; negative for a large one
    ptrdiff_t cells_ = 0;
    Array<T> values_;
    Array<CycleSums> sums_;
    Int shares_ = 1;
    Array<T> scratch_;
    ptrdiff_t scratch_size_ = 0;
};

} // namespace hypre_ep
