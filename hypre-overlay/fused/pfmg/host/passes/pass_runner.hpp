// SPDX-License-Identifier: Apache-2.0 OR MIT
// Runs a pass on all of a level. Stage by stage, the cells that neighbours need are computed and
// sent. A wavefront crosses the boxes' interiors while those travel, and the rest after them. Small
// boxes are computed whole at each stage instead.
#pragma once

#include "ep/fused/pfmg/host/passes/schedule.hpp"
#include "ep/fused/pfmg/host/passes/small_boxes.hpp"
#include "ep/fused/pfmg/host/passes/transfers.hpp"
#include "ep/fused/pfmg/host/passes/wavefront.hpp"
#include "ep/loops/parallel_for.hpp"

namespace hypre_ep {

template <class T>
class PassRunner {
public:
    // Returns this rank's share of the pass's sums.
    CycleSums run(Level<T> &level, const Pass<T> &pass) {
        LevelGeometry &geometry = *level.geometry;
        ++counters.fused_passes;
        prepare(geometry, pass);
        if (pass.corrects) {
            fetch_coarse_ghosts(exchange_, level,
                                [&] { overlap(level, pass, geometry.for_interpolation); });
        }
        for (int stage = 0; stage < pass.stage_count; ++stage) {
            small_.compute(level, pass, stage);
            if (PiecePlan *plan = pass.ghosts_of(stage, geometry)) {
                const auto pack = [&] { compute_surfaces(level, pass, stage, *plan); };
                exchange_pieces(exchange_, *plan, level.ghost_values[stage], pack,
                                [&] { overlap(level, pass, *plan); });
            }
        }
        take_turn(level, pass);
        if (pass.restricts) {
            small_.restrict_last_stage(level, pass);
        }

        // Strips and planes do not depend on the threads, so neither does this.
        return std::accumulate(sums_.begin(), sums_.end(), small_.sum());
    }

private:
    // A strip's planes stay in the second-level cache between stages.
    static constexpr ptrdiff_t strip_bytes = 32 * 1024;
    static constexpr Int min_strip_rows = 16;
    // Thinner slabs would spend most of their time on their neighbours' planes.
    static constexpr Int min_slab_planes = 4;

    static Int strip_count(const Region &region) {
        const auto rows = std::max<ptrdiff_t>(
            min_strip_rows, strip_bytes / (sizeof(T) * std::min(region.size(0), max_row_cells)));
        return static_cast<Int>(std::max<ptrdiff_t>(1, (region.size(1) + rows / 2) / rows));
    }

    static Int strip_rows(const Region &region) {
        return (region.size(1) - 1) / strip_count(region) + 1;
    }

    void prepare(LevelGeometry &geometry, const Pass<T> &pass) {
        geometry_ = &geometry;
        PiecePlan *plans[max_stages + 1] = {&geometry.for_interpolation};
        int count = pass.corrects ? 1 : 0;
        for (int stage = 0; stage < pass.stage_count; ++stage) {
            if (PiecePlan *plan = pass.ghosts_of(stage, geometry)) {
                plans[count++] = plan;
            }
        }
        small_.prepare(geometry);
        large_.resize(0);
        for (Int box = 0; box < static_cast<Int>(geometry.boxes.size()); ++box) {
            if (!small_.holds(box) && !geometry.boxes[box].empty()) {
                large_.push_back(box);
            }
        }
        schedule_.make(geometry, large_, {plans, plans + count}, pass.stage_count);

        ptrdiff_t sums = 0;
        scratch_size_ = 0;
        for (Piece &part : schedule_.parts()) {
            const Region &box = box_of(part);
            part.start = sums;
            sums += static_cast<ptrdiff_t>(strip_count(box)) * part.region.size(2);
            scratch_size_ =
                std::max(scratch_size_, Wavefront<T>::scratch_size(box, strip_rows(box)));
        }
        sums_.resize(sums);
        std::fill(sums_.begin(), sums_.end(), CycleSums());
        const size_t needed = scratch_size_ * loop_width() + cache_line;
        if (scratch_.size() < needed) {
            scratch_.assign_zeros(needed);
        }
    }

    // Cuts the pieces into strips along y and slabs along z, and calls `work(piece, part,
    // scratch)`.
    template <class Work>
    void share_out(Span<Piece> pieces, const Work &work) {
        ptrdiff_t cells = 0;
        for (const Piece &piece : pieces) {
            cells += piece.region.cells();
        }
        if (cells == 0) {
            return;
        }
        ++counters.loops;
        const Int shares = cells < min_threaded_cells ? 1 : loop_width();
        const size_t misalignment = reinterpret_cast<uintptr_t>(scratch_.data()) % cache_line;
        T *scratch = scratch_.data() + (cache_line - misalignment) / sizeof(T);
        parallel_for(shares, [&](Int first, Int last) {
            for (Int share = first; share < last; ++share) {
                do_share(pieces, share, shares, [&](const Piece &piece, const Region &part) {
                    work(piece, part, scratch + share * scratch_size_);
                });
            }
        });
    }

    // A thick box gives each share the slab that the other loops give it. Thin ones are dealt in
    // turn.
    template <class Work>
    void do_share(Span<Piece> pieces, Int share, Int shares, const Work &work) const {
        Int turn = 0;
        for (const Piece &piece : pieces) {
            const Region &region = piece.region;
            const Int rows = strip_rows(box_of(piece));
            const Int slabs = std::clamp<Int>(region.size(2) / min_slab_planes, 1, shares);
            for (Int slab = 0; slab < slabs; ++slab) {
                const Region planes =
                    region.with(2, region.lo[2] + region.size(2) * slab / slabs,
                                region.lo[2] + region.size(2) * (slab + 1) / slabs - 1);
                for (Int j = region.lo[1]; j <= region.hi[1]; j += rows) {
                    if ((slabs == shares ? slab : turn++ % shares) == share) {
                        const Region strip =
                            planes.with(1, j, std::min(j + rows - 1, region.hi[1]));
                        for (Int i = region.lo[0]; i <= region.hi[0]; i += max_row_cells) {
                            work(piece,
                                 strip.with(0, i, std::min(i + max_row_cells - 1, region.hi[0])));
                        }
                    }
                }
            }
        }
    }

    const Region &box_of(const Piece &piece) const { return geometry_->boxes[piece.box]; }

    void compute_surfaces(Level<T> &level, const Pass<T> &pass, int stage, const PiecePlan &plan) {
        const Phase phase("Surfaces");
        Array<T> &buffer = level.ghost_values[stage];
        small_.pack(*geometry_, plan, buffer.data());
        surfaces_.resize(0);
        for (const Piece &piece : large_.empty() ? Span<Piece>{} : plan.sent()) {
            if (!small_.holds(piece.box)) {
                surfaces_.push_back(piece);
            }
        }
        share_out({surfaces_.begin(), surfaces_.end()}, [&](const Piece &piece, const Region &part,
                                                            T *scratch) {
            Wavefront<T>(level, pass, piece.box, scratch)
                .sample(stage, part, packed_view(buffer.data() + piece.start, piece.region));
        });
    }

    void overlap(const Level<T> &level, const Pass<T> &pass, PiecePlan &plan) {
        for (int turn = 0; plan.crosses_processes && turn < Schedule::turns_per_exchange; ++turn) {
            if (take_turn(level, pass) && turn == 0) {
                exchange_.poll();
            }
        }
    }

    // Returns whether there was any work. A part's `start` is its first place in sums_.
    bool take_turn(const Level<T> &level, const Pass<T> &pass) {
        const Span<Piece> parts = schedule_.next_turn();
        share_out(parts, [&](const Piece &whole, const Region &part, T *scratch) {
            const ptrdiff_t strip = (part.lo[1] - whole.region.lo[1]) / strip_rows(box_of(whole));
            CycleSums *sums = &sums_[whole.start + strip * whole.region.size(2) +
                                     (part.lo[2] - whole.region.lo[2])];
            Wavefront<T>(level, pass, whole.box, scratch).run(part, sums);
        });
        return parts.begin() != parts.end();
    }

    const LevelGeometry *geometry_ = nullptr;
    SmallBoxes<T> small_;
    Array<Int> large_; // the other boxes
    Array<Piece> surfaces_;
    Schedule schedule_;
    Exchange exchange_;
    Array<CycleSums> sums_;
    Array<T> scratch_;
    ptrdiff_t scratch_size_ = 0;
};

} // namespace hypre_ep
