// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/krylov/cbcg.hpp"

#include "ep/fused/kernels/reduction.hpp"
#include "ep/fused/kernels/vector_passes.hpp"
#include "ep/fused/krylov/convergence.hpp"

namespace hypre_ep {
namespace {

// The power method falls short by a few percent after so few.
constexpr int power_steps = 8;
constexpr Real eigenvalue_margin = 1.1F;

} // namespace

void Cbcg::precondition(const Vector &in, const Vector &out, Real in_squared) {
    const Phase phase("CBCG preconditioner");
    if (system_.preconditioner != nullptr) {
        system_.preconditioner->apply_without_dot(in, out, in_squared);
    } else {
        vector_passes().assign(&in, out);
    }
}

void Cbcg::multiply(const Vector &in, const Vector &out) {
    const Phase phase("CBCG product");
    system_.matrix->multiply(in, out);
}

// One reduction. `also`, if given, goes along.
void Cbcg::reduce(DenseMatrix &values, int rows, int columns, Real *also) const {
    constexpr int most = (max_columns + 1) * max_columns + 1;
    HYPRE_Real shares[most];
    HYPRE_Real totals[most];
    const int count = rows * columns;
    for (int at = 0; at < count; ++at) {
        shares[at] = values[at / columns][at % columns];
    }
    shares[count] = also != nullptr ? *also : 0;
    sum_over_ranks(shares, totals, count + 1, system_.comm);
    for (int at = 0; at < count; ++at) {
        values[at / columns][at % columns] = static_cast<Real>(totals[at]);
    }
    if (also != nullptr) {
        *also = static_cast<Real>(totals[count]);
    }
}

// The first quotient only keeps the iterates in range, so two reductions do.
void Cbcg::estimate_largest_eigenvalue() {
    const Vector pair[] = {x_, r_};
    const Vector &product = z_[0];
    vector_passes().fill_with_noise(pair[0]);
    for (int step = 0; step < power_steps; ++step) {
        multiply(pair[0], product);
        precondition(product, pair[1], 0);
        if (step == 0 || step == power_steps - 1) {
            DenseMatrix dots;
            products_.multiply({&product, 1}, {pair, 2}, dots);
            reduce(dots, 1, 2, nullptr);
            largest_eigenvalue = eigenvalue_margin * dots[0][1] / dots[0][0];
            if (!std::isnormal(largest_eigenvalue)) {
                largest_eigenvalue = 0;
                return;
            }
        }
        vector_passes().combine(1 / largest_eigenvalue, pair[1], 0, pair[1], 0, pair[1], pair[0]);
    }
}

void Cbcg::set_up(const System &system, const Vector *vectors) {
    system_ = system;
    capacity_ = 0;
    for (const Vector **group : {&fresh_.plain, &fresh_.times_a, &last_.plain, &last_.times_a}) {
        *group = std::exchange(vectors, vectors + steps);
    }
    for (Vector *one : {&x_, &r_, &z_[0], &z_[1]}) {
        *one = *vectors++;
    }
    estimate_largest_eigenvalue();
    if (largest_eigenvalue == 0) {
        raise_error("CBCG needs a matrix and a preconditioner that are definite");
        return;
    }
    capacity_ = steps;
    report_first_figures(system_.comm, "CBCG: %d steps, with eigenvalues up to %g", steps,
                         static_cast<double>(largest_eigenvalue));
}

// Chebyshev's recurrence on [0, largest_eigenvalue], before the preconditioner.
void Cbcg::build_basis(int length, Real r_squared) {
    const Real scale = 2 / largest_eigenvalue;
    vector_passes().assign(&r_, z_[0]);
    for (int j = 0; j < length; ++j) {
        const Vector &z = z_[j % 2];
        const Vector &before = z_[1 - j % 2];
        if (j == 1) {
            vector_passes().combine(scale, fresh_.times_a[0], -1, before, 0, before, z);
        } else if (j > 1) {
            vector_passes().combine(2 * scale, fresh_.times_a[j - 1], -2, before, -1, z, z);
        }
        precondition(z, fresh_.plain[j], r_squared);
        multiply(fresh_.plain[j], fresh_.times_a[j]);
    }
    iterations += length;
}

// `b_squared`, if given, gets <b, b> from the same reduction.
Real Cbcg::true_residual(const Vector &b, Real *b_squared) {
    multiply(x_, r_);
    vector_passes().combine(1, b, -1, r_, 0, r_, r_);
    DenseMatrix square;
    square[0][0] = vector_passes().inner_product(r_, r_);
    if (b_squared != nullptr) {
        *b_squared = vector_passes().inner_product(b, b);
    }
    reduce(square, 1, 1, b_squared);
    return square[0][0];
}

void Cbcg::print_progress(Real r_squared) const {
    Int rank = 0;
    hypre_MPI_Comm_rank(system_.comm, &rank);
    if (print_level > 1 && rank == 0) {
        hypre_printf("% 5d    %e\n", iterations, static_cast<HYPRE_Real>(std::sqrt(r_squared)));
    }
}

// A true residual replaces the updated one of the same iteration.
void Cbcg::log_residual(Int iteration, Real r_squared) {
    if (logging > 0) {
        log.resize(log.size() - (!log.empty() && log.back().iteration == iteration ? 1 : 0));
        log.push_back({iteration, std::sqrt(r_squared / b_squared_)});
    }
}

// Starts afresh from r, and goes on until the updated residual is within `limit`. Returns whether
// it took any step. A basis is conjugate to all but the last, as long as none is longer than that.
bool Cbcg::iterate(Real r_squared, Real limit) {
    Cholesky gram;
    HYPRE_Real before = HUGE_VALF;
    Real share = 0;
    Int share_iteration = 0;
    bool share_is_pending = false;
    const auto note = [&](Real total) {
        before = std::exchange(r_squared, total);
        share_is_pending = false;
        log_residual(share_iteration, total);
    };
    for (bool first = true;; first = false) {
        const int length = static_cast<int>(std::min<Int>(length_, max_iterations - iterations));
        build_basis(length, r_squared);
        const Phase phase("CBCG update");
        const Columns s{fresh_.plain, length};
        const Columns aq{last_.times_a, gram.rank()};
        DenseMatrix factors{};
        if (!first) {
            products_.multiply(aq, s, factors);
            reduce(factors, aq.count, length, &share);
            gram.solve(factors, length);
            if (share_is_pending) {
                note(share);
            }
        }
        DenseMatrix sums;
        products_.conjugate({last_.plain, aq.count}, aq, factors, s, {fresh_.times_a, length}, r_,
                            sums);
        reduce(sums, length + 1, length, nullptr);
        gram.factor(sums, length);
        if (gram.rank() == 0) {
            return !first;
        }
        if (gram.rank() < length) {
            length_ = gram.rank();
            report_once(system_.comm, "CBCG: the basis lost rank; now %d steps", length_);
        }
        for (int j = 0; j < gram.rank(); ++j) {
            factors[j][0] = sums[length][j];
        }
        gram.solve(factors, 1);
        std::swap(fresh_, last_);
        share = products_.advance({last_.plain, gram.rank()}, {last_.times_a, gram.rank()}, factors,
                                  x_, r_);
        share_iteration = iterations;
        share_is_pending = true;
        if (iterations >= max_iterations || r_squared <= limit) {
            return true;
        }
        if (may_converge(before, r_squared, limit)) {
            note(sum_over_ranks(share, system_.comm));
            if (r_squared <= limit) {
                return true;
            }
        }
    }
}

void Cbcg::solve(const System &system, const Vector &b, const Vector &x) {
    iterations = 0;
    relative_residual = std::numeric_limits<HYPRE_Real>::quiet_NaN();
    log.resize(0);
    if (capacity_ < steps) {
        raise_error("CBCG has not been set up for %d steps", steps);
        return;
    }
    system_ = system;
    vector_passes().assign(&x, x_);
    Real r_squared = true_residual(b, &b_squared_);
    if (b_squared_ == 0) {
        vector_passes().assign(nullptr, x);
        relative_residual = 0;
        return;
    }
    length_ = steps;
    const Real limit =
        std::max<Real>(tolerance * tolerance * b_squared_, absolute_tolerance * absolute_tolerance);
    if (!std::isfinite(r_squared + b_squared_)) {
        raise_error("CBCG: the matrix, the right-hand side or the guess holds an INF or a NaN");
        return;
    }
    log_residual(iterations, r_squared);
    print_progress(r_squared);
    while (r_squared > limit && iterations < max_iterations && iterate(r_squared, limit)) {
        r_squared = true_residual(b, nullptr);
        log_residual(iterations, r_squared);
        print_progress(r_squared);
    }
    vector_passes().assign(&x_, x);
    relative_residual = std::sqrt(r_squared / b_squared_);
    if (!(r_squared <= limit) && (limit > 0 || iterations < max_iterations)) {
        hypre_error_w_msg(HYPRE_ERROR_CONV, "CBCG did not converge");
    }
}

} // namespace hypre_ep
