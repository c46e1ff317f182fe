// SPDX-License-Identifier: Apache-2.0 OR MIT
// PCG's iterations on one device, with their scalars kept there. An iteration runs whole before
// hypre's loop has judged any of it, so the loop must be one that ends at a breakdown.
#pragma once

#include "ep/fused/pfmg/cycle.hpp"
#include "ep/halo/vector_exchange.hpp"

namespace hypre_ep {

class DevicePcg {
public:
    // `s` holds A p, and then M r.
    struct System {
        const Matrix &a;
        VectorExchange &ghosts;
        QueuedSteps &steps;
        Vector x, r, p, s;
    };

    struct Scalars {
        Real r_dot_z;
        Real r_dot_r;
        Real s_dot_p;
        Real earlier_r_dot_z;
        Real earlier_r_dot_r;
        Real alpha; // 0 after a breakdown, which leaves x and r alone
        Real sign;  // of the first alpha
        Real beta;
        Real s_dot_p_so_far;
    };

    // Before a solve's first iteration.
    void begin(Real r_dot_z, Real r_dot_r);

    // Each waits once, for `scalars`. An iteration is a step along p and then a new direction.
    void iterate(const System &system);
    void step(const System &system);
    void find_direction(const System &system);

    Scalars scalars{};

private:
    void queue_step(const System &system) const;
    void queue_direction(const System &system) const;
    void read_scalars();

    device::Table<Scalars> on_device_;
    device::Program iteration_;
};

} // namespace hypre_ep
