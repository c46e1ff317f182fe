// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/multigrid/hierarchy.hpp"

#include "ep/runtime/context.hpp"

namespace hypre_ep {
namespace {

void read_boxes(Geometry &level, hypre_StructGrid *grid, hypre_StructGrid *finer) {
    level.grid = grid;
    HYPRE_Int above = 0;
    for (HYPRE_Int box = 0; box < hypre_StructGridNumBoxes(grid); ++box) {
        level.boxes.push_back(region_of(hypre_StructGridBox(grid, box)));
        while (finer != nullptr &&
               hypre_StructGridIDs(finer)[above] != hypre_StructGridIDs(grid)[box]) {
            ++above;
        }
        level.finer_box.push_back(above);
    }
    for (int axis = 0; axis < hypre_StructGridNDim(grid); ++axis) {
        level.has_odd_period = level.has_odd_period || is_odd(hypre_StructGridPeriodic(grid)[axis]);
    }
}

bool is_zero(hypre_StructMatrix *matrix, const Geometry &level, int entry) {
    bool zero = true;
    for (size_t box = 0; box < level.boxes.size(); ++box) {
        const auto coefficients = coefficients_of(matrix, static_cast<HYPRE_Int>(box),
                                                  as_real(hypre_StructMatrixData(matrix)));
        for_each_row(
            level.boxes[box],
            [&](HYPRE_Int length, const Real *values) {
                zero = zero &&
                       std::all_of(values, values + length, [](Real value) { return value == 0; });
            },
            coefficients.of(entry));
    }
    return zero;
}

// hypre stores 19 points below a 7-point level, and four of them are zero throughout.
void drop_zero_entries(hypre_StructMatrix *matrix, Geometry &level) {
    Shape &shape = level.shape;
    int kept = 0;
    for (int e = 0; e < shape.count; ++e) {
        if (!is_zero(matrix, level, shape.entry[e])) {
            std::swap(shape.offset[kept], shape.offset[e]);
            shape.entry[kept++] = shape.entry[e];
        }
    }
    shape.count = kept;
}

ptrdiff_t count_nonzeros(const Region &region, const View<Real> &values) {
    ptrdiff_t zeros = 0;
    for_each_row(
        region,
        [&](HYPRE_Int length, const Real *row) { zeros += std::count(row, row + length, 0); },
        values);
    return region.cells() - zeros;
}

// Stock then reads a ghost of its scratch vector, with whatever another level left there. Only its
// own cycle gives those iterates.
bool interpolates_from_outside(const Geometry &level, hypre_StructMatrix *interpolation) {
    const int axis = level.axis;
    ptrdiff_t unmatched_weights = 0;
    for (HYPRE_Int box = 0; box < static_cast<HYPRE_Int>(level.boxes.size()); ++box) {
        const auto weights =
            coefficients_of(interpolation, box, as_real(hypre_StructMatrixData(interpolation)));
        for_each_odd_face(
            level.boxes[box], axis, [&](int side, const Region &beyond, HYPRE_Int at) {
                const auto weights_towards = [&](const Region &part) {
                    return part.empty() ? 0
                                        : count_nonzeros(part.with(axis, at, at), weights.of(side));
                };
                unmatched_weights += weights_towards(beyond);
                for (const Piece &ghost : level.for_interpolation.ghosts_of(box)) {
                    unmatched_weights -= weights_towards(ghost.region.meet(beyond));
                }
            });
    }
    return unmatched_weights > 0;
}

} // namespace

const char *read_matrix(hypre_StructMatrix *matrix, Shape &shape) {
    if (!settings().fused) {
        return "HYPRE_EP_FUSED is 0";
    }
    if (!values_can_fuse) {
        return "hypre's values are neither double nor float";
    }
    if (hypre_GetActualMemLocation(hypre_StructMatrixMemoryLocation(matrix)) != hypre_MEMORY_HOST &&
        !device::in_use()) {
        return "the data is on a device, and hypre does not run on it with plain CUDA";
    }
    if (hypre_StructMatrixConstantCoefficient(matrix) != 0) {
        return "the matrix has constant coefficients";
    }
    return shape.read(hypre_StructMatrixStencil(matrix))
               ? nullptr
               : "the stencil is not a centre with some of its 26 neighbours";
}

const char *agree_on_obstacle(const char *obstacle, MPI_Comm comm) {
    const bool on_device = device::in_use();
    HYPRE_Int here[] = {obstacle != nullptr ? 1 : 0, on_device ? 1 : 0, on_device ? 0 : 1};
    HYPRE_Int anywhere[3];
    hypre_MPI_Allreduce(here, anywhere, 3, HYPRE_MPI_INT, hypre_MPI_MAX, comm);
    if (here[0] != anywhere[0]) {
        return "another rank cannot fuse, or has it switched off";
    }
    const bool mixed = anywhere[1] != 0 && anywhere[2] != 0;
    return obstacle == nullptr && mixed ? "only some ranks use a device" : obstacle;
}

Hierarchy::~Hierarchy() {
    for (Geometry *level : levels) {
        destroy(level);
    }
}

const char *Hierarchy::build(hypre_PFMGData &pfmg, const HYPRE_Real *jacobi_weights,
                             HYPRE_Int bottom_side) {
    solver = &pfmg;
    comm = hypre_StructMatrixComm(pfmg.A_l[0]);
    relax_type = pfmg.relax_type;
    bottom_sweeps = std::min(4 * pfmg.num_levels, bottom_side);
    for (HYPRE_Int number = 0; number < pfmg.num_levels; ++number) {
        levels.push_back(create<Geometry>());
        Geometry &level = *levels.back();
        if (const char *obstacle = read_matrix(pfmg.A_l[number], level.shape)) {
            return obstacle;
        }
        const bool bottom = number == pfmg.num_levels - 1;
        level.axis = bottom ? -1 : static_cast<int>(pfmg.cdir_l[number]);
        level.smooths = pfmg.active_l[number] != 0;
        if (relax_type == 1 && !bottom) {
            level.weight = static_cast<Real>(pfmg.usr_jacobi_weight != 0 ? pfmg.jacobi_weight
                                                                         : jacobi_weights[number]);
        }
        if (relax_type >= 2 && level.shape.count > 2 * hypre_StructGridNDim(pfmg.grid_l[0])) {
            return "red-black sweeps need a 5- or 7-point stencil";
        }
        read_boxes(level, pfmg.grid_l[number], number > 0 ? pfmg.grid_l[number - 1] : nullptr);
        // A device's cycle plans its own ghosts, and the host may not read its values.
        if (device::in_use()) {
            continue;
        }
        if (number == 1 && level.smooths) {
            drop_zero_entries(pfmg.A_l[number], level);
        }
        level.matrix.view(pfmg.A_l[number]);
        if (!bottom) {
            level.interpolation.view(pfmg.P_l[number]);
        }
        if (!plan_ghosts(number, [&](Links &links, hypre_StructStencil *stencil) {
                links.find(level.grid, stencil);
            })) {
            return boxes_overlap;
        }
        if (!bottom && interpolates_from_outside(level, pfmg.P_l[number])) {
            return points_out_of_grid;
        }
    }
    if (relax_type < 0 || relax_type > 3) {
        return "the relaxation type is unknown";
    }
    return pfmg.num_levels == 1 ? "the grid cannot be coarsened" : nullptr;
}

} // namespace hypre_ep
