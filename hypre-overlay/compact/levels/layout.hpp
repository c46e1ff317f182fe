// SPDX-License-Identifier: Apache-2.0 OR MIT
// Which rank holds which cells of a level. Every rank knows all boxes, and indices start at 0.
#pragma once

#include "ep/grid/box_tree.hpp"
#include "ep/halo/pattern.hpp"

namespace hypre_ep::compact {

// Whether each axis is coarsened, as the number of bits by which an index is shifted.
struct Coarsening {
    int shift[3]{};

    bool is_none() const { return shift[0] + shift[1] + shift[2] == 0; }
    bool operator==(const Coarsening &other) const {
        return std::equal(shift, shift + 3, other.shift);
    }

    // The aggregates that hold any of `cells`.
    Region parents(Region cells) const {
        for (int axis = 0; axis < 3; ++axis) {
            cells.lo[axis] >>= shift[axis];
            cells.hi[axis] >>= shift[axis];
        }
        return cells;
    }

    // All cells that the aggregates could hold.
    constexpr Region children(Region cells) const {
        for (int axis = 0; axis < 3; ++axis) {
            cells.lo[axis] *= 1 + shift[axis];
            cells.hi[axis] = cells.hi[axis] * (1 + shift[axis]) + shift[axis];
        }
        return cells;
    }

    // The aggregates whose first cell is among `cells`.
    Region begun_in(Region cells) const {
        for (int axis = 0; axis < 3; ++axis) {
            cells.lo[axis] += shift[axis];
        }
        return parents(cells);
    }
};

// Collective. `shares` are this rank's sums of face / diagonal along each axis.
Coarsening choose_axes(const double (&shares)[3], Comm comm);

// Takes `cut` out of each of `regions`.
void subtract(Array<Region> &regions, const Region &cut);

// Collective. Appends every rank's `own` to `all`, in the order of the ranks.
template <class T>
void gather_from_all(const Array<T> &own, Comm comm, Array<T> &all) {
    const Int ranks = mpi::size(comm);
    Array<Int> counts(ranks);
    Array<Int> starts(ranks + 1);
    auto bytes = static_cast<Int>(own.size() * sizeof(T));
    mpi::gather_counts(bytes, counts.data(), comm);
    for (Int rank = 0; rank < ranks; ++rank) {
        starts[rank + 1] = starts[rank] + counts[rank];
    }
    const size_t before = all.size();
    all.resize(before + starts[ranks] / sizeof(T));
    if (all.size() > before) {
        mpi::gather(own.data(), bytes, all.data() + before, counts.data(), starts.data(), comm);
    }
}

// What a level has in common with the next.
struct Domain {
    Comm comm{};
    Int self = 0;
    bool is_on_device = false;
    Region bounds{};
    bool periodic[3]{}; // the period is then the size of `bounds`, and at least 2
    // Of the last cell along each axis, over the others'. Coarsening an odd size makes it narrower.
    float last_width[3]{1, 1, 1};

    // Calls `visit(shift)` for each periodic image of `source` that meets `target`.
    template <class Visit>
    void for_each_image(const Region &source, const Region &target, const Visit &visit) const {
        Int first[3];
        for (int axis = 0; axis < 3; ++axis) {
            const Int gap = target.lo[axis] - source.hi[axis];
            const Int period = bounds.size(axis);
            first[axis] = periodic[axis] ? (gap + (gap > 0 ? period - 1 : 0)) / period * period : 0;
            if (first[axis] < gap || source.lo[axis] + first[axis] > target.hi[axis]) {
                return;
            }
        }
        const auto each = [&](int axis, const auto &body) {
            Int shift = first[axis];
            do {
                body(shift);
                shift += bounds.size(axis);
            } while (periodic[axis] && source.lo[axis] + shift <= target.hi[axis]);
        };
        each(2, [&](Int k) {
            each(1, [&](Int j) {
                each(0, [&](Int i) {
                    const Int shift[3] = {i, j, k};
                    visit(shift);
                });
            });
        });
    }

    // The ascending numbers of the boxes that meet `region`, or whose periodic images do.
    void find_near(const BoxTree &tree, const Region &region, Array<Int> &numbers) const {
        numbers.resize(0);
        if (!region.empty() && !tree.hull().empty()) {
            for_each_image(tree.hull(), region, [&](const Int(&shift)[3]) {
                tree.find_all(region.moved(shift, -1), numbers);
            });
        }
    }

    // Colours do not alternate across an odd period, and a short one has more ghosts than cells.
    // Ghosts are then exchanged after every half sweep, in place of once for each pass.
    bool exchanges_every_sweep() const;
    // `cells` with the ghosts that a pass reads, and those that the blocks at its sides need.
    Region with_ghosts(const Region &cells) const;
};

// A pass has this many stages that read neighbours.
constexpr Int ghost_depth = 6;
// The first reads none. The others read the nearest, and the last one also those two below.
constexpr int stages = ghost_depth + 1;

class Layout : public Domain {
public:
    // Collective. Returns why the grid cannot be used, which may differ between ranks, or null.
    // `origin` becomes the grid's index of this layout's first cell.
    const char *read(const Grid &grid, Int (&origin)[3]);
    // Collective. Each aggregate goes to the rank of its first cell that exists.
    void coarsen(const Layout &fine, const Coarsening &coarsening);
    // Cuts the cells of `given`, which may be this one, into one block for each of as many ranks as
    // can have `least_cells`. Returns false, and changes nothing, if that gains too little.
    bool regroup(const Layout &given, double least_cells, double least_gain = 2);
    // Collective. Moves the cuts to even indices, so that no block of 2 x 2 x 2 cells is divided.
    void align();
    void move_to_one_rank();

    double cells() const;
    bool has_holes() const;
    Int ranks_with_boxes() const;
    Span<RankBox> own() const;

    Array<RankBox> boxes; // in the order of their ranks; they do not overlap

private:
    void number_boxes();
    void cut(const Region &block, long long first, long long count, double rank_stride);
    double most_work() const;
};

} // namespace hypre_ep::compact
