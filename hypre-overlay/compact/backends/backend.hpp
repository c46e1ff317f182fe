// SPDX-License-Identifier: Apache-2.0 OR MIT
// The operations on a level, and between the finest level and the caller's vectors. Nothing here
// knows their order. reference/ defines them; simd/ and device/ make them fast.
#pragma once

#include "ep/compact/backends/nodes.hpp"
#include "ep/compact/backends/scalars.hpp"
#include "ep/compact/matrix/finest.hpp"
#include "ep/compact/solver.hpp"
#include "ep/device/sum.hpp"

namespace hypre_ep::compact {

// A rank's share of the sums over a residual. Isolated cells have no neighbours.
struct Squares {
    constexpr Squares(int /*zero*/ = 0) {} // NOLINT(google-explicit-constructor): sums start from 0

    constexpr Squares &operator+=(const Squares &other) {
        coupled += other.coupled;
        isolated += other.isolated;
        isolated_over_diagonal += other.isolated_over_diagonal;
        return *this;
    }

    // `inverse` is as in RowFactors::isolated. Returns what the level keeps of r.
    constexpr Real add(Real r, Real inverse) {
        coupled += inverse == 0 ? r * r : 0;
        isolated += inverse == 0 ? 0 : r * r;
        isolated_over_diagonal += r * (inverse < 0 ? -inverse : inverse) * r;
        return inverse == 0 ? r : 0;
    }

    double coupled = 0;
    double isolated = 0;
    double isolated_over_diagonal = 0;
};

// Calls of a back end that a device may record once and replay.
class Calls {
public:
    template <class Work>
    Calls(const Work &work) // NOLINT(google-explicit-constructor): it stands for the lambda
        : work_(&work), call_([](const void *own) { (*static_cast<const Work *>(own))(); }) {}

    void operator()() const { call_(work_); }

private:
    const void *work_;
    void (*call_)(const void *);
};

// What a cycle needs. T is the type of its vectors; the coefficients are always floats.
template <class T>
class Operators : public Interface {
public:
    // Three red-black sweeps, and then b - S x in the split cells and its sums over the aggregates.
    // Unless they start from zero, the first half sweep is left out. b and x must have their
    // ghosts. Returns the array whose ghosts `ascend` reads.
    virtual T *descend(Level &level, bool from_zero) = 0;
    // x += its aggregate's weighted value, and then those sweeps in reverse. With `sums`, it adds
    // <b, x> to r_dot_z.
    virtual void ascend(Level &level, bool sums) = 0;

    // On a graph: x += weight (b - S x) / diagonal in one group. `from_zero` says that x is all 0.
    virtual void relax(const GraphArrays<T> &arrays, const Group &group, float weight,
                       bool from_zero) = 0;
    // residual = b - S x, in the places before `end`.
    virtual void find_residual(const GraphArrays<T> &arrays, int end) = 0;
    virtual void interpolate(const Interpolate<T> &values) = 0;
    // Adds the values in their order.
    virtual void add_to_parents(const Parents &parents, const T *values, T *sums) {
        const int *parent_of = parents.parent_of.data();
        for (int index = 0; index < parents.count; ++index) {
            sums[parent_of[index]] += values[index];
        }
    }
    virtual void solve_bottom(const GraphLevel &level) = 0;
    virtual void clear(T *values, int count) { std::fill_n(values, count, T{0}); }
    virtual void run_cycle(const Calls &cycle) { cycle(); }

    // The given level's b = factor D r, and 0 in isolated cells.
    virtual Squares load(const Vector &r, double factor) = 0;
    // The same for b - A guess. With `keeps`, that is also left in the system's r.
    virtual Squares load_residual(System &system, const Vector &guess, bool keeps,
                                  double factor) = 0;
    // x = factor values, or x += that. `values` is an array of the given level.
    virtual void store(const T *values, device::Scalar<double> factor, bool adds,
                       const Vector &x) = 0;
};

// It adds what the Krylov loop needs, which runs on floats.
class Backend : public Interface {
public:
    explicit Backend(const Finest &given) : finest(given) {}

    virtual Operators<float> &on_floats() = 0;
    virtual Operators<double> &on_doubles() = 0;

    // On the finest level, b is the residual r, and x holds z and then q.
    // p = z + beta p and q = S p. Sums p_dot_q. z must have its nearest ghosts.
    virtual void update_direction() = 0;
    // r = growth (r - alpha q). Sums r_dot_r, without the rows' weights.
    virtual void update_residual() = 0;

    // x += r / diagonal in isolated cells.
    virtual void solve_isolated(const Vector &r, const Vector &x) = 0;
    // This rank's share of <x, x>.
    virtual double squares(const Vector &x) = 0;
    // With its ghosts. A back end that cannot tell cheaply says no.
    virtual bool is_zero(const Vector & /*x*/) { return false; }

    virtual void note_new_levels(const Hierarchy & /*hierarchy*/) {}
    virtual bool can_share_rows() const { return false; }

    // The rest is for a device, where sums and steps happen on a copy of `scalars`.
    virtual void download_scalars() {}
    virtual void upload_scalars() {}
    virtual device::Scalar<double> step() const { return {scalars.step}; }
    // Each returns false if the host must do it.
    virtual bool queue_find_beta() { return false; }
    virtual bool queue_find_alpha() { return false; }
    virtual void run_iteration(const Calls &iteration) { iteration(); }
    virtual void note_new_vectors() {}

    const Finest &finest;
    Scalars scalars;
};

Owned<Backend> make_reference_backend(const Finest &finest);
Owned<Backend> make_simd_backend(const Finest &finest);
Owned<Backend> make_device_backend(const Finest &finest);

} // namespace hypre_ep::compact
