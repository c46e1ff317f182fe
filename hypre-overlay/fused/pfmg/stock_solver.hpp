// SPDX-License-Identifier: Apache-2.0 OR MIT
// What a cycle may ask of the solver that it stands in for. The adapter implements it. None of
// stock's set-up runs until something is asked.
#pragma once

#include "ep/grid/matrix.hpp"
#include "ep/grid/vector.hpp"
#include "ep/halo/pattern.hpp"
#include "ep/runtime/owned.hpp"

namespace hypre_ep {

struct StockLevel {
    Matrix matrix;
    Matrix interpolation; // from the next level, with the weights at their coarse indices
    const Int *box_ids;   // a box keeps its id on the next level, unless it loses every cell
    int axis;             // of coarsening; negative on the bottom level
    bool smooths;
    Real weight; // of a Jacobi sweep
};

struct StockHierarchy {
    Array<StockLevel> levels;
    Int relax_type = 0;
    Int bottom_sweeps = 0;
    bool may_lack_ranks = false; // those with no box may skip a solve, and so cannot lead others

    bool is_red_black() const { return relax_type >= 2; }

    // For each of a coarse level's boxes, the same box's number on the level above.
    void find_finer_boxes(size_t level, Array<Int> &finer) const {
        Int above = 0;
        for (Int box = 0; box < levels[level].matrix.grid.boxes.size(); ++box) {
            while (levels[level - 1].box_ids[above] != levels[level].box_ids[box]) {
                ++above;
            }
            finer.push_back(above);
        }
    }
};

// The caller may change these between solves.
struct Sweeps {
    Int down;
    Int up;
};

class StockSolver : public Interface {
public:
    // The first call is collective.
    virtual const StockHierarchy &hierarchy() = 0;
    virtual Sweeps sweeps() const = 0;
    // The ghosts that `stencil` reads on a level's own boxes.
    virtual void find_halo(size_t level, const Stencil &stencil, HaloPattern &pattern) = 0;
};

} // namespace hypre_ep
