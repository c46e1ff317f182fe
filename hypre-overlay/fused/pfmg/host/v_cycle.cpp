// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/fused/pfmg/host/v_cycle.hpp"

#include "ep/runtime/phase.hpp"

namespace hypre_ep {
namespace {

bool only_transfers(const LevelGeometry &level) {
    return level.axis >= 0 && !level.smooths;
}

// With the ghosts that the level's b needs.
Region with_room_for(const LevelGeometry &level, const Region &cells) {
    const int axis = level.axis;
    return only_transfers(level) ? cells.with(axis, cells.lo[axis] - 1, cells.hi[axis] + 1) : cells;
}

template <class T>
void allocate_coarse_b(Level<T> &level, const LevelGeometry &next) {
    const LevelGeometry &geometry = *level.geometry;
    level.coarse_b.allocate(geometry.boxes.size(), [&](size_t box) {
        return with_room_for(next, geometry.boxes[box].coarsened(geometry.axis));
    });
}

template <class T>
void view_finer(const Level<T> &level, Field<T> &own, const Field<T> &finer) {
    own.view(level.geometry->boxes.size(),
             [&](size_t box) { return finer[level.geometry->finer_box[box]]; });
}

} // namespace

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
            level.b.allocate(
                boxes, [&](size_t box) { return with_room_for(geometry, geometry.boxes[box]); });
            level.x.allocate(boxes, [&](size_t box) { return geometry.boxes[box]; });
        } else if (number > 0) {
            view_finer(level, level.b, levels_[number - 1]->coarse_b);
            view_finer(level, level.x, levels_[number - 1]->coarse_x);
        }
        if (const int axis = geometry.axis; axis >= 0) {
            const LevelGeometry &next = *hierarchy.levels[number + 1];
            // A level that only transfers is done with b before it writes x.
            const bool shares = only_transfers(next) && next.axis != axis;
            level.coarse_x.allocate(boxes, [&](size_t box) {
                const Region &fine = geometry.boxes[box];
                const Region cells =
                    fine.with(axis, fine.lo[axis] - 1, fine.hi[axis] + 1).coarsened(axis);
                return shares ? with_room_for(next, cells) : cells;
            });
            if (shares) {
                level.coarse_b.view(boxes, [&](size_t box) { return level.coarse_x[box]; });
            } else {
                allocate_coarse_b(level, next);
            }
        }
    }
}

template <class T>
void VCycle<T>::read_operators(Real factor) {
    for (Level<T> *level : levels_) {
        level->narrow_factor = static_cast<T>(factor);
        if (factor != 0) {
            level->geometry->matrix.view_as(level->narrow_matrix);
            level->geometry->interpolation.view_as(level->narrow_interpolation);
        } else {
            level->narrow_matrix.resize(0);
            level->narrow_interpolation.resize(0);
        }
    }
}

template <class T>
void VCycle<T>::set_system(const Matrix &matrix, float *copy, const Vector &b, const Vector &x) {
    Level<T> &finest = *levels_[0];
    const size_t boxes = finest.geometry->boxes.size();
    HYPRE_EP_ASSERT(static_cast<size_t>(x.boxes.size()) == boxes);
    const Matrix readable = constant_rows_.expand(matrix);
    finest.narrow_matrix.resize(0);
    for (Int box = 0; box < static_cast<Int>(boxes); ++box) {
        if constexpr (converts) {
            finest.matrix[box] = matrix.in(copy, box);
        } else if (copy != nullptr) {
            finest.narrow_matrix.push_back(matrix.in(copy, box));
        } else {
            finest.matrix[box] = readable[box];
        }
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

// Adds a sweep or half of one to a pass. If that is full, it is run, and another takes its place.
template <class T>
void VCycle<T>::add_stage(size_t number, Pass<T> &pass, Stage stage) {
    // Cells of one colour meet only across an odd period.
    if (stage != Stage::jacobi && stage == pass.stages[pass.last_stage()] &&
        !levels_[number]->geometry->grid.has_odd_period()) {
        return;
    }
    if (pass.stage_count == max_stages - 1) {
        pass.keep = spare_field(number, pass.from);
        sums_ = sums_ + runner_.run(*levels_[number], pass);
        pass = pass_from(number, {Source::load, pass.keep});
    }
    pass.add(stage);
}

// Returns the last of the passes that the sweeps take, not yet run.
template <class T>
Pass<T> VCycle<T>::smooth(size_t number, Pass<T> pass, Int sweeps, int first_colour) {
    for (; sweeps > 0; --sweeps) {
        if (is_red_black(number)) {
            add_stage(number, pass, first_colour == red ? Stage::red_cells : Stage::black_cells);
            add_stage(number, pass, first_colour == red ? Stage::black_cells : Stage::red_cells);
        } else {
            add_stage(number, pass, Stage::jacobi);
        }
    }
    return pass;
}

template <class T>
Pass<T> VCycle<T>::smooth_from_zero(size_t number, Int sweeps) {
    if (sweeps <= 0) {
        return pass_from(number, {Source::zero, nullptr});
    }
    if (!is_red_black(number)) {
        return smooth(number, pass_from(number, {Source::jacobi_from_zero, nullptr}), sweeps - 1,
                      red);
    }
    Pass<T> pass = pass_from(number, {Source::red_from_zero, nullptr});
    pass.add(Stage::black_cells);
    return smooth(number, pass, sweeps - 1, red);
}

// What follows from b cell by cell is cheaper to compute again than to store. So is a red-black
// sweep from zero if the way up begins with black, since it then reads only the red cells.
template <class T>
bool VCycle<T>::can_recompute(size_t number, const Pass<T> &pass, Guess guess) const {
    if (pass.stage_count == 1) {
        return pass.source != Source::load;
    }
    return pass.source == Source::red_from_zero && pass.stage_count == 2 &&
           first_colour_up() == black && hierarchy_->stock.sweeps().up > 0 &&
           !levels_[number]->geometry->grid.has_odd_period() &&
           (number > 0 || guess == Guess::cleared);
}

template <class T>
CycleSums VCycle<T>::restrict_residual(size_t number, Pass<T> &pass, Sum sum) {
    smoothed_[number] =
        pass.keep != nullptr ? Smoothed{Source::load, pass.keep} : Smoothed{pass.source, nullptr};
    pass.add(Stage::residual);
    pass.restricts = true;
    pass.sum = sum;
    return runner_.run(*levels_[number], pass);
}

template <class T>
Real VCycle<T>::descend(size_t number, Guess guess, Sum sum) {
    const Phase on_level(number);
    const Phase phase("Down");
    Level<T> &level = *levels_[number];
    if (!level.geometry->smooths) {
        restrict_rhs(exchange_, level);
        return 0;
    }
    const Int sweeps = hierarchy_->stock.sweeps().down;
    Pass<T> pass = guess == Guess::given
                       ? smooth(number, pass_from(number, {Source::load, &level.x}), sweeps, red)
                       : smooth_from_zero(number, sweeps);
    pass.keep = can_recompute(number, pass, guess) ? nullptr : spare_field(number, pass.from);
    return restrict_residual(number, pass, sum).main;
}

// The correction and the sweeps after it, as a pass that has not yet run.
template <class T>
Pass<T> VCycle<T>::correct_and_smooth(size_t number, bool sum_change) {
    Pass<T> pass = pass_from(number, smoothed_[number]);
    pass.corrects = true;
    pass.sums_change = sum_change;
    return smooth(number, pass, hierarchy_->stock.sweeps().up, first_colour_up());
}

template <class T>
Real VCycle<T>::ascend(size_t number, Sum sum) {
    const Phase on_level(number);
    const Phase phase("Up");
    Level<T> &level = *levels_[number];
    if (!level.geometry->smooths) {
        interpolate_solution(exchange_, level);
        return 0;
    }
    Pass<T> pass = correct_and_smooth(number, false);
    pass.exports = pass.caller != nullptr;
    pass.sum = sum;
    if (pass.from != &level.x) {
        pass.keep = pass.exports ? nullptr : &level.x;
        return runner_.run(level, pass).main;
    }
    pass.keep = spare_field(number, pass.from);
    smoothed_[number] = {Source::load, pass.keep};
    const Real share = runner_.run(level, pass).main;
    stop_early();
    return share;
}

template <class T>
void VCycle<T>::solve_bottom() {
    const size_t number = levels_.size() - 1;
    const Phase on_level(number);
    const Phase phase("Bottom");
    Level<T> &level = *levels_[number];
    Pass<T> pass =
        smooth_from_zero(number, level.geometry->smooths ? hierarchy_->original.bottom_sweeps : 0);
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

// One pass serves both, and the iterate goes to and fro between x and a spare field.
template <class T>
CycleSums VCycle<T>::ascend_and_descend(bool sum_residual_squared, bool sum_change) {
    const Phase on_level(static_cast<size_t>(0));
    const Phase phase("Up");
    Level<T> &level = *levels_[0];
    if (Level<T> &next = *levels_[1]; !std::exchange(coarse_b_is_apart_, true)) {
        allocate_coarse_b(level, *next.geometry);
        if (!next.geometry->is_gathered) {
            view_finer(next, next.b, level.coarse_b);
        }
    }
    sums_ = {};
    Pass<T> pass =
        smooth(0, correct_and_smooth(0, sum_change), hierarchy_->stock.sweeps().down, red);
    pass.keep = pass.from == &level.x ? spare_field(0, pass.from) : &level.x;
    return restrict_residual(0, pass, sum_residual_squared ? Sum::last_stage_squared : Sum::none) +
           sums_;
}

template <class T>
void VCycle<T>::stop_early() {
    Pass<T> pass = pass_from(0, smoothed_[0]);
    pass.keep = &levels_[0]->x;
    if (pass.from != pass.keep) {
        runner_.run(*levels_[0], pass);
    }
}

template class VCycle<float>;
#if !defined(HYPRE_SINGLE) || defined(HYPRE_COMPLEX)
template class VCycle<double>;
#endif

} // namespace hypre_ep
