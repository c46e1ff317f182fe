// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/grid/huge_pages.hpp"

#include "ep/adapter/grid/hooks.h"
#include "ep/adapter/views.hpp"

using namespace hypre_ep;

void hypre_EPMatrixHugePages(hypre_StructMatrix *matrix) {
    advise_huge_pages(view_of(matrix), hypre_StructMatrixData(matrix), sizeof(HYPRE_Complex));
}

void hypre_EPVectorHugePages(hypre_StructVector *vector) {
    if (is_on_host(hypre_StructVectorMemoryLocation(vector))) {
        advise_huge_pages(view_of(vector));
    }
}
