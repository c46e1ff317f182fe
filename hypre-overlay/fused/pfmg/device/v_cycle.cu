// SPDX-License-Identifier: Apache-2.0 OR MIT
// With one Jacobi sweep each way a level takes five launches, and the small levels share one.
#include "ep/fused/pfmg/device/v_cycle.hpp"

#include "ep/device/one_block.hpp"
#include "ep/fused/kernels/device/operators.hpp"
#include "ep/fused/kernels/device/vector_passes.hpp"
#include "ep/halo/transports/copy_terms.hpp"

namespace hypre_ep {

using namespace device;

namespace {

constexpr int red = 1; // in stock's sweeps

// One block takes longer than a launch for more cells than this.
constexpr int most_cells_in_block = 2048;

template <class C>
using SmallLevels = OneBlock<Cells<ApplyStencil<C>>, Cells<RelaxFromZero<C>>, Cells<Restrict<C>>,
                             Cells<Correct<C>>, Cells<Assign>, CopyCells<Real>>;

template <class Boxes>
using CoefficientOf = std::remove_pointer_t<decltype(std::declval<Boxes>()[0].layout.data)>;

View<Real> view_if_given(const Vector *vector, Int box) {
    return vector != nullptr ? (*vector)[box] : View<Real>{};
}

void assign(const Vector *in, const Vector &out) {
    for_each_cell(out.boxes, [&](Int box) { return Assign{view_if_given(in, box), out[box]}; });
}

// Calls `work(a place on the device, or null if no sum is wanted)`, and returns the sum.
template <class Work>
Real summed(bool wanted, const Work &work) {
    if (wanted) {
        return sum_of<Real>(work);
    }
    work(nullptr);
    return 0;
}

} // namespace

// The cores are computed while the iterate's ghosts travel.
void DeviceVCycle::apply_stencil(const DeviceLevel &level, StencilPass pass, const Vector &out,
                                 Real weight, int colour, Real *sum) {
    const Vector &x = *level.iterate;
    level.matrix.with_coefficients([&](const auto &a) {
        const auto body_of = [&](Int box) {
            return ApplyStencil<CoefficientOf<decltype(a)>>(pass, level.geometry->stencil, a[box],
                                                            level.b[box], x[box], out[box], weight);
        };
        exchange_.start(level.for_stencil, x.data, x.data, false);
        for_each_cell(level.parts.core, body_of, sum, colour);
        exchange_.finish();
        for_each_cell(level.parts.surface, body_of, sum, colour);
    });
}

void DeviceVCycle::start_from_zero(const DeviceLevel &level, Real weight, int colour) {
    const Phase phase("Relaxation");
    level.matrix.with_coefficients([&](const auto &a) {
        for_each_cell(
            level.x.boxes,
            [&](Int box) {
                return RelaxFromZero<CoefficientOf<decltype(a)>>{
                    a[box].of(level.geometry->stencil.centre), level.b[box], (*level.iterate)[box],
                    weight};
            },
            nullptr, colour);
    });
}

// The last sweep adds <b, its result> to `sum`.
void DeviceVCycle::sweep(DeviceLevel &level, Int sweeps, Real *sum) {
    for (; sweeps > 0; --sweeps) {
        const Phase phase("Relaxation");
        apply_stencil(level, StencilPass::relax, *level.other(), level.geometry->weight,
                      both_colours, sweeps == 1 ? sum : nullptr);
        level.iterate = level.other();
    }
}

// The same, in place.
void DeviceVCycle::sweep_colours(DeviceLevel &level, Int half_sweeps, int first_colour, Real *sum) {
    for (int colour = first_colour; half_sweeps > 0; --half_sweeps, colour = 1 - colour) {
        const Phase phase("Relaxation");
        apply_stencil(level, StencilPass::relax, level.x, 1, colour,
                      half_sweeps <= 2 ? sum : nullptr);
    }
}

void DeviceVCycle::smooth_from_zero(DeviceLevel &level, Int sweeps) {
    if (sweeps <= 0) {
        assign(nullptr, *(level.iterate = &level.x));
    } else if (hierarchy_.original.is_red_black() && level.geometry->axis >= 0) {
        level.iterate = &level.x;
        start_from_zero(level, 1, red);
        sweep_colours(level, 2 * sweeps - 1, 1 - red, nullptr);
    } else {
        level.iterate = level.before(sweeps - 1);
        start_from_zero(level, level.geometry->weight, both_colours);
        sweep(level, sweeps - 1, nullptr);
    }
}

void DeviceVCycle::smooth_for_residual(DeviceLevel &level, Guess guess, Real *sum) {
    const Int sweeps = hierarchy_.stock.sweeps().down;
    const bool is_red_black = hierarchy_.original.is_red_black();
    if (guess == Guess::given) {
        level.iterate = &level.x;
        is_red_black ? sweep_colours(level, 2 * sweeps, red, nullptr)
                     : sweep(level, sweeps, nullptr);
    } else {
        // Across an odd period, black cells read black ones.
        if (is_red_black && level.geometry->grid.has_odd_period()) {
            assign(nullptr, level.x);
        }
        smooth_from_zero(level, sweeps);
    }
    const Phase phase("Residual");
    apply_stencil(level, StencilPass::residual, *level.other(), 1, both_colours, sum);
}

// Where x is still zero, b is the residual.
void DeviceVCycle::restrict_from(const DeviceLevel &level, Real factor) {
    const Phase phase("Restriction");
    const Vector &residual = level.iterate != nullptr ? *level.other() : level.b;
    exchange_.run(level.for_restriction, residual.data, residual.data);
    level.interpolation.with_coefficients([&](const auto &weights) {
        for_each_cell(level.coarse_b.boxes, [&](Int box) {
            return Restrict<CoefficientOf<decltype(weights)>>{
                {weights[box], level.geometry->axis}, residual[box], level.coarse_b[box], factor};
        });
    });
}

void DeviceVCycle::correct(const DeviceLevel &level, const Vector *x, const Vector *out,
                           Real *sum) {
    const Phase phase("Interpolation");
    exchange_.run(level.for_interpolation, level.coarse_x.data, level.coarse_x.data);
    level.interpolation.with_coefficients([&](const auto &weights) {
        for_each_cell(
            level.x.boxes,
            [&](Int box) {
                return Correct<CoefficientOf<decltype(weights)>>{
                    {weights[box], level.geometry->axis},
                    level.coarse_x[box],
                    view_if_given(x, box),
                    view_if_given(out, box)};
            },
            sum);
    });
}

// Adds <b, the new x> to `sum`.
void DeviceVCycle::ascend(DeviceLevel &level, Real *sum) {
    const Int sweeps = level.geometry->smooths ? std::max<Int>(hierarchy_.stock.sweeps().up, 0) : 0;
    const bool is_red_black = hierarchy_.original.is_red_black();
    const Vector *corrected = level.before(is_red_black ? 0 : sweeps);
    correct(level, std::exchange(level.iterate, corrected), corrected, nullptr);
    if (is_red_black) {
        sweep_colours(level, 2 * sweeps, hierarchy_.original.relax_type == 2 ? 1 - red : red, sum);
    } else {
        sweep(level, sweeps, sum);
    }
    if (sum != nullptr && sweeps == 0) {
        inner_product(level.b, level.x, sum);
    }
}

void DeviceVCycle::record_coarse_levels() {
    const size_t bottom = levels_.size() - 1;
    for (size_t number = 1; number <= bottom; ++number) {
        DeviceLevel &level = levels_[number];
        exchange_.run(level.for_gathering, levels_[number - 1].coarse_b.data, level.b.data);
        level.iterate = nullptr;
        if (number == bottom) {
            smooth_from_zero(level,
                             level.geometry->smooths ? hierarchy_.original.bottom_sweeps : 0);
            break;
        }
        if (level.geometry->smooths) {
            smooth_for_residual(level, Guess::zero, nullptr);
        }
        restrict_from(level, 1);
    }
    for (size_t number = bottom; number > 0; --number) {
        DeviceLevel &level = levels_[number];
        if (number < bottom) {
            ascend(level, nullptr);
        }
        exchange_.run(level.for_scattering, level.x.data, levels_[number - 1].coarse_x.data);
    }
}

void DeviceVCycle::note_new_operators(Real factor) {
    factor_ = factor;
    coarse_levels_.forget();
}

Real DeviceVCycle::descend_finest(Guess guess, bool sum_residual_squared) {
    const Phase on_level(size_t{0});
    return summed(sum_residual_squared,
                  [&](Real *sum) { smooth_for_residual(levels_[0], guess, sum); });
}

void DeviceVCycle::visit_coarse_levels() {
    {
        const Phase on_level(size_t{0});
        restrict_from(levels_[0], factor_);
    }
    const Sweeps sweeps = hierarchy_.stock.sweeps();
    if (const Sweeps before = std::exchange(recorded_sweeps_, sweeps);
        before.down != sweeps.down || before.up != sweeps.up) {
        coarse_levels_.forget();
    }
    const Phase phase("Coarse levels");
    coarse_levels_.run([&] {
        const auto join =
            levels_[1].matrix.is_narrow ? SmallLevels<float>::join : SmallLevels<Real>::join;
        const size_t first = Program::recording->operations.size();
        record_coarse_levels();
        join(first, most_cells_in_block);
    });
}

Real DeviceVCycle::ascend_finest(bool sum_rhs_times_x) {
    const Phase on_level(size_t{0});
    return summed(sum_rhs_times_x, [&](Real *sum) { ascend(levels_[0], sum); });
}

void DeviceVCycle::queue_once(Real *b_dot_x) {
    descend_finest(Guess::cleared, false);
    visit_coarse_levels();
    const Phase on_level(size_t{0});
    ascend(levels_[0], b_dot_x);
}

void DeviceVCycle::stop_early() {
    if (const DeviceLevel &finest = levels_[0]; finest.iterate != &finest.x) {
        assign(finest.iterate, finest.x);
    }
}

CycleSums DeviceVCycle::ascend_and_descend(bool sum_residual_squared, bool sum_change) {
    CycleSums sums;
    if (const DeviceLevel &finest = levels_[0]; sum_change) {
        sums.correction = sum_of<Real>([&](Real *sum) { correct(finest, nullptr, nullptr, sum); });
        sums.corrected =
            sum_of<Real>([&](Real *sum) { correct(finest, finest.iterate, nullptr, sum); });
    }
    ascend_finest(false);
    sums.main = descend_finest(Guess::given, sum_residual_squared);
    return sums;
}

} // namespace hypre_ep
