// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/grid/constant_rows.hpp"

namespace hypre_ep {

Matrix ConstantRows::expand(Matrix matrix) {
    if (!matrix.is_constant) {
        return matrix;
    }
    const int entries = matrix.stencil.entries;
    const int apart = matrix.diagonal_varies ? matrix.stencil.centre : -1;
    const auto row_of = [&](Int box) { return matrix.stored[box].grown(1); };
    values_.resize(0);
    starts_.resize(0);
    for (Int box = 0; box < matrix.stored.size(); ++box) {
        for (int entry = 0; entry < entries; ++entry) {
            starts_.push_back(static_cast<Int>(values_.size()));
            values_.resize(values_.size() + row_of(box).size(0));
            std::fill(values_.begin() + starts_.back(), values_.end(),
                      entry == apart ? 0 : matrix.constants[matrix.starts[box][entry]]);
        }
    }
    boxes_.resize(0);
    for (Int box = 0; box < matrix.stored.size(); ++box) {
        boxes_.push_back({{values_.data(), -row_of(box).lo[0], 0, 0},
                          starts_.data() + box * entries,
                          apart,
                          apart >= 0 ? matrix.in(matrix.data, box).of(apart) : View<Real>{}});
    }
    matrix.constant_rows = boxes_.data();
    return matrix;
}

} // namespace hypre_ep
