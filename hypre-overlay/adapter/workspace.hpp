// SPDX-License-Identifier: Apache-2.0 OR MIT
// Vectors with one layout, in one array.
#pragma once

#include "ep/adapter/grid/hooks.h"
#include "ep/adapter/views.hpp"
#include "ep/device/table.hpp"

namespace hypre_ep {

class Workspace {
public:
    Workspace() = default;
    Workspace(const Workspace &) = delete;
    Workspace &operator=(const Workspace &) = delete;
    ~Workspace() { clear(); }

    // Their starts are staggered, since a pass reads the same cell of dozens of them.
    void allocate(hypre_StructVector *like, size_t count) {
        clear();
        const auto make_shell = [=] {
            hypre_StructVector *vector = hypre_StructVectorCreate(hypre_StructVectorComm(like),
                                                                  hypre_StructVectorGrid(like));
            hypre_StructVectorSetNumGhost(vector, hypre_StructVectorNumGhost(like));
            hypre_StructVectorInitializeShell(vector);
            return vector;
        };
        constexpr size_t page = 4096 / sizeof(HYPRE_Complex);
        constexpr size_t stagger = 17 * cache_line / sizeof(HYPRE_Complex);
        const size_t pitch = (hypre_StructVectorDataSize(like) / page + 1) * page + stagger;
        values_.assign_zeros(count * pitch, device::in_use());
        for (size_t i = 0; i < count; ++i) {
            hypre_StructVector *vector = make_shell();
            hypre_StructVectorInitializeData(vector, values_.data() + i * pitch);
            hypre_EPVectorHugePages(vector);
            vectors_.push_back(view_of(vector));
        }
    }

    const Vector *vectors() const { return vectors_.data(); }

private:
    void clear() {
        for (const Vector &vector : vectors_) {
            hypre_StructVectorDestroy(object_of(vector));
        }
        vectors_.resize(0);
    }

    Array<Vector> vectors_;
    device::Values<HYPRE_Complex> values_;
};

} // namespace hypre_ep
