// SPDX-License-Identifier: Apache-2.0 OR MIT
// hypre's red-black loop macros: every second cell of each row, vectorised and threaded.
#pragma once

#include "ep/adapter/loops/box_loop_macros.hpp"

namespace hypre_ep {

struct RedBlackArray {
    HYPRE_Int start;
    HYPRE_Int ni;
    HYPRE_Int nj;

    HYPRE_Int row(HYPRE_Int j, HYPRE_Int k) const { return start + (k * nj + j) * ni; }
};

template <class Body>
void for_each_of_colour(HYPRE_Int ni, HYPRE_Int nj, HYPRE_Int nk, HYPRE_Int colour, RedBlackArray a,
                        RedBlackArray b, RedBlackArray x, const Body &shared_body) {
    const long long cells = static_cast<long long>(ni) * nj * nk;
    if (cells <= 0) {
        return;
    }
    Tiles(nj * nk, cells).run([&](HYPRE_Int first, HYPRE_Int last) {
        const Body body = shared_body;
        HYPRE_Int j = first % nj;
        HYPRE_Int k = first / nj;
        for (HYPRE_Int row = first; row < last; ++row) {
            const HYPRE_Int skip = (k + j + colour) % 2;
            const HYPRE_Int count = (ni - skip + 1) / 2;
            const HYPRE_Int a_start = a.row(j, k) + skip;
            const HYPRE_Int b_start = b.row(j, k) + skip;
            const HYPRE_Int x_start = x.row(j, k) + skip;
#pragma omp simd
            for (HYPRE_Int i = 0; i < count; ++i) {
                body(a_start + 2 * i, b_start + 2 * i, x_start + 2 * i);
            }
            if (++j == nj) {
                j = 0;
                ++k;
            }
        }
    });
}

} // namespace hypre_ep

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses)

#define hypre_RedBlackLoopInit()

#define hypre_RedBlackLoopBegin(ni, nj, nk, redblack, Astart, Ani, Anj, Ai,                        \
                                bstart, bni, bnj, bi, xstart, xni, xnj, xi)                        \
    { hypre_ep::for_each_of_colour(ni, nj, nk, redblack,                                           \
        {Astart, Ani, Anj}, {bstart, bni, bnj}, {xstart, xni, xnj},                                \
        HYPRE_EP_BODY(HYPRE_Int Ai, HYPRE_Int bi, HYPRE_Int xi) {

#define hypre_RedBlackConstantcoefLoopBegin(ni, nj, nk, redblack,                                  \
                                            bstart, bni, bnj, bi, xstart, xni, xnj, xi)            \
    { hypre_ep::for_each_of_colour(ni, nj, nk, redblack,                                           \
        {0, 0, 0}, {bstart, bni, bnj}, {xstart, xni, xnj},                                         \
        HYPRE_EP_BODY(HYPRE_Int, HYPRE_Int bi, HYPRE_Int xi) {

#define hypre_RedBlackLoopEnd()             }); }
#define hypre_RedBlackConstantcoefLoopEnd() }); }

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on
