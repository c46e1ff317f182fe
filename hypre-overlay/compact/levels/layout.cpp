// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/compact/levels/layout.hpp"

#include "ep/halo/routing.hpp"

#include <cmath>
#include <limits>

namespace hypre_ep::compact {
namespace {

double volume_of(const Region &region) {
    return static_cast<double>(region.size(0)) * region.size(1) * region.size(2);
}

// Calls `visit` with the cells of `region`, moved by whole periods into the bounds.
template <class Visit>
void for_each_part(const Domain &domain, const Region &region, const Visit &visit) {
    Region needed = region;
    for (int axis = 0; axis < 3; ++axis) {
        if (domain.periodic[axis] && region.size(axis) >= domain.bounds.size(axis)) {
            needed = needed.with(axis, 0, domain.bounds.hi[axis]);
        }
    }
    domain.for_each_image(domain.bounds, needed, [&](const Int(&shift)[3]) {
        visit(needed.moved(shift, -1).intersection(domain.bounds));
    });
}

// The aggregates of `mine` whose first cell lies in a hole, unless an earlier box has a part of
// them.
void find_orphans(const Array<RankBox> &boxes, const BoxTree &parents, const RankBox &mine,
                  const Coarsening &by, Array<RankBox> &orphans) {
    Array<Region> rest;
    rest.push_back(by.parents(mine.cells));
    subtract(rest, by.begun_in(mine.cells));
    Array<Int> near;
    parents.find_all(by.parents(mine.cells), near);
    for (const Int box : near) {
        const RankBox &other = boxes[box];
        subtract(rest, precedes(other, mine) ? by.parents(other.cells) : by.begun_in(other.cells));
    }
    for (const Region &cells : rest) {
        orphans.push_back({mine.rank, 0, cells});
    }
}

// An aligned box may end this much beyond or before the fine one that it comes from.
constexpr Int most_shift = 4;

} // namespace

const char *Layout::read(const Grid &grid, double least_cells, Int (&origin)[3]) {
    comm = grid.comm;
    is_on_device = device::in_use();
    self = mpi::rank(comm);
    double here[6];
    std::fill_n(here, 6, std::numeric_limits<double>::lowest());
    for_each_box(grid.boxes, [&](Int number, const Region &box) {
        own_.push_back({self, number, box});
        for (int axis = 0; axis < 3; ++axis) {
            here[axis] = std::max(here[axis], -static_cast<double>(box.lo[axis]));
            here[3 + axis] = std::max(here[3 + axis], static_cast<double>(box.hi[axis]));
        }
    });
    double ends[6];
    mpi::max(here, ends, 6, comm);
    if (ends[0] == std::numeric_limits<double>::lowest()) {
        return "the grid is empty";
    }
    for (int axis = 0; axis < 3; ++axis) {
        origin[axis] = static_cast<Int>(-ends[axis]);
        bounds.hi[axis] = static_cast<Int>(ends[3 + axis]) - origin[axis];
        if (grid.period[axis] > 0 && grid.period[axis] < bounds.size(axis)) {
            return "the grid is longer than its period";
        }
        periodic[axis] = grid.period[axis] > 1 && grid.period[axis] == bounds.size(axis);
    }
    for (RankBox &box : own_) {
        box.cells = box.cells.moved(origin, -1);
    }
    boxes.append(own_.data(), own_.size());
    measure(least_cells);
    learn_within(ghost_depth);
    const BoxTree mine(own_.size(), [&](size_t box) { return own_[box].cells; });
    for (const RankBox &other : boxes) {
        const auto is_another = [&](Int box) {
            return other.rank != self || other.number != own_[box].number;
        };
        if (mine.find_any(other.cells, is_another) >= 0) {
            return "boxes overlap";
        }
    }
    return nullptr;
}

// Adds a box's work without deep ghosts and with them, in units of a cell's. An exchange takes half
// as long as the cells that are worth gathering, and a visit has twice `ghost_depth` of them.
void Layout::estimate_work(const Region &box, double least_cells, double (&work)[2]) const {
    constexpr double work_of_a_box = 512;
    constexpr double least_exchange = 1024;
    constexpr double without_wavefront = 1.4;
    constexpr double copies_of_a_ghost = 3;
    const double nearest = volume_of(grown(box, 1)) - volume_of(box);
    if (work[0] == 0) {
        work[0] = ghost_depth * std::max(least_cells, least_exchange);
    }
    work[0] += without_wavefront * volume_of(box) + copies_of_a_ghost * nearest + work_of_a_box;
    work[1] += volume_of(grown(box, ghost_depth)) + work_of_a_box;
}

// `work` is the busiest rank's.
void Layout::choose_ghosts(const double (&work)[2]) {
    // A short period would have more ghosts than cells.
    has_deep_ghosts = work[1] <= work[0] && !has_odd_period();
    for (int axis = 0; axis < 3; ++axis) {
        has_deep_ghosts = has_deep_ghosts && !(periodic[axis] && bounds.size(axis) <= ghost_depth);
    }
    most_work_ = work[has_deep_ghosts ? 1 : 0];
}

void Layout::measure(double least_cells) {
    double own_cells = 0;
    uint32_t own_hash = 0;
    double work[2]{};
    for (const RankBox &box : own_) {
        own_cells += volume_of(box.cells);
        estimate_work(box.cells, least_cells, work);
        for (int axis = 0; axis < 3; ++axis) {
            for (const Int figure : {self, box.cells.lo[axis], box.cells.hi[axis]}) {
                own_hash = (own_hash + static_cast<uint32_t>(figure)) * 0x9e3779b1;
                own_hash ^= own_hash >> 15;
            }
        }
    }
    const double shares[] = {own_cells, own_.empty() ? 0.0 : 1.0, static_cast<double>(own_hash),
                             static_cast<double>(own_.size())};
    double totals[4];
    mpi::sum(shares, totals, 4, comm);
    std::tie(cells, busy_ranks, hash, box_count_) =
        std::tuple(totals[0], totals[1], totals[2], totals[3]);
    double most[2];
    mpi::max(work, most, 2, comm);
    choose_ghosts(most);
}

// Learns of the boxes within `reach` of the aggregates of those `around`.
void Layout::learn(Span<RankBox> around, const Coarsening &by, Int reach) {
    Array<Region> wanted;
    for (const RankBox &box : around) {
        for_each_part(*this, by.parents(box.cells).grown(reach),
                      [&](const Region &part) { wanted.push_back(part); });
    }
    find_boxes({bounds, static_cast<long long>(busy_ranks), mpi::size(comm)}, comm, own_, wanted,
               boxes);
}

void Layout::learn_within(Int reach) {
    if (reach > reach_) {
        // Up to a box's usual side, more finds no other boxes, and may serve the next level too.
        reach_ = std::max(reach, static_cast<Int>(std::cbrt(cells / box_count_ + 1)) - 1);
        learn(own(), {}, reach_);
    }
}

// `candidate` has this level's cells as they would otherwise lie, and they come from `fine`.
bool Layout::take_blocks(const Layout &candidate, Layout &fine, const Coarsening &by,
                         const Regrouping &rule) {
    // Blocks also cover the holes.
    const double all = volume_of(candidate.bounds);
    const double least = rule.least_cells;
    if (!rule.to_one_rank && (least == 0 || all > std::max(4 * candidate.cells, 8 * least))) {
        return false;
    }
    const double busy = candidate.busy_ranks;
    const bool is_small = rule.to_one_rank || (busy > 1 && all < least * busy);
    const double count =
        rule.to_one_rank ? 1
                         : std::clamp(std::floor(all / (is_small ? 4 * least : least)), 1.0, busy);
    const Bisection blocks{candidate.bounds, static_cast<long long>(count), mpi::size(comm)};
    // The block in the middle has the most neighbours.
    Region middle = candidate.bounds;
    for (int axis = 0; axis < 3; ++axis) {
        middle = middle.with(axis, middle.hi[axis] / 2, middle.hi[axis] / 2);
    }
    double work[2]{};
    blocks.for_each_block(
        middle, [&](Int /*rank*/, const Region &block) { estimate_work(block, least, work); });
    Layout trial;
    static_cast<Domain &>(trial) = *this;
    trial.choose_ghosts(work);
    if (!is_small && candidate.most_work_ < rule.least_gain * trial.most_work_) {
        return false;
    }

    choose_ghosts(work);
    cells = all;
    busy_ranks = box_count_ = count;
    reach_ = std::max(ghost_depth, static_cast<Int>(std::cbrt(all / count + 1)) - 1);
    own_.resize(0);
    boxes.resize(0);
    const auto learn_near = [&](const Region &region, const auto &also) {
        for_each_part(*this, region, [&](const Region &part) {
            blocks.for_each_block(part, [&](Int rank, const Region &block) {
                boxes.push_back({rank, 0, block});
                also(rank);
            });
        });
    };
    blocks.for_block_of(self, [&](const Region &block) {
        own_.push_back({self, 0, block});
        learn_near(block.grown(reach_), [](Int /*rank*/) {});
    });
    Array<Addressed<RankBox>> mail;
    for (const RankBox &box : fine.own_) {
        const Region near =
            by.parents(fine.with_ghosts(box.cells)).hull(with_ghosts(by.parents(box.cells)));
        learn_near(near, [&](Int rank) { mail.push_back({rank, box}); });
    }
    route(mail, comm);
    for (const Addressed<RankBox> &arrived : mail) {
        fine.boxes.push_back(arrived.item);
    }
    sort_boxes(fine.boxes);
    sort_boxes(boxes);
    return true;
}

bool Layout::regroup(Layout &given, const Regrouping &rule) {
    static_cast<Domain &>(*this) = given;
    return take_blocks(given, given, {}, rule);
}

void Layout::coarsen(Layout &fine, const Coarsening &by, const Regrouping &rule, bool aligns) {
    static_cast<Domain &>(*this) = fine;
    bounds = by.parents(bounds);
    const int unit = aligns ? 1 : 0;
    const Coarsening to_units{{by.shift[0] + unit, by.shift[1] + unit, by.shift[2] + unit}};
    for (int axis = 0; axis < 3; ++axis) {
        periodic[axis] = periodic[axis] && bounds.size(axis) > 1;
        if (by.shift[axis] != 0) {
            last_width[axis] =
                (last_width[axis] + (is_odd(fine.bounds.size(axis)) ? 0.0F : 1.0F)) / 2;
        }
    }
    const auto add = [&](Int rank, const Region &units, Array<RankBox> &list) {
        if (!units.empty()) {
            list.push_back(
                {rank, 0, Coarsening{{unit, unit, unit}}.children(units).intersection(bounds)});
        }
    };
    own_.resize(0);
    for (const RankBox &box : fine.own_) {
        add(self, to_units.begun_in(box.cells), own_);
    }
    if (fine.has_holes()) {
        const BoxTree parents(fine.boxes.size(),
                              [&](size_t box) { return to_units.parents(fine.boxes[box].cells); });
        Array<RankBox> orphans;
        for (const RankBox &box : fine.own_) {
            find_orphans(fine.boxes, parents, box, to_units, orphans);
        }
        for (const RankBox &orphan : orphans) {
            add(self, orphan.cells, own_);
        }
    }
    sort_boxes(own_);
    measure(rule.least_cells);
    if (take_blocks(*this, fine, by, rule)) {
        return;
    }

    // At least what the ghosts of either level reach, and what finds the orphans of the next.
    const Int reach = has_deep_ghosts || fine.has_deep_ghosts ? ghost_depth : most_shift;
    fine.learn_within(2 * reach + most_shift);
    reach_ = (fine.reach_ - most_shift) / 2;
    boxes.resize(0);
    if (fine.has_holes()) {
        boxes.append(own_.data(), own_.size());
        learn(fine.own(), by, reach_ + most_shift);
        return;
    }
    for (const RankBox &box : fine.boxes) {
        add(box.rank, to_units.begun_in(box.cells), boxes);
    }
    sort_boxes(boxes);
}

double Layout::volume() const {
    return volume_of(bounds);
}

} // namespace hypre_ep::compact
