// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/multigrid/device_cycle.hpp"

#include "ep/halo/start_ghosts.hpp"
#include "ep/multigrid/device_outward_weights.hpp"
#include "ep/runtime/phase.hpp"

namespace hypre_ep {
namespace {

hypre_StructVector *vector_like(hypre_StructVector *model) {
    hypre_StructVector *vector =
        hypre_StructVectorCreate(hypre_StructVectorComm(model), hypre_StructVectorGrid(model));
    hypre_StructVectorSetNumGhost(vector, hypre_StructVectorNumGhost(model));
    hypre_StructVectorInitialize(vector);
    return vector;
}

// Calls `work(a sum, or null if none is wanted)`, and returns the sum.
template <class Work>
Real summed(bool wanted, const Work &work) {
    if (!wanted) {
        work(nullptr);
        return 0;
    }
    device::Sum sum;
    work(&sum);
    return static_cast<Real>(sum.total());
}

} // namespace

DeviceCycle::Level::~Level() {
    hypre_StructVectorDestroy(spare);
    hypre_CommPkgDestroy(coarse_to_ghosts);
}

DeviceCycle::~DeviceCycle() {
    std::for_each(levels_.begin(), levels_.end(), destroy<Level>);
}

const char *DeviceCycle::build(Hierarchy &hierarchy) {
    solver_ = hierarchy.solver;
    bottom_sweeps_ = hierarchy.bottom_sweeps;
    for (size_t number = 0; number < hierarchy.levels.size(); ++number) {
        levels_.push_back(create<Level>());
        Level &level = *levels_.back();
        level.number = number;
        level.geometry = hierarchy.levels[number];
        level.a = solver_->A_l[number];
        level.b = solver_->b_l[number];
        level.x = solver_->x_l[number];
        level.spare = vector_like(level.x);
    }
    device::Sum outward_weights;
    for (size_t number = 0; number + 1 < levels_.size(); ++number) {
        if (const char *obstacle = plan_interpolation(*levels_[number], outward_weights)) {
            return obstacle;
        }
    }
    return outward_weights.total() > 0 ? points_out_of_grid : nullptr;
}

// Stock injects the coarse values into a fine vector and exchanges that. This sends the same
// messages straight from the coarse vector, so that one launch can interpolate and correct.
const char *DeviceCycle::plan_interpolation(Level &level, device::Sum &outward_weights) const {
    const Geometry &fine = *level.geometry;
    const Level &coarse = *levels_[level.number + 1];
    const auto boxes = static_cast<HYPRE_Int>(fine.boxes.size());
    level.coarse_box.resize(boxes);
    std::fill(level.coarse_box.begin(), level.coarse_box.end(), device::no_box);
    for (size_t box = 0; box < coarse.geometry->boxes.size(); ++box) {
        level.coarse_box[coarse.geometry->finer_box[box]] = static_cast<HYPRE_Int>(box);
    }

    hypre_StructMatrix *weights = solver_->P_l[level.number];
    hypre_CommInfo *info = nullptr;
    hypre_CreateCommInfoFromStencil(fine.grid, hypre_StructMatrixStencil(weights), &info);
    bool overlap = false;
    for (HYPRE_Int box = 0; box < boxes; ++box) {
        const hypre_BoxArray *filled = hypre_BoxArrayArrayBoxArray(info->recv_boxes, box);
        for (HYPRE_Int i = 0; i < hypre_BoxArraySize(filled); ++i) {
            overlap |= !fine.boxes[box].meet(region_of(hypre_BoxArrayBox(filled, i))).empty();
        }
        count_outward_weights(
            fine.boxes[box], fine.axis, filled,
            coefficients_of(weights, box, as_real(hypre_StructMatrixData(weights))),
            outward_weights);
    }

    hypre_Index origin;
    hypre_Index stride;
    hypre_SetIndex(origin, 0);
    hypre_SetIndex(stride, 1);
    stride[fine.axis] = 2;
    hypre_CommInfoProjectSend(info, origin, stride);
    hypre_CommInfoProjectRecv(info, origin, stride);
    hypre_SetIndex(info->send_stride, 1);

    // The coarse vector's boxes under their fine numbers. A lost one is empty, and takes no room.
    hypre_BoxArray *coarse_space = hypre_BoxArrayCreate(boxes, hypre_StructGridNDim(fine.grid));
    for (HYPRE_Int box = 0; box < boxes; ++box) {
        hypre_Box *room = hypre_BoxArrayBox(coarse_space, box);
        hypre_SetIndex(room->imin, 0);
        hypre_SetIndex(room->imax, -1);
        if (level.coarse_box[box] != device::no_box) {
            hypre_CopyBox(hypre_StructVectorBox(coarse.x, level.coarse_box[box]), room);
        }
        const hypre_BoxArray *sent = hypre_BoxArrayArrayBoxArray(info->send_boxes, box);
        for (HYPRE_Int i = 0; i < hypre_BoxArraySize(sent); ++i) {
            hypre_Box *part = hypre_BoxArrayBox(sent, i);
            part->imin[fine.axis] = coarse_index(part->imin[fine.axis]);
            part->imax[fine.axis] = coarse_index(part->imax[fine.axis]);
        }
    }
    hypre_CommPkgCreate(info, coarse_space, hypre_StructVectorDataSpace(level.spare), 1, nullptr, 0,
                        hypre_StructGridComm(fine.grid), &level.coarse_to_ghosts);
    hypre_BoxArrayDestroy(coarse_space);
    hypre_CommInfoDestroy(info);
    return overlap ? boxes_overlap : nullptr;
}

void DeviceCycle::set_system(hypre_StructMatrix *matrix, hypre_StructVector *b,
                             hypre_StructVector *x, bool x_is_callers) {
    Level &finest = *levels_[0];
    finest.a = matrix;
    finest.b = b;
    finest.x = x;
    if (std::exchange(spare_has_callers_ghosts_, x_is_callers) || x_is_callers) {
        device::copy(hypre_StructVectorData(x),
                     hypre_StructVectorDataSize(finest.spare) * sizeof(HYPRE_Complex),
                     hypre_StructVectorData(finest.spare));
    }
}

void DeviceCycle::refresh_ghosts(const Level &level) const {
    hypre_FinalizeIndtComputations(
        start_ghosts(solver_->matvec_data_l[level.number], level.iterate));
}

device::Interpolation DeviceCycle::fetch_coarse_values(const Level &level) const {
    hypre_StructVector *coarse = levels_[level.number + 1]->x;
    hypre_CommHandle *handle = nullptr;
    hypre_InitializeCommunication(level.coarse_to_ghosts, hypre_StructVectorData(coarse),
                                  hypre_StructVectorData(level.spare), 0, 0, &handle);
    hypre_FinalizeCommunication(handle);
    return {solver_->P_l[level.number], level.geometry->axis, coarse, level.coarse_box.data(),
            level.spare};
}

// The last sweep adds b times its result to `sum`.
void DeviceCycle::sweep(Level &level, HYPRE_Int sweeps, device::Sum *sum) const {
    for (; sweeps > 0; --sweeps) {
        const Phase phase("Relaxation");
        refresh_ghosts(level);
        hypre_StructVector *next = level.iterate == level.x ? level.spare : level.x;
        device::sweep(level.system(), level.geometry->weight, level.iterate, next,
                      sweeps == 1 ? sum : nullptr);
        level.iterate = next;
    }
}

void DeviceCycle::sweep_from_zero(Level &level, HYPRE_Int sweeps) const {
    if (sweeps == 0) {
        hypre_StructVectorSetConstantValues(level.iterate = level.x, 0.0);
        return;
    }
    {
        const Phase phase("Relaxation");
        level.iterate = level.before(sweeps - 1);
        device::sweep_from_zero(level.system(), level.geometry->weight, level.iterate);
    }
    sweep(level, sweeps - 1, nullptr);
}

void DeviceCycle::sweep_red_black(Level &level, HYPRE_Int sweeps, bool from_zero) const {
    const Phase phase("Relaxation");
    void *relaxation = solver_->relax_data_l[level.number];
    hypre_PFMGRelaxSetMaxIter(relaxation, sweeps);
    hypre_PFMGRelaxSetZeroGuess(relaxation, from_zero ? 1 : 0);
    hypre_PFMGRelax(relaxation, level.a, level.b, level.iterate = level.x);
}

void DeviceCycle::smooth_for_residual(Level &level, Guess guess, device::Sum *sum) const {
    const HYPRE_Int sweeps = solver_->num_pre_relax;
    if (is_red_black()) {
        // With an odd period, a sweep from zero reads what x held.
        if (guess == Guess::cleared && level.geometry->has_odd_period) {
            hypre_StructVectorSetConstantValues(level.x, 0.0);
        }
        hypre_PFMGRelaxSetPreRelax(solver_->relax_data_l[level.number]);
        sweep_red_black(level, sweeps, guess != Guess::given);
    } else if (guess == Guess::given) {
        level.iterate = level.x;
        sweep(level, sweeps, nullptr);
    } else {
        sweep_from_zero(level, sweeps);
    }
    const Phase phase("Residual");
    refresh_ghosts(level);
    device::residual(level.system(), level.iterate, solver_->r_l[level.number], sum);
}

// Where x is still zero, b is the residual. It is copied, since a coarse b has no ghosts.
void DeviceCycle::restrict_from(const Level &level) const {
    const Phase phase("Restriction");
    const size_t number = level.number;
    hypre_StructVector *residual = solver_->r_l[number];
    if (level.iterate == nullptr) {
        hypre_StructCopy(level.b, residual);
    }
    hypre_SemiRestrict(solver_->restrict_data_l[number], solver_->RT_l[number], residual,
                       levels_[number + 1]->b);
}

// Adds b times the new x to `sum`.
void DeviceCycle::ascend(Level &level, device::Sum *sum) const {
    const Phase on_level(level.number);
    const HYPRE_Int sweeps = level.geometry->smooths ? solver_->num_post_relax : 0;
    const HYPRE_Int jacobi_sweeps = is_red_black() ? 0 : sweeps;
    {
        const Phase phase("Interpolation");
        hypre_StructVector *corrected = level.before(jacobi_sweeps);
        device::correct(fetch_coarse_values(level), level.iterate, corrected, nullptr);
        level.iterate = corrected;
    }
    sweep(level, jacobi_sweeps, sum);
    if (sweeps > jacobi_sweeps) {
        hypre_PFMGRelaxSetPostRelax(solver_->relax_data_l[level.number]);
        sweep_red_black(level, sweeps, false);
    }
    if (sum != nullptr && jacobi_sweeps == 0) {
        device::dot(level.b, level.x, *sum);
    }
}

Real DeviceCycle::descend_finest(Guess guess, bool sum_residual_squared) {
    const Phase on_level(levels_[0]->number);
    return summed(sum_residual_squared,
                  [&](device::Sum *sum) { smooth_for_residual(*levels_[0], guess, sum); });
}

void DeviceCycle::visit_coarse_levels() {
    Level &bottom = *levels_.back();
    for (size_t number = 0; number < bottom.number; ++number) {
        const Phase on_level(number);
        Level &level = *levels_[number];
        if (number > 0) {
            level.iterate = nullptr;
            if (level.geometry->smooths) {
                smooth_for_residual(level, Guess::zero, nullptr);
            }
        }
        restrict_from(level);
    }
    {
        const Phase on_level(bottom.number);
        sweep_from_zero(bottom, bottom.geometry->smooths ? bottom_sweeps_ : 0);
    }
    for (size_t number = bottom.number - 1; number > 0; --number) {
        ascend(*levels_[number], nullptr);
    }
}

Real DeviceCycle::ascend_finest(bool sum_rhs_times_x) {
    return summed(sum_rhs_times_x, [&](device::Sum *sum) { ascend(*levels_[0], sum); });
}

void DeviceCycle::stop_early() {
    const Level &finest = *levels_[0];
    if (finest.iterate != finest.x) {
        hypre_StructCopy(finest.iterate, finest.x);
    }
}

Real DeviceCycle::sum_correction_squared(bool with_x) {
    const Level &finest = *levels_[0];
    return summed(true, [&](device::Sum *sum) {
        device::correct(fetch_coarse_values(finest), with_x ? finest.iterate : nullptr, nullptr,
                        sum);
    });
}

} // namespace hypre_ep
