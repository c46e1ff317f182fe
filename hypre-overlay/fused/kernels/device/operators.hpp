// SPDX-License-Identifier: Apache-2.0 OR MIT
// The bodies of the stencil and transfer kernels, each for one box. `C` is the coefficients' type.
// Ghosts must be current. For .cu files.
#pragma once

#include "ep/grid/device_cells.hpp"
#include "ep/grid/matrix.hpp"

namespace hypre_ep::device {

enum class StencilPass {
    relax,    // out = x + weight (b - A x) / diag(A). Sums <b, out>
    residual, // out = b - A x. Sums <out, out>
    product,  // out = A x. Sums <out, x>
};

// `out` may be x only if a launch takes one colour of a star.
template <class C>
class ApplyStencil {
public:
    using Result = Real;

    ApplyStencil(StencilPass pass, const Stencil &stencil, const Coefficients<C> &a,
                 const View<Real> &b, const View<Real> &x, const View<Real> &out, Real weight = 1)
        : diagonal_(a.of(stencil.centre)), b_(b), x_(x), out_(out), weight_(weight), pass_(pass),
          count_(stencil.count) {
        for (int e = 0; e < count_; ++e) {
            const int *step = stencil.offset[e];
            offsets_[e] = {a.starts[stencil.entry[e]] - a.starts[stencil.centre],
                           static_cast<Int>(step[0] + step[1] * x.row + step[2] * x.plane)};
        }
    }

    HYPRE_EP_KERNEL Real operator()(const Cell &cell) const {
        const C *a = &cell.of(diagonal_);
        const Real *x = &cell.of(x_);
        const Real b = pass_ == StencilPass::product ? 0 : cell.of(b_);
        const Real diagonal = *a;
        const Real own = *x;
        // With a count that it knows, the compiler starts all loads before it needs any.
        const Real others = count_ == 6    ? neighbours(a, x, 6)
                            : count_ == 14 ? neighbours(a, x, 14)
                            : count_ == 26 ? neighbours(a, x, 26)
                                           : neighbours(a, x, count_);
        Real &out = cell.of(out_);
        if (pass_ == StencilPass::relax) {
            const Real plain = (b - others) / diagonal;
            return b * (out = weight_ == 1 ? plain : weight_ * plain + (1 - weight_) * own);
        }
        const Real product = diagonal * own + others;
        const Real value = out = pass_ == StencilPass::product ? product : b - product;
        return value * (pass_ == StencilPass::product ? own : value);
    }

private:
    struct Offsets {
        Int a;
        Int x;
    };

    HYPRE_EP_KERNEL Real neighbours(const C *a, const Real *x, int count) const {
        Real sum = 0;
        HYPRE_EP_UNROLL for (int e = 0; e < count; ++e) {
            sum += a[offsets_[e].a] * x[offsets_[e].x];
        }
        return sum;
    }

    View<C> diagonal_;
    View<Real> b_;
    View<Real> x_;
    View<Real> out_;
    Real weight_;
    StencilPass pass_;
    int count_;
    Offsets offsets_[max_neighbours]{};
};

// out = weight b / diag(A)
template <class C>
struct RelaxFromZero {
    using Result = Nothing;

    HYPRE_EP_KERNEL void operator()(const Cell &cell) const {
        cell.of(out) = cell.of(b) / cell.of(diagonal) * weight;
    }

    View<C> diagonal;
    View<Real> b;
    View<Real> out;
    Real weight;
};

// An odd cell's weights towards the even cells below and above it lie at its coarse index.
template <class C>
struct Weights {
    Weights(const Coefficients<C> &weights, int along)
        : below(weights.of(0)), above(weights.of(1)), axis(along) {}

    View<C> below;
    View<C> above;
    int axis;
};

// coarse = factor P' fine, for coarse cells
template <class C>
struct Restrict {
    using Result = Nothing;

    HYPRE_EP_KERNEL void operator()(const Cell &cell) const {
        const int axis = weights.axis;
        const Int at = cell.along(axis);
        const Real *r = &cell.with(axis, 2 * at).of(fine);
        const ptrdiff_t step = axis == 0 ? 1 : axis == 1 ? fine.row : fine.plane;
        cell.of(coarse) = factor * (*r + (cell.with(axis, at - 1).of(weights.above) * r[-step] +
                                          cell.of(weights.below) * r[step]));
    }

    Weights<C> weights;
    View<Real> fine;
    View<Real> coarse;
    Real factor;
};

// out = x + P coarse. Sums <out, out>. An x without data is zero, and such an `out` keeps nothing.
template <class C>
struct Correct {
    using Result = Real;

    HYPRE_EP_KERNEL Real operator()(const Cell &cell) const {
        const int axis = weights.axis;
        const Int at = coarse_index(cell.along(axis));
        const Cell own = cell.with(axis, at);
        const Real old = x.data != nullptr ? cell.of(x) : 0;
        Real value = own.of(coarse);
        if (is_odd(cell.along(axis))) {
            value = own.of(weights.below) * value +
                    own.of(weights.above) * cell.with(axis, at + 1).of(coarse);
        }
        value += old;
        if (out.data != nullptr) {
            cell.of(out) = value;
        }
        return value * value;
    }

    Weights<C> weights;
    View<Real> coarse;
    View<Real> x;
    View<Real> out;
};

// out = in, or 0 if that has no data
struct Assign {
    using Result = Nothing;

    HYPRE_EP_KERNEL void operator()(const Cell &cell) const {
        cell.of(out) = in.data != nullptr ? cell.of(in) : 0;
    }

    View<Real> in;
    View<Real> out;
};

} // namespace hypre_ep::device
