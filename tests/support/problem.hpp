// SPDX-License-Identifier: Apache-2.0 OR MIT
// Seeded random Struct problems, described without hypre.
#pragma once

#include "miniapp/geometry/box.hpp"

#include <functional>
#include <random>
#include <string>
#include <vector>

using miniapp::Box;
using miniapp::Index;

constexpr int test_ranks = 4;

class Random {
public:
    explicit Random(unsigned seed) : engine_(seed) {}
    int between(int low, int high) { return low + static_cast<int>(engine_() % (high - low + 1)); }
    bool one_in(int count) { return between(1, count) == 1; }

    template <class T>
    T pick(std::initializer_list<T> choices) {
        return choices.begin()[between(0, static_cast<int>(choices.size()) - 1)];
    }

private:
    std::mt19937 engine_;
};

enum class Method {
    none,
    diagonal,
    jacobi,
    pfmg,
    smg,
    sparse_msg,
    pcg,
    gmres,
    bicgstab,
    hybrid,
    flex_gmres,
    lgmres,
    generic_pcg,
    cyclic_reduction,
    matvec,
    cbcg, // these two are not in stock
    ilu
};

// When the ranks in `writers` weaken their couplings.
enum class Rewrite { never, before_setup, between_solves };

enum class Jumps { none, blocks, sheets, drops, channels, speckles };
enum class RowScale { none, volume, diagonal };

// The entries that hypre stores once. They need `uniform`, `self_coupled` and an `outward` of 1.
enum class ConstantEntries { none, all, couplings };

// How far a matrix or the vectors have got when their grid is assembled.
enum class Early { nothing, created, initialized, written };

struct Problem {
    unsigned seed = 0;
    int ndim = 3;
    Box bounds;
    Index period{};
    std::vector<Box> boxes;
    std::vector<int> owners;

    std::vector<Index> stencil; // if not empty, it replaces the one that `reach` gives
    int reach = 1;              // how many axes a stencil entry may move along at once
    bool symmetric = true;
    ConstantEntries constant = ConstantEntries::none;
    std::array<double, 3> strength{1, 1, 1};
    double shift = 0.02;       // of the diagonal; 0 makes the matrix singular
    bool uniform = false;      // equal couplings along each axis, so that sums can be exact
    bool self_coupled = false; // across a period of one cell, as Uintah writes it
    int solid_one_in = 0;      // the share of 2 x 2 x 2 blocks whose rows are the identity's
    bool rhs_in_range = false; // b = A y, which any singular matrix can reach
    double rhs_offset = 0;     // added to every value of b
    std::vector<Box> rooms;    // each is sealed from the rest of the grid
    Jumps jumps = Jumps::none;
    double jump = 1;
    double grading = 1; // the last cell's width over the first's, along each axis
    double growth = 1;  // of the widths from cell to cell, outside the middle third of each axis
    double ball = 0;    // the radius of a solid one in the middle
    double penalty = 0; // on the diagonal of the first plane along x, and of a few other cells
    // These three break the symmetry, so they need full storage.
    bool fixed_walls = false;      // as in PETSc, the outermost cells' rows lack their couplings
    bool third_order_wall = false; // below the first plane along x
    double advection = 0;          // along x, in a flow that changes sign across y
    RowScale row_scale = RowScale::none; // needs full storage
    double solid_diagonal = 1;
    double matrix_scale = 1;
    double rhs_scale = 1;
    double outward = 0; // the coefficient towards a cell outside the grid

    Rewrite rewrite = Rewrite::never;
    unsigned writers = ~0U; // one bit for each rank
    bool reassemble = false;

    Early early_matrix = Early::nothing;
    Early early_vectors = Early::nothing;
    unsigned early_ranks = ~0U;
    bool twin_grid = false; // the vectors have a second grid of the same boxes
    bool by_box_number =
        false; // values go through the calls and macros of hypre's internal headers
    bool idle_ranks_skip = false; // with no box, a rank neither writes nor assembles
    unsigned logging_ranks = ~0U;
    unsigned asking_ranks = ~0U; // for the iterations and the residual

    Method solver = Method::pcg;
    Method preconditioner = Method::pfmg;
    int max_iterations = 5;
    int preconditioner_cycles = 1;
    bool wraps_preconditioner = false; // in functions of the caller's own
    double tolerance = 1e-7;
    bool zero_guess = true;
    double guess_scale = 1;
    int relax_type = 1;
    double jacobi_weight = 0; // 0 leaves hypre's default
    int rap_type = 0;
    int skip = 0;
    int npre = 1;
    int npost = 1;
    int max_levels = 0;
    int memory_use = 0;
    bool rel_change = false;
    bool two_norm = true;
    bool recompute_residual = false;
    int hybrid_type = 1;
    int steps = 12;
    Index tile{128, 16, 8};

    // Those that are stored.
    std::vector<Index> offsets() const;
    double coefficient(const Index &cell, const Index &offset) const;

    // Calls `visit(the other cell, its offset, the coefficient)` for a whole row of the matrix.
    void
    for_each_entry(const Index &cell,
                   const std::function<void(const Index &, const Index &, double)> &visit) const;
    double rhs(const Index &cell) const;
    double guess(const Index &cell) const;

    // |b - A x| / |b|, for x on the bounds.
    double true_residual(const std::vector<double> &x) const;
    // Call after changing `boxes`.
    void mark_cells();
    std::string describe() const;

private:
    Index beside(const Index &cell, const Index &offset) const;
    double coupling(const Index &cell, const Index &offset) const;
    bool is_solid(const Index &cell) const;
    double shape_factor(const Index &cell, const Index &offset) const;
    double conductivity(const Index &cell) const;
    double width(int axis, int index) const;
    double one_way_coupling(const Index &cell, const Index &offset) const;
    double diagonal(const Index &cell) const;

    std::vector<bool> in_grid_;
};

inline bool uses(const Problem &problem, Method method) {
    return problem.solver == method || problem.preconditioner == method;
}

inline bool has_multigrid(const Problem &problem) {
    return uses(problem, Method::pfmg) || uses(problem, Method::smg) ||
           uses(problem, Method::sparse_msg);
}

// Cuts a box at random, `depth` times over, so that the parts do not line up.
void cut(Random &random, const Box &box, int depth, int ndim, std::vector<Box> &boxes);

// Uneven boxes, some one cell thick, with holes, a negative origin, idle ranks and periodic axes.
Problem random_grid(unsigned seed, int ndim, int longest_side);

// Such a grid, with any solver that stock hypre can run on it.
Problem random_problem(unsigned seed);

// Such a grid, with any of the settings that the fused cycle covers.
Problem random_pfmg_problem(unsigned seed);

// Big enough for threads: `side` cubed cells in 4 x 4 x 4 patches, solved by PCG with PFMG.
Problem cube_problem(int side);
