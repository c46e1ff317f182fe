// SPDX-License-Identifier: Apache-2.0 OR MIT
// Points hypre's BoxLoop macros at box_loop.hpp. The serial loops keep stock's macros, and so do
// the one-array reductions: they are PFMG's set-up, where the order of a sum picks the hierarchy.
#pragma once

#include "_hypre_struct_mv.h"
#include "ep/adapter/loops/box_loop.hpp"

namespace hypre_ep {

inline ArraySteps steps_in(HYPRE_Int ndim, const hypre_Box *data_box, const HYPRE_Int *first,
                           const HYPRE_Int *stride) {
    ArraySteps steps(0, nullptr);
    HYPRE_Int pitch = 1;
    for (int d = 0; d < 3 && d < ndim; ++d) {
        steps.start += (first[d] - hypre_BoxIMinD(data_box, d)) * pitch;
        steps.step[d] = stride[d] * pitch;
        pitch *= hypre_BoxSizeD(data_box, d);
    }
    return steps;
}

} // namespace hypre_ep

#undef hypre_BoxLoop1Begin
#undef hypre_BoxLoop2Begin
#undef hypre_BoxLoop3Begin
#undef hypre_BoxLoop4Begin
#undef hypre_BasicBoxLoop2Begin
#undef hypre_BoxLoop2ReductionBegin
#undef hypre_BoxLoop1End
#undef hypre_BoxLoop2End
#undef hypre_BoxLoop3End
#undef hypre_BoxLoop4End
#undef hypre_BoxLoop2ReductionEnd

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses)

#define HYPRE_EP_BODY(...) [=](__VA_ARGS__) __attribute__((always_inline))

#define hypre_BoxLoop1Begin(ndim, loop_size, dbox1, start1, stride1, i1)                           \
    { hypre_ep::for_each_cell(                                                                     \
        hypre_ep::LoopNest(ndim, loop_size, hypre_ep::steps_in(ndim, dbox1, start1, stride1)),     \
        HYPRE_EP_BODY(HYPRE_Int i1) {

#define hypre_BoxLoop2Begin(ndim, loop_size, dbox1, start1, stride1, i1,                           \
                                             dbox2, start2, stride2, i2)                           \
    { hypre_ep::for_each_cell(                                                                     \
        hypre_ep::LoopNest(ndim, loop_size, hypre_ep::steps_in(ndim, dbox1, start1, stride1),      \
                                            hypre_ep::steps_in(ndim, dbox2, start2, stride2)),     \
        HYPRE_EP_BODY(HYPRE_Int i1, HYPRE_Int i2) {

#define hypre_BoxLoop3Begin(ndim, loop_size, dbox1, start1, stride1, i1,                           \
                                             dbox2, start2, stride2, i2,                           \
                                             dbox3, start3, stride3, i3)                           \
    { hypre_ep::for_each_cell(                                                                     \
        hypre_ep::LoopNest(ndim, loop_size, hypre_ep::steps_in(ndim, dbox1, start1, stride1),      \
                                            hypre_ep::steps_in(ndim, dbox2, start2, stride2),      \
                                            hypre_ep::steps_in(ndim, dbox3, start3, stride3)),     \
        HYPRE_EP_BODY(HYPRE_Int i1, HYPRE_Int i2, HYPRE_Int i3) {

#define hypre_BoxLoop4Begin(ndim, loop_size, dbox1, start1, stride1, i1,                           \
                                             dbox2, start2, stride2, i2,                           \
                                             dbox3, start3, stride3, i3,                           \
                                             dbox4, start4, stride4, i4)                           \
    { hypre_ep::for_each_cell(                                                                     \
        hypre_ep::LoopNest(ndim, loop_size, hypre_ep::steps_in(ndim, dbox1, start1, stride1),      \
                                            hypre_ep::steps_in(ndim, dbox2, start2, stride2),      \
                                            hypre_ep::steps_in(ndim, dbox3, start3, stride3),      \
                                            hypre_ep::steps_in(ndim, dbox4, start4, stride4)),     \
        HYPRE_EP_BODY(HYPRE_Int i1, HYPRE_Int i2, HYPRE_Int i3, HYPRE_Int i4) {

#define hypre_BasicBoxLoop2Begin(ndim, loop_size, stride1, i1, stride2, i2)                        \
    { hypre_ep::for_each_cell(                                                                     \
        hypre_ep::LoopNest(ndim, loop_size, hypre_ep::ArraySteps(ndim, stride1),                   \
                                            hypre_ep::ArraySteps(ndim, stride2)),                  \
        HYPRE_EP_BODY(HYPRE_Int i1, HYPRE_Int i2) {

#define hypre_BoxLoop1End(i1)             }); }
#define hypre_BoxLoop2End(i1, i2)         }); }
#define hypre_BoxLoop3End(i1, i2, i3)     }); }
#define hypre_BoxLoop4End(i1, i2, i3, i4) }); }

// The body adds its term to a `sum` of its own, which hides the caller's.
#define hypre_BoxLoop2ReductionBegin(ndim, loop_size, dbox1, start1, stride1, i1,                  \
                                                      dbox2, start2, stride2, i2, sum)             \
    { sum += hypre_ep::sum_over_cells(                                                             \
        hypre_ep::LoopNest(ndim, loop_size, hypre_ep::steps_in(ndim, dbox1, start1, stride1),      \
                                            hypre_ep::steps_in(ndim, dbox2, start2, stride2)),     \
        HYPRE_EP_BODY(HYPRE_Int i1, HYPRE_Int i2) { HYPRE_Real sum = -0.0;

#define hypre_BoxLoop2ReductionEnd(i1, i2, sum) return sum; }); }

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on
