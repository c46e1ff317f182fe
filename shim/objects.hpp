// SPDX-License-Identifier: Apache-2.0 OR MIT
// Grids, stencils and matrices, as their public calls describe them. hypre has no getters for this.
#pragma once

#include "ep/capture/system.hpp"
#include "ep/grid/grid.hpp"
#include "shim/loaded.hpp"
#include "shim/records.hpp"

namespace hypre_ep::shim {

// Loading the shim is the choice of the compact cycle.
void read_switches();

struct GridRecord : Record {
    GridRecord(Comm given, Int ndim);
    ~GridRecord() override;

    Comm comm;
    Int dimensions;
    Array<Region> boxes;
    Int periods[3]{};
    // Known once it is assembled.
    Region bounds{{0, 0, 0}, {-1, -1, -1}};
    bool has_idle_ranks = false;
    capture::GridSolves solves;
};

struct StencilRecord : Record {
    Int dimensions = 0;
    Array<capture::Offset> offsets;
};

struct MatrixRecord : Record {
    static constexpr const char *unseen = "the shim has not seen the calls that made this matrix";

    ~MatrixRecord() override;

    // Null unless public calls have made it, its stencil and its assembled grid.
    static MatrixRecord *of(HYPRE_StructMatrix matrix);

    // The entry whose values a mirrored one shares, or else the entry itself.
    Int stored_for(Int entry) const;
    bool is_constant(Int entry) const;
    // `values` holds the cells of `stored`.
    void read(Int entry, Region cells, Region stored, Real *values) const;

    Comm comm{};
    Shared<GridRecord> grid;
    Shared<StencilRecord> stencil;
    bool is_symmetric = false;
    Array<Int> constant_entries;
    Shared<Record> copy;       // for the next solver too
    bool is_destroyed = false; // by the caller; hypre's solvers would keep it alive
};

void read_vector(HYPRE_StructVector vector, Region cells, Region stored, Real *values);

} // namespace hypre_ep::shim
