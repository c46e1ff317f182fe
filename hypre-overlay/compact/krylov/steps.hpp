// SPDX-License-Identifier: Apache-2.0 OR MIT
// The steps of an iteration, with their messages and sums. Figures are in the caller's units, and
// all calls are collective.
#pragma once

#include "ep/compact/backends/backend.hpp"

#include <optional>

namespace hypre_ep::compact {

class Steps {
public:
    Steps(const Hierarchy &hierarchy, Finest &finest, Backend &backend, System &given);

    // Before `begin`, and only for single cycles. Their result is then linear in b, to the last
    // digits of a double.
    void use_doubles();

    // A solve's first `load`. It also measures b.
    double begin(const Vector *guess);
    // r = b - A guess in the caller's precision, or b without a guess. Returns <r, r>, which is
    // likely to be near `expected`. With `keeps`, the system's r has it too.
    double load(const Vector *guess, double expected, bool keeps = false);
    // Solves the isolated cells of the last load, once.
    void solve_isolated(const Vector &x);

    // If other rows depend on the isolated cells and those are unsolved, this solves them in x,
    // which holds the guess or else zeros, and loads its residual. Otherwise it returns nothing.
    std::optional<double> solve_fixed_cells(bool has_guess, double r_squared);

    // z = M r
    void precondition();
    // x = z, or x += z
    void store_z(bool adds, const Vector &x);

    // p = z + beta p, x += alpha p, and r -= alpha A p.
    void step();
    void step_and_precondition();
    // The next direction is z alone.
    void restart();

    // Completes the sums of the steps since the last call.
    void reduce();
    double r_dot_r() const;
    double r_dot_z() const;
    bool has_broken_down() const { return scalars_.alpha == 0; }

    // Whether the last step, or else z, is within this fraction of x.
    bool is_small_change(bool of_step, double fraction);
    // Whether the rounding of the diagonal leaves z a residual well below r.
    bool is_z_precise();
    // Whether rounding in A x explains such a residual.
    bool is_rounding(double r_squared);
    void clear(const Vector &x);

    System &system;
    double b_squared = 0;
    bool guess_was_zero = true;

private:
    struct Loaded {
        double r_squared;
        double b_squared; // if each rank with a guess gave its share
        bool has_guess;   // on any rank
    };

    // Calls `work(the operators, a zero of their type)`.
    template <class Work>
    auto with_operators(const Work &work) {
        return uses_doubles_ ? work(backend_.on_doubles(), 0.0) : work(backend_.on_floats(), 0.0F);
    }

    Loaded load(const Vector *guess, bool keeps, double factor, double b_share);
    void sum(double *shares, int count) const;
    void write_z(bool adds, const Vector &x);
    void queue_step();
    void take_true_product();

    const Hierarchy &hierarchy_;
    Finest &finest_;
    Backend &backend_;
    Scalars &scalars_;
    Comm comm_;
    bool is_alone_; // there is one rank
    bool uses_doubles_ = false;
    bool has_r_dot_r_share_ = false;
    bool has_r_dot_z_share_ = false;
    const Vector *isolated_r_ = nullptr; // while it has unsolved cells on this rank
    double isolated_r_dot_z_ = 0;
};

} // namespace hypre_ep::compact
