// SPDX-License-Identifier: Apache-2.0 OR MIT
// Factors as much of a Gram matrix as rounding has left definite.
#pragma once

#include "ep/fused/kernels/tall_skinny.hpp"

#include <cmath>
#include <limits>

namespace hypre_ep {

class Cholesky {
public:
    // Reads the lower triangle, and stops at the first column that depends on those before it.
    void factor(const DenseMatrix &gram, int columns) {
        const Real most_cancellation = 100 / std::sqrt(std::numeric_limits<Real>::epsilon());
        sign_ = gram[0][0] < 0 ? -1 : 1;
        for (rank_ = 0; rank_ < columns; ++rank_) {
            Real *row = lower_[rank_];
            Real pivot = sign_ * gram[rank_][rank_];
            for (int j = 0; j < rank_; ++j) {
                row[j] = sign_ * gram[rank_][j];
                for (int k = 0; k < j; ++k) {
                    row[j] -= row[k] * lower_[j][k];
                }
                row[j] /= lower_[j][j];
                pivot -= row[j] * row[j];
            }
            row[rank_] = std::sqrt(std::max<Real>(0, pivot));
            if (!std::isnormal(row[rank_]) || !(cancellation(gram) < most_cancellation)) {
                return;
            }
        }
    }

    int rank() const { return rank_; }

    // Replaces the first `rank` rows of those columns.
    void solve(DenseMatrix &values, int columns) const {
        for (int c = 0; c < columns; ++c) {
            for (int i = 0; i < rank_; ++i) {
                values[i][c] *= sign_;
                for (int k = 0; k < i; ++k) {
                    values[i][c] -= lower_[i][k] * values[k][c];
                }
                values[i][c] /= lower_[i][i];
            }
            for (int i = rank_; i-- > 0;) {
                for (int k = i + 1; k < rank_; ++k) {
                    values[i][c] -= lower_[k][i] * values[k][c];
                }
                values[i][c] /= lower_[i][i];
            }
        }
    }

private:
    // The new column, made orthonormal to the others, is a sum of them all. This is the sum of its
    // terms' squares: rounding is magnified by as much, which the pivot alone does not show.
    Real cancellation(const DenseMatrix &gram) const {
        Real factors[max_columns];
        Real squares = 0;
        for (int i = rank_; i >= 0; --i) {
            factors[i] = i == rank_ ? 1 : 0;
            for (int k = i + 1; k <= rank_; ++k) {
                factors[i] -= lower_[k][i] * factors[k];
            }
            factors[i] /= lower_[i][i];
            squares += factors[i] * sign_ * gram[i][i] * factors[i];
        }
        return squares;
    }

    DenseMatrix lower_{};
    Real sign_ = 1;
    int rank_ = 0;
};

} // namespace hypre_ep
