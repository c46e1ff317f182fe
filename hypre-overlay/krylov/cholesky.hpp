// SPDX-License-Identifier: Apache-2.0 OR MIT
// Factors as much of a Gram matrix as rounding has left positive definite.
#pragma once

#include "ep/krylov/tall_skinny.hpp"

#include <cmath>
#include <limits>

namespace hypre_ep {

class Cholesky {
public:
    // Reads the lower triangle, and stops at the first column that depends on those before it.
    void factor(const Small &gram, int columns) {
        const Real least_pivot = 10 * std::sqrt(std::numeric_limits<Real>::epsilon());
        for (rank_ = 0; rank_ < columns; ++rank_) {
            Real *row = lower_[rank_];
            Real pivot = gram[rank_][rank_];
            for (int j = 0; j < rank_; ++j) {
                row[j] = gram[rank_][j];
                for (int k = 0; k < j; ++k) {
                    row[j] -= row[k] * lower_[j][k];
                }
                row[j] /= lower_[j][j];
                pivot -= row[j] * row[j];
            }
            if (!(pivot > least_pivot * std::fabs(gram[rank_][rank_])) || !std::isnormal(pivot)) {
                return;
            }
            row[rank_] = std::sqrt(pivot);
        }
    }

    int rank() const { return rank_; }

    // Replaces the first `rank` rows of those columns.
    void solve(Small &values, int columns) const {
        for (int c = 0; c < columns; ++c) {
            for (int i = 0; i < rank_; ++i) {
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
    Small lower_{};
    int rank_ = 0;
};

} // namespace hypre_ep
