// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/fused/pfmg/levels/gathering.hpp"

#include "ep/fused/pfmg/levels/packed_levels.hpp"
#include "ep/grid/merge.hpp"
#include "ep/halo/gathering.hpp"

namespace hypre_ep {
namespace {

class Gatherer {
public:
    Gatherer(Hierarchy &hierarchy, Int ranks)
        : levels_(hierarchy.levels), ranks_(ranks), messages_(hierarchy.comm) {
        hypre_MPI_Comm_rank(hierarchy.comm, &self_);
    }

    void run(const Array<GatheringStage> &stages) {
        for (size_t level = stages[0].level; level < levels_.size(); ++level) {
            if (device::in_use()) {
                levels_[level]->matrix.download();
                levels_[level]->interpolation.download();
            }
            packed_.pack(*levels_[level], level);
            Owned<LevelGeometry> empty = make<LevelGeometry>();
            static_cast<LevelSettings &>(*empty) = *levels_[level];
            empty->stencil = empty->stored_stencil;
            levels_.replace(level, std::move(empty));
        }
        long long stride = 1;
        for (const GatheringStage *stage = stages.begin(); stage != stages.end(); ++stage) {
            levels_[stage->level]->is_gathered = true;
            if (self_ % stride == 0 && run_stage(*stage, stride)) {
                build_levels(*stage, stage + 1 == stages.end() ? levels_.size() : stage[1].level);
            }
            stride = stage->group;
        }
    }

private:
    // The boxes that the level above leaves, numbered as they are there.
    void coarsen(size_t level, Array<RankBox> &pieces) const {
        const LevelGeometry &finer = *levels_[level - 1];
        for (Int box = 0; box < static_cast<Int>(finer.boxes.size()); ++box) {
            if (const Region cells = finer.boxes[box].coarsened(finer.axis); !cells.empty()) {
                pieces.push_back({self_, box, cells});
            }
        }
    }

    // Returns whether this rank leads its group.
    bool run_stage(const GatheringStage &stage, long long stride) {
        const Int leader = stage.leader_of(self_);
        Array<RankBox> pieces;
        coarsen(stage.level, pieces);
        packed_.keep_leaders(stage);
        if (self_ == leader) {
            const long long end = std::min<long long>(leader + stage.group, ranks_);
            for (long long member = leader + stride; member < end; member += stride) {
                messages_.receive(static_cast<Int>(member), pieces);
                packed_.receive(messages_, static_cast<Int>(member));
            }
            packed_.keep_leaders(stage);
            for (const RankBox &piece : pieces) {
                levels_[stage.level]->boxes.push_back(piece.cells);
            }
            merge_boxes(levels_[stage.level]->boxes, 3);
        } else {
            messages_.send(leader, pieces);
            packed_.send(messages_, leader);
            messages_.finish();
        }
        plan_handover(stage.level, pieces, leader);
        return self_ == leader;
    }

    void plan_handover(size_t number, const Array<RankBox> &pieces, Int leader) const {
        LevelGeometry &level = *levels_[number];
        HaloPattern down;
        HaloPattern up;
        find_gathering_patterns(pieces, level.boxes, self_, leader, down, up);
        level.for_gathering.build(level.grid, level.boxes, down, {});
        level.for_scattering.build(level.grid, levels_[number - 1]->boxes, up, {});
    }

    void build_levels(const GatheringStage &stage, size_t end) {
        for (size_t level = stage.level + 1; level < end; ++level) {
            Array<RankBox> pieces;
            coarsen(level, pieces);
            for (const RankBox &piece : pieces) {
                levels_[level]->boxes.push_back(piece.cells);
                levels_[level]->finer_box.push_back(piece.number);
            }
        }
        for (size_t level = stage.level; level < end; ++level) {
            packed_.unpack(*levels_[level], level);
            if (device::in_use()) {
                levels_[level]->matrix.upload();
                levels_[level]->interpolation.upload();
            }
            Array<RankBox> near;
            swap_boxes(level, near);
            levels_[level]->plan_ghosts([&](HaloPattern &pattern, const Stencil &stencil) {
                pattern.find(levels_[level]->grid, stencil, near, self_);
            });
        }
    }

    // Two leaders are neighbours if any of their members were.
    void swap_boxes(size_t level, Array<RankBox> &near) {
        Array<Int> peers;
        packed_.for_each_neighbour(level, [&](Int peer) {
            if (peer != self_) {
                peers.push_back(peer);
            }
        });
        Array<RankBox> own;
        for (const Region &box : levels_[level]->boxes) {
            own.push_back({self_, static_cast<Int>(own.size()), box});
        }
        messages_.swap(peers, own, near);
    }

    OwnedList<LevelGeometry> &levels_;
    Int ranks_;
    Int self_ = 0;
    ArrayMessages messages_;
    PackedLevels packed_;
};

} // namespace

void gather_coarse_levels(Hierarchy &hierarchy) {
    if (hierarchy.original.may_lack_ranks) {
        return;
    }
    Int ranks = 1;
    hypre_MPI_Comm_size(hierarchy.comm, &ranks);
    Array<GatheringStage> stages;
    Array<double> cells(hierarchy.levels.size());
    for (size_t level = 0; level < cells.size(); ++level) {
        for (const Region &box : hierarchy.levels[level]->boxes) {
            cells[level] += static_cast<double>(box.cells());
        }
    }
    plan_gathering(cells, hierarchy.comm, stages);
    if (!stages.empty()) {
        Gatherer(hierarchy, ranks).run(stages);
    }
    for (const GatheringStage &stage : stages) {
        report_once(hierarchy.comm, "PFMG: from level %zu, gathered onto %lld of %lld ranks",
                    stage.level, (ranks + stage.group - 1) / stage.group, wide(ranks));
    }
}

} // namespace hypre_ep
