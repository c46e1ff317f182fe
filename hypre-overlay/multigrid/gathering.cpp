// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/multigrid/gathering.hpp"

#include "ep/boxes/merge.hpp"
#include "ep/multigrid/cargo.hpp"
#include "ep/runtime/messages.hpp"

namespace hypre_ep {
namespace {

// From `level` down, each run of `group` ranks is served by its first.
struct Step {
    size_t level;
    long long group;
};

// As few stages as `most` ranks to a group allows, all alike. A power of two suits most layouts.
long long fan_in_for(long long ranks, long long most) {
    const auto stages_with = [=](long long fan_in) {
        int stages = 0;
        for (long long reached = 1; reached < ranks; reached *= fan_in) {
            ++stages;
        }
        return stages;
    };
    long long fan_in = 2;
    while (fan_in < most && stages_with(fan_in) > stages_with(most)) {
        fan_in *= 2;
    }
    return std::min(fan_in, most);
}

// Collective.
void plan_steps(const Hierarchy &hierarchy, HYPRE_Int ranks, Array<Step> &steps) {
    const size_t count = hierarchy.levels.size();
    Array<HYPRE_Real> here(count + 2);
    for (size_t level = 0; level < count; ++level) {
        for (const Region &box : hierarchy.levels[level]->boxes) {
            here[level] += static_cast<HYPRE_Real>(box.cells());
        }
    }
    here[count] = -static_cast<HYPRE_Real>(settings().gather_cells);
    here[count + 1] = -static_cast<HYPRE_Real>(settings().gather_ranks);
    Array<HYPRE_Real> most(here.size());
    Array<HYPRE_Real> total(here.size());
    for (auto [result, op] : {std::pair(&most, hypre_MPI_MAX), std::pair(&total, hypre_MPI_SUM)}) {
        hypre_MPI_Allreduce(here.data(), result->data(), static_cast<HYPRE_Int>(here.size()),
                            HYPRE_MPI_REAL, op, hierarchy.comm);
    }

    const long long fan_in = fan_in_for(ranks, static_cast<long long>(-most[count + 1]));
    long long group = 1;
    for (size_t level = 1; level < count && group < ranks; ++level) {
        const long long members = std::min(fan_in, (ranks + group - 1) / group);
        const HYPRE_Real held =
            std::min(total[level], most[level] * static_cast<HYPRE_Real>(group * members));
        if (held <= -most[count] * static_cast<HYPRE_Real>(members)) {
            steps.push_back({level, group *= fan_in});
        }
    }
}

void merge(const Array<RankBox> &pieces, Array<Region> &merged) {
    Array<hypre_Box> boxes(pieces.size());
    for (size_t i = 0; i < pieces.size(); ++i) {
        boxes[i].ndim = 3;
        std::copy_n(pieces[i].cells.lo, 3, boxes[i].imin);
        std::copy_n(pieces[i].cells.hi, 3, boxes[i].imax);
    }
    merge_boxes(boxes);
    for (const hypre_Box &box : boxes) {
        merged.push_back(region_of(&box));
    }
}

class Gatherer {
public:
    Gatherer(Hierarchy &hierarchy, HYPRE_Int ranks)
        : hierarchy_(hierarchy), levels_(hierarchy.levels), ranks_(ranks), post_(hierarchy.comm) {
        hypre_MPI_Comm_rank(hierarchy.comm, &self_);
    }

    void run(const Array<Step> &steps) {
        for (size_t level = steps[0].level; level < levels_.size(); ++level) {
            cargo_.load(*levels_[level], level);
            auto *empty = create<Geometry>();
            static_cast<Method &>(*empty) = *levels_[level];
            empty->shape.read(hierarchy_.stencil_of(level));
            destroy(std::exchange(levels_[level], empty));
        }
        long long stride = 1;
        for (const Step *step = steps.begin(); step != steps.end(); ++step) {
            levels_[step->level]->is_gathered = true;
            if (self_ % stride == 0 && take_step(*step, stride)) {
                build_levels(*step, step + 1 == steps.end() ? levels_.size() : step[1].level);
            }
            stride = step->group;
        }
    }

private:
    HYPRE_Int leader_of(HYPRE_Int rank, const Step &step) const {
        return static_cast<HYPRE_Int>(rank - rank % step.group);
    }

    // The boxes that the level above leaves, numbered as they are there.
    void coarsen(size_t level, Array<RankBox> &pieces) const {
        const Geometry &finer = *levels_[level - 1];
        for (HYPRE_Int box = 0; box < static_cast<HYPRE_Int>(finer.boxes.size()); ++box) {
            if (const Region cells = finer.boxes[box].coarsened(finer.axis); !cells.empty()) {
                pieces.push_back({self_, box, cells});
            }
        }
    }

    // Returns whether this rank leads its group.
    bool take_step(const Step &step, long long stride) {
        const HYPRE_Int leader = leader_of(self_, step);
        Array<RankBox> pieces;
        coarsen(step.level, pieces);
        if (self_ == leader) {
            const long long end = std::min<long long>(leader + step.group, ranks_);
            for (long long member = leader + stride; member < end; member += stride) {
                post_.receive(static_cast<HYPRE_Int>(member), pieces);
                cargo_.receive(post_, static_cast<HYPRE_Int>(member));
            }
            merge(pieces, levels_[step.level]->boxes);
        } else {
            post_.send(leader, pieces);
            cargo_.send(post_, leader);
            post_.finish();
        }
        plan_handover(step.level, pieces, leader);
        return self_ == leader;
    }

    // A member does not know its leader's boxes, so between ranks the cells alone order the pieces.
    void plan_handover(size_t number, const Array<RankBox> &pieces, HYPRE_Int leader) const {
        Geometry &level = *levels_[number];
        Links down;
        Links up;
        for (const auto &[member, box, cells] : pieces) {
            const auto holds = [&, cells = cells](const Region &merged) {
                return !merged.meet(cells).empty();
            };
            const auto merged = static_cast<HYPRE_Int>(
                std::find_if(level.boxes.begin(), level.boxes.end(), holds) - level.boxes.begin());
            if (self_ != leader) {
                down.sends.push_back({leader, 0, cells, box, cells});
                up.receives.push_back(down.sends.back());
            } else if (member != self_) {
                up.sends.push_back({member, 0, cells, merged, cells});
                down.receives.push_back(up.sends.back());
            } else {
                down.sends.push_back({self_, merged, cells, box, cells});
                up.sends.push_back({self_, box, cells, merged, cells});
            }
        }
        down.sort();
        up.sort();
        level.for_gathering.build(level.grid, level.boxes, down, {});
        level.for_scattering.build(level.grid, levels_[number - 1]->boxes, up, {});
    }

    void build_levels(const Step &step, size_t end) {
        for (size_t level = step.level + 1; level < end; ++level) {
            Array<RankBox> pieces;
            coarsen(level, pieces);
            for (const RankBox &piece : pieces) {
                levels_[level]->boxes.push_back(piece.cells);
                levels_[level]->finer_box.push_back(piece.number);
            }
        }
        for (size_t level = step.level; level < end; ++level) {
            cargo_.unload(*levels_[level], level);
            Array<RankBox> near;
            swap_boxes(level, step, near);
            hierarchy_.plan_ghosts(level, [&](Links &links, hypre_StructStencil *stencil) {
                links.find(levels_[level]->grid, stencil, near, self_);
            });
        }
    }

    // Two leaders are neighbours if any of their members were.
    void swap_boxes(size_t level, const Step &step, Array<RankBox> &near) {
        Array<HYPRE_Int> peers;
        cargo_.for_each_neighbour(level, [&](HYPRE_Int rank) {
            const HYPRE_Int peer = leader_of(rank, step);
            if (peer != self_ && std::count(peers.begin(), peers.end(), peer) == 0) {
                peers.push_back(peer);
            }
        });
        Array<RankBox> own;
        for (const Region &box : levels_[level]->boxes) {
            own.push_back({self_, static_cast<HYPRE_Int>(own.size()), box});
        }
        near.append(own.data(), own.size());
        for (const HYPRE_Int peer : peers) {
            post_.send(peer, own);
        }
        for (const HYPRE_Int peer : peers) {
            post_.receive(peer, near);
        }
        post_.finish();
    }

    Hierarchy &hierarchy_;
    Array<Geometry *> &levels_;
    HYPRE_Int ranks_;
    HYPRE_Int self_ = 0;
    Post post_;
    Cargo cargo_;
};

} // namespace

void gather_coarse_levels(Hierarchy &hierarchy) {
    HYPRE_Int ranks = 1;
    hypre_MPI_Comm_size(hierarchy.comm, &ranks);
    Array<Step> steps;
    if (ranks > 1) {
        plan_steps(hierarchy, ranks, steps);
    }
    if (!steps.empty()) {
        Gatherer(hierarchy, ranks).run(steps);
    }
    for (const Step &step : steps) {
        report_once(hierarchy.comm, "PFMG: from level %zu, gathered onto %lld of %lld ranks",
                    step.level, (ranks + step.group - 1) / step.group, wide(ranks));
    }
}

} // namespace hypre_ep
