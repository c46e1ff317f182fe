// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/fused/pfmg/host/single_precision.hpp"

#include "ep/fused/kernels/narrowing.hpp"
#include "ep/fused/pfmg/levels/scaling.hpp"
#include "ep/grid/huge_pages.hpp"
#include "ep/loops/tiles.hpp"

#include <cmath>

namespace hypre_ep {
namespace {

// Of the magnitudes of `values_of(box)` on this rank's boxes.
template <class ValuesOf>
Range range_on(const LevelGeometry &level, const ValuesOf &values_of) {
    Real least = std::numeric_limits<Real>::max();
    Real most = 0;
    for (size_t box = 0; box < level.boxes.size(); ++box) {
        for_each_row(
            level.boxes[box],
            [&](Int length, const Real *values) {
                Real low = least;
                Real high = most;
#pragma omp simd reduction(min : low) reduction(max : high)
                for (Int i = 0; i < length; ++i) {
                    const Real size = std::fabs(values[i]);
                    low = size < low ? size : low;
                    high = size > high ? size : high;
                }
                least = low;
                most = high;
            },
            values_of(static_cast<Int>(box)));
    }
    return {least, most};
}

Range diagonal_range(const Operator &matrix, const LevelGeometry &level) {
    return range_on(level, [&](Int box) { return matrix[box].of(level.stencil.centre); });
}

} // namespace

// Calls `visit(values, count, factor, scratch)` for each plane. Interpolation weights are ratios,
// and need no scaling.
template <class Visit>
void SinglePrecision::for_each_coarse_matrix(const Visit &visit) const {
    const OwnedList<LevelGeometry> &levels = hierarchy_->levels;
    const auto count = static_cast<Int>(2 * (levels.size() - 1));
    // One of each, then the next level's: the first two shares of a team get about the same work.
    parallel_for(count, [&](Int begin, Int end) {
        for (Int task = begin; task < end; ++task) {
            const Int place = task < count / 2 ? 2 * task : 2 * (task - count / 2) + 1;
            const bool is_operator = place < count / 2;
            const Operator &matrix =
                is_operator ? levels[place + 1]->matrix : levels[place - count / 2]->interpolation;
            Array<Real> scratch;
            matrix.for_each_plane([&](Real *values, ptrdiff_t plane) {
                scratch.resize(plane);
                visit(values, plane, is_operator ? matrix_factor_ : 1, scratch.data());
            });
        }
    });
}

const char *SinglePrecision::narrow(Hierarchy &hierarchy) {
    hierarchy_ = &hierarchy;
    const Scaling scaling = choose_scaling(
        hierarchy, [](const LevelGeometry &level) { return diagonal_range(level.matrix, level); });
    if (scaling.obstacle != nullptr) {
        return scaling.obstacle;
    }
    matrix_factor_ = scaling.factor;
    for_each_coarse_matrix(narrow_in_place);
    cycle_.build(hierarchy);
    bool &bottom_smooths = hierarchy.levels.back()->smooths;
    bottom_smooths_ = std::exchange(bottom_smooths, bottom_smooths && !scaling.bottom_is_noise);
    return nullptr;
}

void SinglePrecision::widen() {
    for_each_coarse_matrix(widen_in_place);
    hierarchy_->levels.back()->smooths = bottom_smooths_;
}

bool SinglePrecision::copy_finest(const Matrix &finest) {
    const auto count = static_cast<Int>(finest.size);
    if (finest_values_.size() != static_cast<size_t>(count)) {
        finest_values_.assign_zeros(count);
        advise_huge_pages(finest, finest_values_.data(), sizeof(float));
    }
    Tiles(count, count).run([&](Int first, Int last) {
        const Real *from = finest.data + first;
        float *to = finest_values_.data() + first;
        if (!all_zero(from, last - first) || !all_zero(to, last - first)) {
            hypre_ep::narrow(from, last - first, matrix_factor_, to);
        }
    });
    Operator matrix;
    matrix.view(finest);
    const Range range = diagonal_range(matrix, *hierarchy_->levels[0]);
    // In this form nothing overflows, not even the range of a rank with no cells.
    return range.most / widest_range <= 1 / matrix_factor_ &&
           range.least >= 1 / matrix_factor_ / widest_range;
}

float *SinglePrecision::copy_of(const Matrix &finest) {
    if (!std::exchange(copy_is_current_, true)) {
        copy_fits_ = copy_finest(finest);
    }
    return copy_fits_ ? finest_values_.data() : nullptr;
}

const char *SinglePrecision::agree_on_copy(const Matrix &finest) {
    const char *too_wide = "the matrix's scale has moved too far since Setup";
    copy_of(finest);
    return agree_on_obstacle(copy_fits_ ? nullptr : too_wide, hierarchy_->comm) != nullptr
               ? too_wide
               : nullptr;
}

Real SinglePrecision::largest_value(const Vector &vector) const {
    HYPRE_Real here = range_on(*hierarchy_->levels[0], [&](Int box) { return vector[box]; }).most;
    HYPRE_Real anywhere = 0;
    hypre_MPI_Allreduce(&here, &anywhere, 1, HYPRE_MPI_REAL, hypre_MPI_MAX, hierarchy_->comm);
    return static_cast<Real>(anywhere);
}

VCycle<float> *SinglePrecision::cycle_for(const Matrix &finest, const Vector &b, const Vector &x,
                                          Real b_squared) {
    const Real size = std::isnormal(b_squared) ? std::sqrt(b_squared) : largest_value(b);
    if (size != 0 && !std::isnormal(size)) {
        return nullptr;
    }
    const Real b_size = size == 0 ? 1 : power_of_two_near(size);
    cycle_.set_system(finest, finest_values_.data(), b, x);
    cycle_.caller.b_factor = 1 / b_size;
    cycle_.caller.x_factor = b_size * matrix_factor_;
    return &cycle_;
}

} // namespace hypre_ep
