// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/compact/logs.hpp"

#include <cstdio>

namespace hypre_ep::compact {
namespace {

constexpr const char *relative_head = "Iters       ||r||_2     conv.rate  ||r||_2/||b||_2\n"
                                      "-----    ------------   ---------  ------------ \n";

void print_relative(Int iteration, double norm, double rate, double relative) {
    printf("% 5d    %e    %f    %e\n", static_cast<int>(iteration), norm, rate, relative);
}

} // namespace

void MultigridLog::add(Int cycles, double norm, double norm_of_b) {
    const MultigridSettings &own = call_.own;
    const double earlier = std::exchange(norm_, norm);
    relative_norm = norm / norm_of_b;
    if (own.logging <= 0 || cycles >= own.max_iter) {
        return;
    }
    call_.note_norm(cycles, norm, relative_norm);
    if (own.print_level > 1 && mpi::rank(call_.comm) == 0) {
        if (cycles == 0) {
            printf("\n\n%s", relative_head);
        }
        print_relative(cycles, norm, earlier != 0 ? norm / earlier : 1, relative_norm);
    }
}

KrylovLog::KrylovLog(Call &call, const KrylovSettings &krylov)
    : call_(call), krylov_(krylov),
      prints_(krylov.print_level > (krylov.method == KrylovSettings::bicgstab ? 0 : 1) &&
              mpi::rank(call.comm) == 0) {}

Int KrylovLog::iterations_of(Int cycles) const {
    return (cycles + cycles_in_iteration(krylov_) - 1) / cycles_in_iteration(krylov_);
}

void KrylovLog::print_head() const {
    if (krylov_.method != KrylovSettings::pcg) {
        printf("L2 norm of b: %e\nInitial L2 norm of residual: %e\n"
               "=============================================\n\n"
               "Iters     resid.norm     conv.rate  rel.res.norm\n"
               "-----    ------------    ---------- ------------\n",
               norm_of_b_, norm_);
        return;
    }
    printf("%s: %e\n\n\n%s", krylov_.two_norm ? "<b,b>" : "<C*b,b>", norm_of_b_ * norm_of_b_,
           !krylov_.two_norm ? "Iters       ||r||_C     conv.rate  ||r||_C/||b||_C\n"
                               "-----    ------------    ---------  ------------ \n"
           : is_absolute(krylov_)
               ? "Iters       ||r||_2     conv.rate\n-----    ------------   ---------\n"
               : relative_head);
}

void KrylovLog::print_line(Int iteration) {
    const double earlier = std::exchange(printed_norm_, norm_);
    const auto number = static_cast<int>(iteration);
    if (iteration == 0) {
        print_head();
    } else if (krylov_.method != KrylovSettings::pcg) {
        printf("% 5d    %e    %f   %e\n", number, norm_, norm_ / earlier, norm_ / norm_of_b_);
    } else if (krylov_.two_norm && is_absolute(krylov_)) {
        printf("% 5d    %e    %f\n", number, norm_, norm_ / earlier);
    } else {
        print_relative(iteration, norm_, norm_ / earlier, norm_ / norm_of_b_);
    }
}

void KrylovLog::add(Int cycles, double norm, double norm_of_b) {
    norm_ = norm;
    norm_of_b_ = norm_of_b;
    call_.note_norm(iterations_of(cycles), norm, norm / norm_of_b);
    if (prints_ && cycles % cycles_in_iteration(krylov_) == 0) {
        print_line(iterations_of(cycles));
    }
}

Int KrylovLog::end(const Outcome &outcome) {
    if (prints_ && outcome.iterations % cycles_in_iteration(krylov_) != 0) {
        print_line(iterations_of(outcome.iterations));
    }
    if (prints_ && outcome.end == Outcome::converged && krylov_.method != KrylovSettings::pcg) {
        printf("\n\nFinal L2 norm of residual: %e\n\n", norm_);
    }
    if (prints_ && outcome.end <= Outcome::at_limit && krylov_.method != KrylovSettings::bicgstab) {
        printf("\n\n");
    }
    return iterations_of(outcome.iterations);
}

} // namespace hypre_ep::compact
