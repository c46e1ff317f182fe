// SPDX-License-Identifier: Apache-2.0 OR MIT
// Vectors with one layout, in one array.
#pragma once

#include "ep/boxes/hooks.h"
#include "ep/multigrid/region.hpp"
#include "ep/runtime/memory.hpp"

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
        for (size_t i = 0; i < count; ++i) {
            vectors_.push_back(hypre_StructVectorCreate(hypre_StructVectorComm(like),
                                                        hypre_StructVectorGrid(like)));
            hypre_StructVectorSetNumGhost(vectors_[i], hypre_StructVectorNumGhost(like));
            hypre_StructVectorInitializeShell(vectors_[i]);
        }
        constexpr size_t page = 4096 / sizeof(HYPRE_Complex);
        constexpr size_t stagger = 17 * cache_line / sizeof(HYPRE_Complex);
        const size_t pitch = (hypre_StructVectorDataSize(vectors_[0]) / page + 1) * page + stagger;
        values_.assign_zeros(count * pitch);
        for (size_t i = 0; i < count; ++i) {
            hypre_StructVectorInitializeData(vectors_[i], values_.data() + i * pitch);
            hypre_EPVectorHugePages(vectors_[i]);
        }
    }

    hypre_StructVector **vectors() const { return vectors_.data(); }

private:
    void clear() {
        std::for_each(vectors_.begin(), vectors_.end(), hypre_StructVectorDestroy);
        vectors_.resize(0);
    }

    Array<hypre_StructVector *> vectors_;
    Array<HYPRE_Complex> values_;
};

} // namespace hypre_ep
