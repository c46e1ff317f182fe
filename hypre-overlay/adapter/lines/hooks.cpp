// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/adapter/lines/hooks.h"

#include "_hypre_struct_ls.h"
#include "ep/adapter/views.hpp"
#include "ep/fused/kernels/contrast.hpp"
#include "ep/fused/kernels/obstacles.hpp"
#include "ep/fused/kernels/product.hpp"
#include "ep/fused/smg/plane_cycle.hpp"
#include "ep/runtime/context.hpp"
#include "smg.h"

using namespace hypre_ep;

namespace {

using Lines = OwnedList<LineRelaxation>;

// A larger plane does not stay in the cache, and is better shared among threads.
constexpr ptrdiff_t max_plane_cells = 1 << 17;

Lattice lattice_of(const HYPRE_Int *index, const HYPRE_Int *stride) {
    return {{index[0], index[1], index[2]}, {stride[0], stride[1], stride[2]}};
}

// SMG's masks may lack a centre, and do not say that their coefficients are constant.
bool is_readable(Matrix matrix) {
    const auto *object = static_cast<hypre_StructMatrix *>(matrix.handle);
    matrix.is_constant = hypre_StructMatrixDataConstSize(object) > 0;
    matrix.stencil.entries += matrix.stencil.centre < 0 ? 1 : 0;
    matrix.stencil.centre = std::max(matrix.stencil.centre, 0);
    return !device::in_use() && !StockRounding::applies() && obstacle_to_fusing(matrix) == nullptr;
}

void fill_ghosts(hypre_ComputePkg *ghosts, hypre_StructVector *x) {
    hypre_CommHandle *handle = nullptr;
    hypre_InitializeIndtComputations(ghosts, hypre_StructVectorData(x), &handle);
    hypre_FinalizeIndtComputations(handle);
}

Region bounds_of(hypre_StructMatrix *matrix) {
    return region_of(hypre_StructGridBoundingBox(hypre_StructMatrixGrid(matrix)));
}

// Whether each of this rank's boxes reaches from one end of the grid to the other.
bool spans(hypre_StructMatrix *matrix, int axis) {
    const Grid grid = view_of(matrix).grid;
    bool whole = grid.period[axis] == 0;
    for_each_box(grid.boxes, [&](HYPRE_Int /*box*/, const Region &cells) {
        whole = whole && cells.size(axis) == bounds_of(matrix).size(axis);
    });
    return whole;
}

// Otherwise stock's coarse lines overlap their periodic images, and its line solves are not exact.
bool fits_periods(const Lattice &lines, const Grid &grid, const Region &bounds) {
    const auto fits = [&](int axis) {
        const HYPRE_Int period = grid.period[axis];
        return period == 0 ||
               (period == bounds.size(axis) && (period == 1 || period % lines.stride[axis] == 0));
    };
    return fits(1) && fits(2);
}

const char *obstacle_to_lines(hypre_StructMatrix *along, const HYPRE_Int *stride) {
    constexpr HYPRE_Int min_line_cells = 16; // shorter ones gain little
    const Region bounds = bounds_of(along);
    if (StockRounding::applies()) {
        return "the couplings span so many decades that rounding decides the coarse levels";
    }
    if (!is_readable(view_of(along)) || stride[0] != 1) {
        return "they cannot be fused";
    }
    if (!spans(along, 0)) {
        return "the lines along x are periodic, or cut between boxes";
    }
    // A bundle's idle lanes take as much memory as the others.
    if (bounds.size(1) <= lines_per_bundle && bounds.size(0) > max_plane_cells / 16) {
        return "a plane's lines are few and long";
    }
    return bounds.size(0) < min_line_cells ? "the lines along x are too short" : nullptr;
}

} // namespace

HYPRE_Int hypre_EPSMGResidual(hypre_ComputePkg *ghosts, hypre_Index base_index,
                              hypre_Index base_stride, hypre_StructMatrix *A, hypre_StructVector *x,
                              hypre_StructVector *b, hypre_StructVector *r) {
    const Matrix a = view_of(A);
    const Vector solution = view_of(x);
    const Vector rhs = view_of(b);
    const Vector residual = view_of(r);
    // Setup lets r share b's memory.
    if (!is_readable(a) || base_stride[0] != 1 ||
        (rhs.data == residual.data && a.stencil.count > max_entries_per_sweep)) {
        return 0;
    }
    fill_ghosts(ghosts, x);
    const Lattice base = lattice_of(base_index, base_stride);
    for_each_box(a.grid.boxes, [&](HYPRE_Int box, const Region &cells) {
        sum_over_planes(base.numbers_in(cells), [&](const Region &numbers) {
            PlaneStencil<Real> stencil = stencil_on(a, solution, box, base.cells_of(numbers));
            stencil.every(base.stride[1]);
            a.stencil.centre >= 0 ? stencil.residual(rhs[box], residual[box])
                                  : stencil.subtract_neighbours(rhs[box], residual[box]);
            return Real(0);
        });
    });
    return 1;
}

void *hypre_EPSMGLinesCreate(hypre_StructMatrix *A_sol, hypre_Index base_index,
                             hypre_Index base_stride, HYPRE_Int num_spaces,
                             const HYPRE_Int *space_indices, const HYPRE_Int *space_strides) {
    const Matrix along = view_of(A_sol);
    const Region bounds = bounds_of(A_sol);
    Owned<Lines> lines = make<Lines>();
    const char *obstacle = obstacle_to_lines(A_sol, base_stride);
    for (HYPRE_Int space = 0; obstacle == nullptr && space < num_spaces; ++space) {
        Lattice lattice = lattice_of(base_index, base_stride);
        lattice.index[1] = space_indices[space];
        lattice.stride[1] = space_strides[space];
        if (lattice.stride[1] == 1 && bounds.size(1) > 1) {
            obstacle = "the bottom level has several lines";
        } else if (!fits_periods(lattice, along.grid, bounds)) {
            obstacle = "a period is no power of two";
        } else if (!lines->add().set_up(along, lattice)) {
            obstacle = "a line is singular, or has a coefficient that points out of the grid";
        }
    }
    obstacle = agree_on_obstacle(obstacle, along.grid.comm);
    if (obstacle != nullptr) {
        report_once(along.grid.comm, "SMG: stock line solves, on some or all levels: %s", obstacle);
        return nullptr;
    }
    report_once(along.grid.comm, "SMG: fused line solves");
    return lines.release();
}

void hypre_EPSMGLinesRelax(void *lines, HYPRE_Int space, hypre_ComputePkg *ghosts,
                           hypre_StructMatrix *A_sol, hypre_StructMatrix *A_rem,
                           hypre_StructVector *b, hypre_StructVector *x) {
    fill_ghosts(ghosts, x);
    (*static_cast<Lines *>(lines))[space]->relax({view_of(A_sol), view_of(A_rem)}, view_of(b),
                                                 view_of(x));
}

void hypre_EPSMGLinesDestroy(void *lines) {
    const Owned<Lines> owner(static_cast<Lines *>(lines));
}

// No message belongs to a whole plane, so each rank decides for itself.
HYPRE_Int hypre_EPSMGCyclePlanes(void *smg_data) {
    auto &smg = *static_cast<hypre_SMGData *>(smg_data);
    if (smg.cdir != 1 || smg.max_iter != 1 || smg.tol > 0 || smg.num_levels < 2 ||
        !spans(smg.A_l[0], 1) || bounds_of(smg.A_l[0]).plane(0).cells() > max_plane_cells) {
        return 0;
    }
    Array<PlaneLevel> levels;
    for (HYPRE_Int level = 0; level < smg.num_levels; ++level) {
        hypre_StructMatrix *along = nullptr;
        hypre_StructMatrix *across = nullptr;
        const auto *lines =
            static_cast<Lines *>(hypre_SMGRelaxLines(smg.relax_data_l[level], &along, &across));
        if (lines == nullptr || !is_readable(view_of(smg.A_l[level]))) {
            return 0;
        }
        levels.push_back({view_of(smg.A_l[level]),
                          {view_of(along), view_of(across)},
                          level + 1 < smg.num_levels ? view_of(smg.PT_l[level]) : Matrix(),
                          {(*lines)[0], lines->back()}});
    }
    cycle_on_planes({levels.begin(), levels.end()}, lattice_of(smg.base_index, smg.base_stride),
                    {smg.num_pre_relax, smg.num_post_relax}, smg.zero_guess != 0,
                    view_of(smg.b_l[0]), view_of(smg.x_l[0]));
    smg.num_iterations = 1;
    return 1;
}
