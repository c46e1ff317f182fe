// SPDX-License-Identifier: Apache-2.0 OR MIT
// A copy of a matrix on merged boxes, with room for its vectors. No public call shows hypre's own
// arrays, and a program may write to those unseen, so each Solve compares all values.
#pragma once

#include "ep/compact/solver.hpp"
#include "ep/halo/ghost_exchange.hpp"
#include "shim/objects.hpp"

namespace hypre_ep::shim {

class Copy : public Record {
public:
    // Local. Returns why there can be none, or null.
    static const char *obstacle_in(const MatrixRecord &matrix);

    // Collective.
    explicit Copy(const MatrixRecord &matrix);

    // Local. Returns a number that grows when the values have changed.
    long long update(const MatrixRecord &matrix);
    // Collective among neighbours, since a mirrored entry lies in a neighbour's cell.
    const Matrix &with_ghosts();

    // Local. The vector gets its memory at the first call.
    Vector vector_in(Array<Real> &values) const;
    static void read(HYPRE_StructVector from, const Vector &to);
    static void write(const Vector &from, HYPRE_StructVector to);

private:
    friend class CopiedSystem;

    void find_neighbours(const Region &bounds);
    Vector vector_at(Real *data) const;

    Array<Region> boxes_;
    Array<Region> stored_; // with their ghosts
    Array<Int> starts_;
    Int size_ = 0; // of a vector, and of each entry's array
    GhostExchange ghosts_;

    Array<Int> entries_; // those that are stored
    Array<Int> entry_starts_;
    Array<const Int *> starts_by_box_;
    Array<Real> values_;
    Matrix matrix_;
    long long version_ = 0;

    Array<Real> b_;
    Array<Real> x_;
    Array<Real> r_;
    Array<Real> spare_;
};

class CopiedSystem final : public compact::System {
public:
    // Without `given_x` the guess is not read. `r` is null, or gets the residual.
    CopiedSystem(Copy &copy, HYPRE_StructVector given_b, HYPRE_StructVector given_x,
                 Array<Real> *r);

    void fill_ghosts(const Vector &guess) override { copy_.ghosts_.run(guess); }
    void residual(const Vector &guess, Int box, const Region &rows,
                  const View<Real> &out) const override;
    void product(const Vector &guess, Int box, const Region &rows,
                 const View<Real> &out) const override;
    void residual_on_device(const Vector & /*guess*/) override { abort(); }
    const Vector &r() override { return r_ = copy_.vector_in(r_values_); }
    const Vector &spare() override { return spare_ = copy_.vector_in(copy_.spare_); }

private:
    Copy &copy_;
    Array<Real> &r_values_;
    Vector r_;
    Vector spare_;
};

} // namespace hypre_ep::shim
