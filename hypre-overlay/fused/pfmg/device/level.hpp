// SPDX-License-Identifier: Apache-2.0 OR MIT
// One level of stock's hierarchy on a device: its arrays, and the exchanges between them.
#pragma once

#include "ep/fused/pfmg/levels/hierarchy.hpp"
#include "ep/halo/interior.hpp"
#include "ep/halo/transports/device.hpp"

namespace hypre_ep {

// Where a list of boxes lies in each of a few arrays.
class DeviceLayout {
public:
    // Before the arrays have a place.
    void add_box(const Region &cells, const Region &stored);
    // Those of another's boxes, in its arrays.
    void choose(const DeviceLayout &other, const Array<Int> &boxes);
    void copy(const Vector &like);
    bool is_like(const Vector &vector) const;

    Vector operator[](int array) const;

    Real *data = nullptr;
    ptrdiff_t size = 0; // of one array

private:
    Array<Region> boxes_;
    Array<Region> stored_;
    Array<Int> starts_;
};

// A matrix in hypre's precision, or in single.
struct DeviceOperator {
    // Calls `use(the coefficients by box)`.
    template <class Use>
    void with_coefficients(const Use &use) const {
        is_narrow ? use(narrow) : use(wide);
    }

    Array<Coefficients<Real>> wide;
    Array<Coefficients<float>> narrow;
    bool is_narrow = false;
};

// A Jacobi sweep cannot work in place, so the iterate moves between x and a spare vector. The first
// step of each way picks the one from which its sweeps end in x. The other holds the residual.
struct DeviceLevel {
    // Once the vectors have their layout. `finer` is null on the finest level.
    void plan(const DeviceLevel *finer);

    const Vector *before(Int sweeps) const { return is_odd(sweeps) ? &spare : &x; }
    const Vector *other() const { return iterate == &x ? &spare : &x; }

    LevelGeometry *geometry = nullptr;
    DeviceOperator matrix;
    DeviceOperator interpolation;

    DeviceLayout own;
    Vector b;
    Vector x;
    Vector spare;
    const Vector *iterate = nullptr; // x, spare, or null for zero

    // The next level's vectors lie here, by this level's boxes: a box that coarsening removes still
    // has to interpolate from its neighbours.
    DeviceLayout coarse;
    Vector coarse_b;
    Vector coarse_x;

    DevicePlan for_stencil;
    DevicePlan for_restriction;
    DevicePlan for_interpolation;
    DevicePlan for_gathering;
    DevicePlan for_scattering;
    CoreAndSurface parts; // around the messages of `for_stencil`
};

class DeviceLevels {
public:
    // Does not communicate.
    void build(Hierarchy &hierarchy);
    // Makes the finest level's vectors those of a solve.
    void set_vectors(const Vector &b, const Vector &x);

    size_t size() const { return levels_.size(); }
    DeviceLevel &operator[](size_t number) const { return *levels_[number]; }

private:
    OwnedList<DeviceLevel> levels_;
    device::Table<Real> coarse_values_;
    device::Table<Real> finest_spare_;
    bool finest_is_planned_ = false;
};

} // namespace hypre_ep
