// SPDX-License-Identifier: Apache-2.0 OR MIT
// The norms that hypre's solvers would keep, and the tables that they would print.
#pragma once

#include "ep/compact/stand_in.hpp"

namespace hypre_ep::compact {

inline Int cycles_in_iteration(const KrylovSettings &krylov) {
    return krylov.method == KrylovSettings::bicgstab ? 2 : 1;
}

inline bool is_absolute(const KrylovSettings &krylov) {
    return krylov.stop_crit && (krylov.method == KrylovSettings::bicgstab ||
                                (krylov.method == KrylovSettings::pcg && !krylov.rel_change));
}

class MultigridLog final : public Log {
public:
    explicit MultigridLog(Call &call) : call_(call) {}
    void add(Int cycles, double norm, double norm_of_b) override;

    double relative_norm = 0;

private:
    Call &call_;
    double norm_ = 0;
};

class KrylovLog final : public Log {
public:
    KrylovLog(Call &call, const KrylovSettings &krylov);
    void add(Int cycles, double norm, double norm_of_b) override;
    // Returns the iterations, of which the last may have been only begun.
    Int end(const Outcome &outcome);

private:
    Int iterations_of(Int cycles) const;
    void print_head() const;
    void print_line(Int iteration);

    Call &call_;
    const KrylovSettings &krylov_;
    bool prints_;
    double norm_ = 0;
    double printed_norm_ = 0;
    double norm_of_b_ = 0;
};

} // namespace hypre_ep::compact
