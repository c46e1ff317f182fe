// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/fused/krylov/device_pcg.hpp"

#include "ep/device/batch.hpp"
#include "ep/fused/kernels/device/vector_passes.hpp"
#include "ep/runtime/phase.hpp"

#include <limits>

namespace hypre_ep {
namespace {

// It also clears the sums that the next kernels add to.
struct FindAlpha {
    using Result = device::Nothing;

    HYPRE_EP_KERNEL void operator()(int /*index*/) const {
        DevicePcg::Scalars own = *scalars;
        own.s_dot_p = own.s_dot_p_so_far;
        const Real alpha = own.s_dot_p != 0 ? own.r_dot_z / own.s_dot_p : 0;
        own.sign = own.sign != 0 ? own.sign : alpha < 0 ? -1 : 1;
        own.alpha = own.sign * alpha >= std::numeric_limits<Real>::min() ? alpha : 0;
        own.earlier_r_dot_z = own.r_dot_z;
        own.earlier_r_dot_r = own.r_dot_r;
        own.s_dot_p_so_far = own.r_dot_z = own.r_dot_r = 0;
        *scalars = own;
    }

    DevicePcg::Scalars *scalars;
};

struct FindBeta {
    using Result = device::Nothing;

    HYPRE_EP_KERNEL void operator()(int /*index*/) const {
        scalars->beta = scalars->alpha != 0 ? scalars->r_dot_z / scalars->earlier_r_dot_z : 0;
    }

    DevicePcg::Scalars *scalars;
};

} // namespace

void DevicePcg::begin(Real r_dot_z, Real r_dot_r) {
    scalars = {r_dot_z, r_dot_r, 0, 0, 0, 0, 0, 0, 0};
    on_device_.upload(&scalars, 1);
    iteration_.forget();
}

void DevicePcg::queue_step(const System &system) const {
    Scalars *own = on_device_.data();
    device::product_and_dot(system.a, system.p, system.s, system.ghosts, &own->s_dot_p_so_far);
    device::for_each_index(1, FindAlpha{own});
    system.steps.queue_step({0, &own->alpha}, system.p, system.s, system.x, system.r,
                            {0, &own->earlier_r_dot_r}, &own->r_dot_r);
}

void DevicePcg::queue_direction(const System &system) const {
    Scalars *own = on_device_.data();
    system.steps.queue_cycle(system.r, system.s, &own->r_dot_z);
    device::for_each_index(1, FindBeta{own});
    system.steps.queue_direction(system.r, system.s, {0, &own->beta}, system.p);
}

void DevicePcg::read_scalars() {
    device::download(on_device_.data(), sizeof scalars, &scalars);
}

void DevicePcg::iterate(const System &system) {
    const Phase phase("PCG iteration");
    iteration_.run([&] {
        queue_step(system);
        queue_direction(system);
    });
    read_scalars();
}

void DevicePcg::step(const System &system) {
    const Phase phase("PCG update");
    queue_step(system);
    read_scalars();
}

void DevicePcg::find_direction(const System &system) {
    const Phase phase("PCG preconditioner");
    queue_direction(system);
    read_scalars();
}

} // namespace hypre_ep
