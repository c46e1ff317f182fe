// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/compact/levels/layout.hpp"

namespace hypre_ep::compact {
namespace {

double volume(const Region &region) {
    return static_cast<double>(region.size(0)) * region.size(1) * region.size(2);
}

} // namespace

Coarsening choose_axes(const double (&shares)[3], Comm comm) {
    // An axis is left alone while another is this much stronger. The margin keeps rounding, and so
    // the layout, from deciding a tie.
    constexpr double anisotropy = 2.5 * 1.001;
    double strength[3];
    mpi::sum(shares, strength, 3, comm);
    const double strongest = *std::max_element(strength, strength + 3);
    Coarsening coarsening;
    for (int axis = 0; axis < 3; ++axis) {
        coarsening.shift[axis] =
            strength[axis] > 0 && anisotropy * strength[axis] >= strongest ? 1 : 0;
    }
    return coarsening;
}

void subtract(Array<Region> &regions, const Region &cut) {
    for (size_t index = regions.size(); index-- > 0;) {
        Region rest = regions[index];
        const Region common = rest.intersection(cut);
        if (common.empty()) {
            continue;
        }
        regions[index] = regions.back();
        regions.pop_back();
        for (int axis = 2; axis >= 0; --axis) {
            for (const Region &part : {rest.with(axis, rest.lo[axis], common.lo[axis] - 1),
                                       rest.with(axis, common.hi[axis] + 1, rest.hi[axis])}) {
                if (!part.empty()) {
                    regions.push_back(part);
                }
            }
            rest = rest.with(axis, common.lo[axis], common.hi[axis]);
        }
    }
}

bool Domain::exchanges_every_sweep() const {
    for (int axis = 0; axis < 3; ++axis) {
        if (periodic[axis] && (is_odd(bounds.size(axis)) || bounds.size(axis) <= ghost_depth)) {
            return true;
        }
    }
    return false;
}

Region Domain::with_ghosts(const Region &cells) const {
    const Region grown = cells.grown(exchanges_every_sweep() ? 2 : ghost_depth);
    Region stored = grown.intersection(bounds);
    for (int axis = 0; axis < 3; ++axis) {
        stored = periodic[axis] ? stored.with(axis, grown.lo[axis], grown.hi[axis]) : stored;
    }
    return stored;
}

const char *Layout::read(const Grid &grid, Int (&origin)[3]) {
    comm = grid.comm;
    is_on_device = device::in_use();
    self = mpi::rank(comm);
    Array<RankBox> given;
    for_each_box(grid.boxes, [&](Int box, const Region &cells) {
        given.push_back({self, box, cells});
    });
    gather_from_all(given, comm, boxes);
    if (boxes.empty()) {
        return "the grid is empty";
    }
    bounds = boxes[0].cells;
    for (const RankBox &box : boxes) {
        bounds = bounds.hull(box.cells);
    }
    std::copy_n(bounds.lo, 3, origin);
    bounds = bounds.moved(origin, -1);
    for (RankBox &box : boxes) {
        box.cells = box.cells.moved(origin, -1);
    }
    for (int axis = 0; axis < 3; ++axis) {
        if (grid.period[axis] > 0 && grid.period[axis] < bounds.size(axis)) {
            return "the grid is longer than its period";
        }
        periodic[axis] = grid.period[axis] > 1 && grid.period[axis] == bounds.size(axis);
    }
    const RankBox *first = own().begin();
    const BoxTree mine(own().end() - first, [=](size_t box) { return first[box].cells; });
    for (const RankBox &other : boxes) {
        if (mine.find_any(other.cells, [&](Int box) { return first + box != &other; }) >= 0) {
            return "boxes overlap";
        }
    }
    return nullptr;
}

void Layout::coarsen(const Layout &fine, const Coarsening &coarsening) {
    static_cast<Domain &>(*this) = fine;
    bounds = coarsening.parents(bounds);
    for (int axis = 0; axis < 3; ++axis) {
        periodic[axis] = periodic[axis] && bounds.size(axis) > 1;
        if (coarsening.shift[axis] != 0) {
            last_width[axis] =
                (last_width[axis] + (is_odd(fine.bounds.size(axis)) ? 0.0F : 1.0F)) / 2;
        }
    }
    for (const RankBox &box : fine.boxes) {
        if (const Region cells = coarsening.begun_in(box.cells); !cells.empty()) {
            boxes.push_back({box.rank, 0, cells});
        }
    }
    if (fine.has_holes()) {
        // An aggregate whose first cell lies in a hole goes to the first box that has a part of it.
        Array<RankBox> orphans;
        const BoxTree parents(fine.boxes.size(), [&](size_t box) {
            return coarsening.parents(fine.boxes[box].cells);
        });
        for (const RankBox &mine : fine.own()) {
            Array<Region> rest;
            rest.push_back(coarsening.parents(mine.cells));
            subtract(rest, coarsening.begun_in(mine.cells));
            Array<Int> near;
            parents.find_all(coarsening.parents(mine.cells), near);
            for (const Int box : near) {
                const RankBox &other = fine.boxes[box];
                subtract(rest, &other < &mine ? coarsening.parents(other.cells)
                                              : coarsening.begun_in(other.cells));
            }
            for (const Region &cells : rest) {
                orphans.push_back({self, 0, cells});
            }
        }
        gather_from_all(orphans, comm, boxes);
    }
    number_boxes();
}

void Layout::align() {
    constexpr Coarsening all{{1, 1, 1}};
    Layout blocks;
    blocks.coarsen(*this, all);
    boxes.swap(blocks.boxes);
    for (RankBox &box : boxes) {
        box.cells = all.children(box.cells).intersection(bounds);
    }
}

void Layout::move_to_one_rank() {
    for (RankBox &box : boxes) {
        box = {boxes[0].rank, 0, box.cells};
    }
    number_boxes();
}

void Layout::number_boxes() {
    const auto key = [](const RankBox &box) {
        return std::tuple(box.rank, box.cells.lo[2], box.cells.lo[1], box.cells.lo[0]);
    };
    std::sort(boxes.begin(), boxes.end(),
              [&](const RankBox &a, const RankBox &b) { return key(a) < key(b); });
    for (size_t i = 1; i < boxes.size(); ++i) {
        boxes[i].number = boxes[i].rank == boxes[i - 1].rank ? boxes[i - 1].number + 1 : 0;
    }
}

bool Layout::regroup(const Layout &given, double least_cells, double least_gain) {
    // Blocks also cover the holes.
    const double all = volume(given.bounds);
    if (least_cells == 0 || all > std::max(4 * given.cells(), 8 * least_cells)) {
        return false;
    }
    const Int ranks = mpi::size(given.comm);
    const Int busy = given.ranks_with_boxes();
    const bool is_small = busy > 1 && all < least_cells * busy;
    const auto count = static_cast<long long>(
        std::clamp<double>(all / (is_small ? 4 * least_cells : least_cells), 1, busy));

    Layout blocks;
    static_cast<Domain &>(blocks) = given;
    blocks.cut(given.bounds, 0, count, static_cast<double>(ranks) / static_cast<double>(count));
    if (!is_small && given.most_work() < least_gain * blocks.most_work()) {
        return false;
    }
    static_cast<Domain &>(*this) = blocks;
    boxes.swap(blocks.boxes);
    return true;
}

// Recursive bisection. Rows are kept long, and cuts lie between aggregates.
void Layout::cut(const Region &block, long long first, long long count, double rank_stride) {
    int axis = block.size(1) > block.size(2) ? 1 : 2;
    axis = block.size(0) > 2 * block.size(axis) ? 0 : axis;
    const long long lower = count / 2;
    const auto size = static_cast<Int>(block.size(axis) * lower / count / 2 * 2);
    if (size == 0) {
        boxes.push_back({static_cast<Int>(static_cast<double>(first) * rank_stride), 0, block});
        return;
    }
    const Int middle = block.lo[axis] + size;
    cut(block.with(axis, block.lo[axis], middle - 1), first, lower, rank_stride);
    cut(block.with(axis, middle, block.hi[axis]), first + lower, count - lower, rank_stride);
}

// Of any rank, in cells. Ghosts are computed too.
double Layout::most_work() const {
    constexpr double work_of_a_box = 512;
    double most = 0;
    double work = 0;
    for (size_t i = 0; i < boxes.size(); ++i) {
        work = i > 0 && boxes[i].rank == boxes[i - 1].rank ? work : 0;
        work += volume(with_ghosts(boxes[i].cells)) + work_of_a_box;
        most = std::max(most, work);
    }
    return most;
}

double Layout::cells() const {
    double total = 0;
    for (const RankBox &box : boxes) {
        total += volume(box.cells);
    }
    return total;
}

bool Layout::has_holes() const {
    return cells() < volume(bounds);
}

Int Layout::ranks_with_boxes() const {
    Int count = 0;
    for (size_t i = 0; i < boxes.size(); ++i) {
        count += i == 0 || boxes[i].rank != boxes[i - 1].rank ? 1 : 0;
    }
    return count;
}

Span<RankBox> Layout::own() const {
    const auto first_from = [&](Int rank) {
        return std::partition_point(boxes.begin(), boxes.end(),
                                    [=](const RankBox &box) { return box.rank < rank; });
    };
    return {first_from(self), first_from(self + 1)};
}

} // namespace hypre_ep::compact
