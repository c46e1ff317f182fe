// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "tests/support/catch.hpp"
#include "tests/support/problem.hpp"

#include "ep/adapter/loops/box_loop_macros.hpp"

#include <HYPRE_parallel_for.h>

TEST_CASE("a BoxLoop pairs the indices that stock's serial loop pairs") {
    HYPRE_SetTeamSize(3);
    for (unsigned seed = 0; seed < 200; ++seed) {
        Random random(seed);
        const int ndim = random.between(1, 3);
        hypre_Box box{{}, {}, ndim};
        hypre_Index size{};
        hypre_Index start{};
        hypre_Index stride{};
        hypre_Index unit{1, 1, 1};
        for (int d = 0; d < ndim; ++d) {
            size[d] =
                random.pick({0, 1, 1, 2, 7, 33, ndim == 1 ? 20000 : 40, ndim == 1 ? 4096 : 19});
            stride[d] = random.pick({1, 1, 2});
            box.imin[d] = random.between(-5, 5);
            start[d] = box.imin[d] + random.between(0, 2);
            box.imax[d] = start[d] + size[d] * stride[d] + random.between(0, 2);
        }
        std::vector<double> expected(hypre_BoxVolume(&box));
        std::vector<double> actual(expected.size());
        double expected_sum = 0;
        hypre_Box *data_box = &box;
        hypre_SerialBoxLoop2Begin(ndim, size, data_box, start, stride, i, data_box, start, unit, j);
        expected[i] += j + 1;
        expected_sum += i - 2.0 * j;
        hypre_SerialBoxLoop2End(i, j);

        double *values = actual.data();
        hypre_BoxLoop2Begin(ndim, size, data_box, start, stride, i, data_box, start, unit, j);
        values[i] += j + 1;
        hypre_BoxLoop2End(i, j);
        HYPRE_Real sum = 0;
        hypre_BoxLoop2ReductionBegin(ndim, size, data_box, start, stride, i, data_box, start, unit,
                                     j, sum);
        sum += i - 2.0 * j;
        hypre_BoxLoop2ReductionEnd(i, j, sum);

        CAPTURE(seed);
        CHECK(actual == expected);
        CHECK(sum == expected_sum);
    }
}
