// SPDX-License-Identifier: Apache-2.0 OR MIT
// The V-cycle as a sequence of passes. With one sweep each way, a level takes one pass down and one
// up. Further sweeps join those passes until they are full.
#pragma once

#include "ep/fused/pfmg/host/passes/pass_runner.hpp"
#include "ep/fused/pfmg/levels/hierarchy.hpp"

namespace hypre_ep {

template <class T>
class VCycle {
public:
    // The coarse operators are read where hypre keeps them, as values of type T.
    void build(Hierarchy &hierarchy);

    // Vectors of type Real may have coarse operators that were narrowed and scaled by `factor`.
    // A factor of 0 says that they are not.
    void read_operators(Real factor);

    // `copy` is the finest matrix's data, narrowed and scaled as the others. Vectors of type Real
    // do without it if it is null. b and x are viewed, or else converted by the factors in
    // `caller`.
    void set_system(const Matrix &matrix, float *copy, const Vector &b, const Vector &x);
    CallerVectors caller;

    // The steps of stock_iterates.hpp.
    Real descend_finest(Guess guess, bool sum_residual_squared);
    void visit_coarse_levels();
    Real ascend_finest(bool sum_rhs_times_x);
    CycleSums ascend_and_descend(bool sum_residual_squared, bool sum_change);
    void stop_early();

private:
    static constexpr bool converts = !std::is_same_v<T, Real>;

    // What a level's way up starts from.
    struct Smoothed {
        Source source;
        const Field<T> *from;
    };

    Pass<T> pass_from(size_t number, const Smoothed &start) const;
    void add_stage(size_t number, Pass<T> &pass, Stage stage);
    Pass<T> smooth(size_t number, Pass<T> pass, Int sweeps, int first_colour);
    Pass<T> smooth_from_zero(size_t number, Int sweeps);
    const Field<T> *spare_field(size_t number, const Field<T> *in_use);
    bool can_recompute(size_t number, const Pass<T> &pass, Guess guess) const;
    CycleSums restrict_residual(size_t number, Pass<T> &pass, Sum sum);
    Pass<T> correct_and_smooth(size_t number, bool sum_change);
    Real descend(size_t number, Guess guess, Sum sum);
    Real ascend(size_t number, Sum sum);
    void solve_bottom();
    void gather_or_scatter(size_t number, bool down);

    bool is_red_black(size_t number) const {
        return hierarchy_->original.is_red_black() && number + 1 < levels_.size();
    }

    int first_colour_up() const { return hierarchy_->original.relax_type == 2 ? black : red; }

    Hierarchy *hierarchy_ = nullptr;
    bool coarse_b_is_apart_ = false; // from coarse_x, on the finest level
    OwnedList<Level<T>> levels_;
    Array<Smoothed> smoothed_;
    ConstantRows constant_rows_;
    Field<Real> caller_b_;
    Field<Real> caller_x_;
    CycleSums sums_; // of the passes that `smooth` has run
    PassRunner<T> runner_;
    Exchange exchange_;
};

} // namespace hypre_ep
