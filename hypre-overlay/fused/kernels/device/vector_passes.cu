// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/fused/kernels/device/vector_passes.hpp"

#include "ep/fused/kernels/device/operators.hpp"
#include "ep/fused/kernels/device/step.hpp"

namespace hypre_ep::device {
namespace {

struct Dot {
    using Result = Real;

    HYPRE_EP_KERNEL Real operator()(const Cell &cell) const { return cell.of(x) * cell.of(y); }

    View<Real> x;
    View<Real> y;
};

struct StepAndSquare {
    using Result = Real;

    HYPRE_EP_KERNEL Real operator()(const Cell &cell) const {
        const Real residual = step.take(cell);
        return residual * residual;
    }

    Step step;
};

struct Direction {
    using Result = Nothing;

    HYPRE_EP_KERNEL void operator()(const Cell &cell) const {
        const Real factor = beta();
        cell.of(p) = factor == 0 ? cell.of(z) : cell.of(z) + factor * cell.of(p);
    }

    View<Real> z;
    Scalar<Real> beta;
    View<Real> p;
};

struct Combine {
    using Result = Nothing;

    HYPRE_EP_KERNEL void operator()(const Cell &cell) const {
        cell.of(out) = a * cell.of(x) + b * cell.of(y) + c * cell.of(z);
    }

    Real a, b, c;
    View<Real> x, y, z, out;
};

struct Noise {
    using Result = Nothing;

    HYPRE_EP_KERNEL void operator()(const Cell &cell) const {
        cell.of(out) = noise_at(cell.i, cell.j, cell.k);
    }

    View<Real> out;
};

Real waiting_residual(const Matrix &a, const Vector &x, const Vector &b, const Vector &r) {
    return sum_of<Real>([&](Real *r_dot_r) { residual(a, x, b, r, r_dot_r); });
}

Real waiting_product(const Matrix &a, const Vector &x, const Vector &product,
                     VectorExchange &ghosts) {
    return sum_of<Real>([&](Real *dot) { product_and_dot(a, x, product, ghosts, dot); });
}

Real waiting_inner_product(const Vector &x, const Vector &y) {
    return sum_of<Real>([&](Real *dot) { inner_product(x, y, dot); });
}

Real waiting_step(Real alpha, const Vector &p, const Vector &s, const Vector &x, const Vector &r) {
    return sum_of<Real>([&](Real *r_dot_r) { step_and_square({alpha}, p, s, x, r, r_dot_r); });
}

void direction_by_value(const Vector &z, Real beta, const Vector &p) {
    update_direction(z, {beta}, p);
}

void assign(const Vector *in, const Vector &out) {
    for_each_cell(out.boxes, [&](Int box) {
        return Assign{in != nullptr ? (*in)[box] : View<Real>{}, out[box]};
    });
}

void combine(Real a, const Vector &x, Real b, const Vector &y, Real c, const Vector &z,
             const Vector &out) {
    for_each_cell(out.boxes,
                  [&](Int box) { return Combine{a, b, c, x[box], y[box], z[box], out[box]}; });
}

void fill_with_noise(const Vector &out) {
    for_each_cell(out.boxes, [&](Int box) { return Noise{out[box]}; });
}

} // namespace

void product_and_dot(const Matrix &a, const Vector &x, const Vector &product,
                     VectorExchange &ghosts, Real *dot) {
    const auto body_of = [&](Int box) {
        return ApplyStencil<Real>(StencilPass::product, a.stencil, a[box], {}, x[box],
                                  product[box]);
    };
    ghosts.start(x);
    CoreAndSurface parts;
    parts.split(x.boxes, [&](Int box, Interior &interior) {
        return ghosts.avoid_messages(x, box, interior);
    });
    for_each_cell(parts.core, body_of, dot);
    ghosts.finish();
    for_each_cell(parts.surface, body_of, dot);
}

void residual(const Matrix &a, const Vector &x, const Vector &b, const Vector &r, Real *r_dot_r) {
    for_each_cell(
        r.boxes,
        [&](Int box) {
            return ApplyStencil<Real>(StencilPass::residual, a.stencil, a[box], b[box], x[box],
                                      r[box]);
        },
        r_dot_r);
}

void inner_product(const Vector &x, const Vector &y, Real *dot) {
    for_each_cell(
        x.boxes,
        [&](Int box) {
            return Dot{x[box], y[box]};
        },
        dot);
}

void step_and_square(Scalar<Real> alpha, const Vector &p, const Vector &s, const Vector &x,
                     const Vector &r, Real *r_dot_r) {
    for_each_cell(
        r.boxes,
        [&](Int box) {
            return StepAndSquare{{alpha, p[box], s[box], x[box], r[box]}};
        },
        r_dot_r);
}

void update_direction(const Vector &z, Scalar<Real> beta, const Vector &p) {
    for_each_cell(p.boxes, [&](Int box) { return Direction{z[box], beta, p[box]}; });
}

} // namespace hypre_ep::device

const hypre_ep::VectorPasses hypre_ep::device_passes{
    device::waiting_residual, device::waiting_product,    device::waiting_inner_product,
    device::waiting_step,     device::direction_by_value, device::assign,
    device::combine,          device::fill_with_noise};
