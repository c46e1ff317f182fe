// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/multigrid/fused/v_cycle.hpp"

#include "ep/runtime/phase.hpp"

namespace hypre_ep {

template <class T>
void VCycle<T>::build(Hierarchy &hierarchy) {
    hierarchy_ = &hierarchy;
    smoothed_.resize(hierarchy.levels.size());
    for (size_t number = 0; number < hierarchy.levels.size(); ++number) {
        Level<T> &level = levels_.add();
        LevelGeometry &geometry = *(level.geometry = hierarchy.levels[number]);
        const size_t boxes = geometry.boxes.size();
        geometry.matrix.view_as(level.matrix);
        geometry.interpolation.view_as(level.interpolation);
        if (geometry.is_gathered) {
            for (Field<T> *field : {&level.b, &level.x}) {
                field->allocate(boxes, [&](size_t box) { return geometry.boxes[box]; });
            }
        } else if (number > 0) {
            const Level<T> &finer = *levels_[number - 1];
            level.b.view(boxes,
                         [&](size_t box) { return finer.coarse_b[geometry.finer_box[box]]; });
            level.x.view(boxes,
                         [&](size_t box) { return finer.coarse_x[geometry.finer_box[box]]; });
        }
        if (const int axis = geometry.axis; axis >= 0) {
            level.coarse_x.allocate(boxes, [&](size_t box) {
                const Region &fine = geometry.boxes[box];
                return fine.with(axis, fine.lo[axis] - 1, fine.hi[axis] + 1).coarsened(axis);
            });
            // A level that does not smooth is done with b before it writes x.
            if (const LevelGeometry &next = *hierarchy.levels[number + 1];
                next.axis >= 0 && !next.smooths) {
                level.coarse_b.view(boxes, [&](size_t box) { return level.coarse_x[box]; });
            } else {
                level.coarse_b.allocate(
                    boxes, [&](size_t box) { return geometry.boxes[box].coarsened(axis); });
            }
        }
    }
}

template <class T>
void VCycle<T>::set_system(const Matrix &matrix, T *data, const Vector &b, const Vector &x) {
    Level<T> &finest = *levels_[0];
    const size_t boxes = finest.geometry->boxes.size();
    HYPRE_EP_ASSERT(static_cast<size_t>(x.boxes.size()) == boxes);
    for (size_t box = 0; box < boxes; ++box) {
        finest.matrix[box] = matrix.in(data, static_cast<HYPRE_Int>(box));
    }
    if constexpr (converts) {
        caller_b_.view(b);
        caller_x_.view(x);
        caller.b = &caller_b_;
        caller.x = &caller_x_;
    } else {
        finest.b.view(b);
        finest.x.view(x);
    }
}

template <class T>
Pass<T> VCycle<T>::pass_from(size_t number, const Smoothed &start) const {
    Pass<T> pass;
    pass.source = start.source;
    pass.from = start.from;
    pass.caller = converts && number == 0 ? &caller : nullptr;
    return pass;
}

// A pass never writes what it reads, since its parts read beyond their own cells.
template <class T>
const Field<T> *VCycle<T>::spare_field(size_t number, const Field<T> *in_use) {
    Level<T> &level = *levels_[number];
    Field<T> &field = level.between_passes[in_use == &level.between_passes[0] ? 1 : 0];
    if (!field.exists()) {
        field.allocate(level.geometry->boxes.size(),
                       [&](size_t box) { return level.geometry->boxes[box]; });
    }
    return &field;
}

// Adds sweeps to a pass, running all but the last that hold one. Returns that one, not yet run.
template <class T>
Pass<T> VCycle<T>::smooth(size_t number, Pass<T> pass, HYPRE_Int sweeps, int first_colour) {
    for (; sweeps > 0; --sweeps) {
        if (pass.stage_count > 1) {
            pass.keep = spare_field(number, pass.from);
            runner_.run(*levels_[number], pass);
            pass = pass_from(number, {Source::load, pass.keep});
        }
        if (is_red_black(number)) {
            pass.add(first_colour == red ? Stage::red_cells : Stage::black_cells);
            pass.add(first_colour == red ? Stage::black_cells : Stage::red_cells);
        } else {
            pass.add(Stage::jacobi);
        }
    }
    return pass;
}

// Stock does not clear x first. Across an odd period black cells meet, and so read `old_x`.
template <class T>
Pass<T> VCycle<T>::smooth_from_zero(size_t number, HYPRE_Int sweeps, const Field<T> *old_x) {
    if (sweeps <= 0) {
        return pass_from(number, {Source::zero, nullptr});
    }
    if (!is_red_black(number)) {
        return smooth(number, pass_from(number, {Source::jacobi_from_zero, nullptr}), sweeps - 1,
                      red);
    }
    Pass<T> pass =
        pass_from(number, {Source::red_from_zero,
                           levels_[number]->geometry->grid.has_odd_period() ? old_x : nullptr});
    pass.add(Stage::black_cells);
    return smooth(number, pass, sweeps - 1, red);
}

template <class T>
Real VCycle<T>::descend(size_t number, Guess guess, Sum sum) {
    const Phase on_level(number);
    const Phase phase("Down");
    Level<T> &level = *levels_[number];
    const HYPRE_Int sweeps = hierarchy_->stock.sweeps().down;
    Pass<T> pass = pass_from(number, {Source::load, &level.b});
    smoothed_[number] = {Source::zero, nullptr};
    if (level.geometry->smooths) {
        pass =
            guess == Guess::given
                ? smooth(number, pass_from(number, {Source::load, &level.x}), sweeps, red)
                : smooth_from_zero(number, sweeps,
                                   guess == Guess::zero && level.x.exists() ? &level.x : nullptr);
        // What follows from b cell by cell is cheaper to compute again than to store.
        smoothed_[number].source = pass.source;
        if (pass.stage_count > 1 || pass.source == Source::load) {
            pass.keep = spare_field(number, pass.from);
            smoothed_[number] = {Source::load, pass.keep};
        }
        pass.add(Stage::residual);
    }
    pass.restricts = true;
    pass.sum = sum;
    return runner_.run(level, pass);
}

template <class T>
Real VCycle<T>::ascend(size_t number, Sum sum) {
    const Phase on_level(number);
    const Phase phase("Up");
    Level<T> &level = *levels_[number];
    Pass<T> pass = pass_from(number, smoothed_[number]);
    pass.corrects = true;
    if (level.geometry->smooths) {
        pass = smooth(number, pass, hierarchy_->stock.sweeps().up,
                      hierarchy_->original.relax_type == 2 ? black : red);
    }
    pass.exports = pass.caller != nullptr;
    pass.keep = pass.exports ? nullptr : &level.x;
    pass.sum = sum;
    return runner_.run(level, pass);
}

template <class T>
void VCycle<T>::solve_bottom() {
    const size_t number = levels_.size() - 1;
    const Phase on_level(number);
    const Phase phase("Bottom");
    Level<T> &level = *levels_[number];
    Pass<T> pass = smooth_from_zero(
        number, level.geometry->smooths ? hierarchy_->original.bottom_sweeps : 0, nullptr);
    pass.keep = &level.x;
    runner_.run(level, pass);
}

template <class T>
void VCycle<T>::gather_or_scatter(size_t number, bool down) {
    Level<T> &level = *levels_[number];
    if (!level.geometry->is_gathered) {
        return;
    }
    const Phase on_level(number);
    const Phase phase("Gathering");
    const Level<T> &finer = *levels_[number - 1];
    PiecePlan &plan = down ? level.geometry->for_gathering : level.geometry->for_scattering;
    copy_pieces(
        exchange_, plan, down ? finer.coarse_b : level.x, down ? level.b : finer.coarse_x,
        level.moved_values, [](const Region &cells) { return cells; }, [] {});
}

template <class T>
Real VCycle<T>::descend_finest(Guess guess, bool sum_residual_squared) {
    return descend(0, guess, sum_residual_squared ? Sum::last_stage_squared : Sum::none);
}

template <class T>
void VCycle<T>::visit_coarse_levels() {
    const size_t bottom = levels_.size() - 1;
    for (size_t number = 1; number <= bottom; ++number) {
        gather_or_scatter(number, true);
        if (number < bottom) {
            descend(number, Guess::zero, Sum::none);
        }
    }
    solve_bottom();
    for (size_t number = bottom; number > 0; --number) {
        if (number < bottom) {
            ascend(number, Sum::none);
        }
        gather_or_scatter(number, false);
    }
}

template <class T>
Real VCycle<T>::ascend_finest(bool sum_rhs_times_x) {
    return ascend(0, sum_rhs_times_x ? Sum::rhs_times_x : Sum::none);
}

template <class T>
void VCycle<T>::stop_early() {
    Pass<T> pass = pass_from(0, smoothed_[0]);
    pass.keep = &levels_[0]->x;
    runner_.run(*levels_[0], pass);
}

template <class T>
Real VCycle<T>::sum_correction_squared(bool with_x) {
    Pass<T> pass = pass_from(0, with_x ? smoothed_[0] : Smoothed{Source::zero, nullptr});
    pass.corrects = true;
    pass.sum = Sum::last_stage_squared;
    return runner_.run(*levels_[0], pass);
}

template class VCycle<float>;
#if !defined(HYPRE_SINGLE) || defined(HYPRE_COMPLEX)
template class VCycle<double>;
#endif

} // namespace hypre_ep
