// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/compact/krylov/steps.hpp"

#include "ep/compact/cycle/cycle.hpp"
#include "ep/compact/krylov/sums.hpp"
#include "ep/grid/planes.hpp"
#include "ep/runtime/counters.hpp"

namespace hypre_ep::compact {

Steps::Steps(const Hierarchy &hierarchy, Finest &finest, Backend &backend, System &given)
    : system(given), hierarchy_(hierarchy), finest_(finest), backend_(backend),
      scalars_(backend.scalars), comm_(finest.given->layout.comm),
      is_alone_(mpi::size(comm_) == 1) {
    scalars_.scale = finest.factors.scale;
    scalars_.earlier_r_dot_z = 0;
    backend.note_new_vectors();
}

void Steps::use_doubles() {
    hierarchy_.allocate_doubles();
    finest_.given->allocate_doubles();
    uses_doubles_ = true;
}

void Steps::sum(double *shares, int count) const {
    if (is_alone_) {
        return;
    }
    const Phase phase("Reduction");
    ++counters.reductions;
    double here[5];
    std::copy_n(shares, count, here);
    mpi::sum(here, shares, count, comm_);
}

double Steps::begin(const Vector *guess) {
    if (guess != nullptr) {
        system.fill_ghosts(*guess);
    }
    // Most right-hand sides need no factor, and the rest are loaded twice.
    const bool is_zero = guess == nullptr || backend_.is_zero(*guess);
    const double b_share = is_zero ? 0 : backend_.squares(system.b);
    const Loaded loaded = load(is_zero ? nullptr : guess, false, 1, b_share);
    b_squared = loaded.b_squared;
    guess_was_zero = !loaded.has_guess;
    return loaded.r_squared;
}

double Steps::load(const Vector *guess, double expected, bool keeps) {
    if (guess != nullptr) {
        system.fill_ghosts(*guess);
    }
    return load(guess, keeps, factor_for(expected), 0).r_squared;
}

Steps::Loaded Steps::load(const Vector *guess, bool keeps, double factor, double b_share) {
    const bool is_zero = guess == nullptr;
    const auto load_here = [&] {
        const Phase phase("Residual");
        return with_operators([&](auto &operators, auto /*zero*/) {
            return is_zero ? operators.load(system.b, factor)
                           : operators.load_residual(system, *guess,
                                                     keeps || finest_.factors.has_isolated, factor);
        });
    };
    const Squares here = load_here();
    double sums[] = {here.coupled, here.isolated, here.isolated_over_diagonal,
                     is_zero ? here.coupled + here.isolated : b_share, is_zero ? 0.0 : 1.0};
    sum(sums, 5);
    const auto [coupled, isolated, isolated_over_diagonal, all_of_b, guesses] = sums;
    if (const double best = factor_for(coupled);
        coupled > 0 && (factor < 0x1p-30 * best || factor > 0x1p12 * best)) {
        factor = best;
        load_here();
    }
    uses_doubles_ ? finest_.move_b_to_first<double>() : finest_.move_b_to_first<float>();

    isolated_r_ = !(here.isolated > 0) ? nullptr : is_zero ? &system.b : &system.r();
    isolated_r_dot_z_ = isolated_over_diagonal;
    scalars_.earlier_r_dot_z *= factor / scalars_.factor;
    scalars_.factor = factor;
    scalars_.r_dot_r = coupled * factor * factor;
    scalars_.r_dot_z = 0;
    has_r_dot_r_share_ = has_r_dot_z_share_ = false;
    backend_.upload_scalars();
    return {coupled + isolated, all_of_b, guesses > 0};
}

void Steps::solve_isolated(const Vector &x) {
    if (const Vector *r = std::exchange(isolated_r_, nullptr)) {
        backend_.solve_isolated(*r, x);
    }
    isolated_r_dot_z_ = 0;
}

std::optional<double> Steps::solve_fixed_cells(bool has_guess, double r_squared) {
    if (!finest_.factors.has_fixed_cells || !(isolated_r_dot_z_ > 0)) {
        return std::nullopt;
    }
    if (!has_guess) {
        clear(system.x);
    }
    solve_isolated(system.x);
    return load(&system.x, r_squared);
}

void Steps::precondition() {
    with_operators([&](auto &operators, auto /*zero*/) { apply_cycle(hierarchy_, operators); });
    has_r_dot_z_share_ = true;
}

void Steps::write_z(bool adds, const Vector &x) {
    with_operators([&](auto &operators, auto zero) {
        operators.store(finest_.on_given(finest_.first->arrays_of<decltype(zero)>().x),
                        {scalars_.scale / scalars_.factor}, adds, x);
    });
}

void Steps::store_z(bool adds, const Vector &x) {
    const Phase phase("Correction");
    write_z(adds, x);
    solve_isolated(x);
}

void Steps::queue_step() {
    const Arrays &arrays = finest_.first->arrays;
    finest_.near_ghosts.run(arrays.x, arrays.x);
    // Without symmetry, old directions can stall the loop.
    if (finest_.factors.is_near && !finest_.factors.is_wide) {
        restart();
    }
    if (!is_alone_ || !backend_.queue_find_beta()) {
        scalars_.find_beta();
        backend_.upload_scalars();
    }
    {
        const Phase phase("Direction and product");
        backend_.update_direction();
        if (finest_.factors.is_near) {
            take_true_product();
        }
    }
    if (!is_alone_ || !backend_.queue_find_alpha()) {
        backend_.download_scalars();
        sum(&scalars_.p_dot_q, 1);
        scalars_.find_alpha();
        backend_.upload_scalars();
    }
    const Phase phase("Correction");
    backend_.on_floats().store(finest_.on_given(arrays.direction), backend_.step(), true, system.x);
    backend_.update_residual();
}

// In place of S p. A device takes no matrix that needs it.
void Steps::take_true_product() {
    const Level &level = *finest_.first;
    const Vector &p = system.spare();
    backend_.on_floats().store(finest_.on_given(level.arrays.direction), {scalars_.scale}, false,
                               p);
    system.fill_ghosts(p);
    const Vector &q = system.r();
    sum_over_planes(p, [&](Int box, const Region &rows) {
        system.product(p, box, rows, q[box]);
        return 0;
    });
    finest_.load_into_x([&] { backend_.on_floats().load(q, 1); });
    scalars_.p_dot_q = dot(level, level.arrays.direction, level.arrays.x);
}

void Steps::step() {
    solve_isolated(system.x);
    queue_step();
    has_r_dot_r_share_ = true;
}

void Steps::step_and_precondition() {
    solve_isolated(system.x);
    const auto iteration = [&] {
        queue_step();
        apply_cycle(hierarchy_, backend_.on_floats());
    };
    is_alone_ ? backend_.run_iteration(iteration) : iteration();
    has_r_dot_r_share_ = has_r_dot_z_share_ = true;
}

void Steps::restart() {
    scalars_.earlier_r_dot_z = 0;
    backend_.upload_scalars();
}

void Steps::reduce() {
    // A device's copy may still hold this rank's share of a sum that is complete here.
    const double r_dot_r = scalars_.r_dot_r;
    backend_.download_scalars();
    double sums[] = {scalars_.r_dot_r, scalars_.r_dot_z};
    sum(sums, 2);
    scalars_.r_dot_r = std::exchange(has_r_dot_r_share_, false) ? sums[0] : r_dot_r;
    scalars_.r_dot_z = std::exchange(has_r_dot_z_share_, false) ? sums[1] : 0;
}

double Steps::r_dot_r() const {
    return scalars_.r_dot_r / scalars_.factor / scalars_.factor;
}

double Steps::r_dot_z() const {
    return scalars_.r_dot_z / scalars_.factor * (std::abs(scalars_.scale) / scalars_.factor) +
           isolated_r_dot_z_;
}

bool Steps::is_small_change(bool of_step, double fraction) {
    if (of_step) {
        backend_.on_floats().store(finest_.on_given(finest_.first->arrays.direction),
                                   {scalars_.step}, false, system.spare());
    } else {
        write_z(false, system.spare());
    }
    double sums[] = {backend_.squares(system.spare()), backend_.squares(system.x)};
    sum(sums, 2);
    return sums[0] < fraction * fraction * sums[1];
}

bool Steps::is_z_precise() {
    constexpr double most_share = 0.25;
    const Level &level = *finest_.first;
    double sums[2];
    with_operators([&](auto & /*operators*/, auto zero) {
        const auto arrays = level.arrays_of<decltype(zero)>();
        sums[0] = squares_times_diagonal(level, arrays.x);
        sums[1] = dot(level, arrays.b, arrays.b);
    });
    sum(sums, 2);
    return std::numeric_limits<float>::epsilon() / 2 * std::sqrt(sums[0]) <=
           most_share * std::sqrt(sums[1]);
}

bool Steps::is_rounding(double r_squared) {
    constexpr double entries_of_a_row = 12; // in units of the strongest coupling
    double x_squared = backend_.squares(system.x);
    sum(&x_squared, 1);
    const double product = entries_of_a_row * finest_.factors.strongest / std::abs(scalars_.scale) *
                           std::sqrt(x_squared);
    return std::sqrt(r_squared) <=
           4 * std::numeric_limits<Real>::epsilon() * (product + std::sqrt(b_squared));
}

void Steps::clear(const Vector &x) {
    backend_.on_floats().store(finest_.given->arrays.x, {0}, false, x);
}

} // namespace hypre_ep::compact
