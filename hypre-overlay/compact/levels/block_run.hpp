// SPDX-License-Identifier: Apache-2.0 OR MIT
// Blocks of a structured level whose first cells are every second one along x. Each of their
// corners is then a run of one colour.
#pragma once

#include "ep/compact/levels/stencil.hpp"

namespace hypre_ep::compact {

class BlockRun {
public:
    // All have the shape of the `first`.
    HYPRE_EP_SHARED BlockRun(const Arrays &arrays, const StoredBox &box, const Region &first)
        : is_flat_(box.is_flat()) {
        for (int axis = 0; axis < 3; ++axis) {
            long_axes |= first.size(axis) > 1 ? 1 << axis : 0;
        }
        for (int corner = 0; corner < 8; ++corner) {
            if ((corner & ~long_axes) == 0) {
                corners_[corner] = {arrays, box,
                                    box.cell(first.lo[0] + (corner & 1),
                                             first.lo[1] + (corner >> 1 & 1),
                                             first.lo[2] + (corner >> 2))};
            }
        }
    }

    // Calls `visit(corner, its cells)`. A corner has a bit for each axis along which it is second.
    template <class Visit>
    [[gnu::always_inline]] HYPRE_EP_SHARED void for_each_corner(const Visit &visit) const {
#ifndef __CUDACC__
#pragma GCC unroll 8
#endif
        for (int r = 0; r < 8; ++r) {
            if ((r & ~long_axes) == 0) {
                visit(r, corners_[r]);
            }
        }
    }

    template <class Visit>
    [[gnu::always_inline]] HYPRE_EP_SHARED void for_each_axis(const Visit &visit) const {
        visit(0);
        visit(1);
        if (!is_flat_) {
            visit(2);
        }
    }

    template <class B>
    [[gnu::always_inline]] HYPRE_EP_SHARED B strongest(const Neighbours<3> &cell, Int i) const {
        B most{};
        for_each_axis([&](int axis) {
            most = most.max(B::load(cell.face[axis] + i).max(B::load(cell.upper_face[axis] + i)));
        });
        return most;
    }

    int long_axes = 0; // a bit for each along which a block has two cells

private:
    Neighbours<3> corners_[8];
    bool is_flat_;
};

// Calls `work(a Simd of the kind to use, first index)`. The last two calls may overlap.
template <class Work>
[[gnu::flatten]] void for_each_register(Int length, const Work &work) {
#ifdef __CUDACC__ // it has no such registers
    using Wide = Simd<float, 1, 1>;
#else
    using Wide = Simd<float, register_bytes / sizeof(float), 1>;
#endif
    if (length < Wide::cells) {
        for (Int i = 0; i < length; ++i) {
            work(Simd<float, 1, 1>(), i);
        }
        return;
    }
    for (Int i = 0; i < length; i += Wide::cells) {
        work(Wide(), std::min(i, length - Wide::cells));
    }
}

} // namespace hypre_ep::compact
