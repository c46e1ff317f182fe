// SPDX-License-Identifier: Apache-2.0 OR MIT
// Which rank holds which cells of a level. A rank knows only the boxes near its own.
#pragma once

#include "ep/compact/levels/domain.hpp"
#include "ep/halo/directory.hpp"

namespace hypre_ep::compact {

// When a level's boxes give way to one block for each of some ranks.
struct Regrouping {
    double least_cells;    // for each rank; 0 for never
    double least_gain = 2; // in the busiest rank's work, unless the ranks have fewer cells
    bool to_one_rank = false;
};

// All calls that change it are collective.
class Layout : public Domain {
public:
    // Returns why the grid cannot be used, which may differ between ranks, or null. `origin`
    // becomes the grid's index of this layout's first cell.
    const char *read(const Grid &grid, double least_cells, Int (&origin)[3]);
    // Takes the cells of `given` in blocks. Returns false, and is of no use, if that gains too
    // little.
    bool regroup(Layout &given, const Regrouping &rule);
    // Each aggregate goes to the rank of its first cell that exists, unless blocks are better. If
    // `aligns`, all cuts lie at even indices. Each layout learns of the other's boxes near its own.
    void coarsen(Layout &fine, const Coarsening &by, const Regrouping &rule, bool aligns = false);

    double volume() const; // of the bounds
    bool has_holes() const { return cells < volume(); }
    Span<RankBox> own() const { return {own_.begin(), own_.end()}; }

    Array<RankBox> boxes; // the known ones, in the order of their ranks; they do not overlap
    // Of all ranks.
    double cells = 0;
    double busy_ranks = 0;
    double hash = 0; // of the boxes

private:
    void measure(double least_cells);
    void choose_ghosts(const double (&work)[2]);
    void estimate_work(const Region &box, double least_cells, double (&work)[2]) const;
    bool take_blocks(const Layout &candidate, Layout &fine, const Coarsening &by,
                     const Regrouping &rule);
    void learn(Span<RankBox> around, const Coarsening &by, Int reach);
    void learn_within(Int reach);

    Array<RankBox> own_;
    Int reach_ = 0;        // all boxes so near to an own one are known
    double box_count_ = 0; // on all ranks
    double most_work_ = 0; // of any rank, in cells
};

} // namespace hypre_ep::compact
