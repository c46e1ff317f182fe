// SPDX-License-Identifier: Apache-2.0 OR MIT
// The V-cycle as a sequence of passes. With one sweep each way, a level takes one pass down and one
// up; each further sweep is a pass of its own.
#pragma once

#include "ep/multigrid/fused/hierarchy.hpp"
#include "ep/multigrid/fused/pass_runner.hpp"

namespace hypre_ep {

template <class T>
class VCycle {
public:
    // The coarse operators are read where hypre keeps them, as values of type T.
    void build(Hierarchy &hierarchy);

    // `data` is the finest matrix's, or a copy of it. b and x are viewed, or else converted by the
    // factors in `caller`.
    void set_system(const Matrix &matrix, T *data, const Vector &b, const Vector &x);
    CallerVectors caller;

    // The steps of stock_iterates.hpp.
    Real descend_finest(Guess guess, bool sum_residual_squared);
    void visit_coarse_levels();
    Real ascend_finest(bool sum_rhs_times_x);
    void stop_early();
    Real sum_correction_squared(bool with_x);

private:
    static constexpr bool converts = !std::is_same_v<T, Real>;

    // What a level's way up starts from.
    struct Smoothed {
        Source source;
        const Field<T> *from;
    };

    Pass<T> pass_from(size_t number, const Smoothed &start) const;
    Pass<T> smooth(size_t number, Pass<T> pass, HYPRE_Int sweeps, int first_colour);
    Pass<T> smooth_from_zero(size_t number, HYPRE_Int sweeps, const Field<T> *old_x);
    const Field<T> *spare_field(size_t number, const Field<T> *in_use);
    Real descend(size_t number, Guess guess, Sum sum);
    Real ascend(size_t number, Sum sum);
    void solve_bottom();
    void gather_or_scatter(size_t number, bool down);

    bool is_red_black(size_t number) const {
        return hierarchy_->original.is_red_black() && number + 1 < levels_.size();
    }

    Hierarchy *hierarchy_ = nullptr;
    OwnedList<Level<T>> levels_;
    Array<Smoothed> smoothed_;
    Field<Real> caller_b_;
    Field<Real> caller_x_;
    PassRunner<T> runner_;
    Exchange exchange_;
};

} // namespace hypre_ep
