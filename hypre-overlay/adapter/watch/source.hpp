// SPDX-License-Identifier: Apache-2.0 OR MIT
// hypre's matrix and vectors, as a capture reads them.
#pragma once

#include "_hypre_struct_mv.h"
#include "ep/capture/system.hpp"

namespace hypre_ep {

class StructSource final : public capture::Source {
public:
    StructSource(hypre_StructMatrix *a, hypre_StructVector *b, hypre_StructVector *x)
        : a_(a), vectors_{b, x} {}

    capture::GridSolves *grid_solves() override;
    const char *describe(capture::Shape &shape) override;
    void read(Int box, size_t array, Real *values) override;

private:
    const char *obstacle() const;

    hypre_StructMatrix *a_;
    hypre_StructVector *vectors_[2];
    Array<HYPRE_Int> entries_;
};

} // namespace hypre_ep
