// SPDX-License-Identifier: Apache-2.0 OR MIT
// Writes this rank's part of a solve, in the capture's format.
#pragma once

#include "ep/capture/numbering.hpp"
#include "ep/capture/writer.hpp"
#include "ep/grid/region.hpp"
#include "ep/runtime/owned.hpp"

namespace hypre_ep::capture {

Name name_of(const char *text);

struct Description {
    // In the mini-app's words. A preconditioner of the caller's is "own".
    const char *solver = "";
    const char *preconditioner = "";
    Int iterations = 0;
    Array<Setting> settings;
};

struct Shape {
    Int dimensions = 3;
    Region bounds{};
    Int periods[3]{};
    bool is_symmetric = false;
    bool is_constant = false;
    Array<Region> boxes;
    Array<Offset> entries; // those that are stored
};

// A solve's matrix and vectors. Nothing here communicates.
class Source : public Interface {
public:
    // Null unless the matrix has its grid's communicator, on which solves cannot overlap.
    virtual GridSolves *grid_solves() = 0;
    // Returns why the format cannot hold them exactly, or null.
    virtual const char *describe(Shape &shape) = 0;
    // The values on one box. The arrays are the entries, then b, then x.
    virtual void read(Int box, size_t array, Real *values) = 0;
};

void write_system(Writer &writer, Comm comm, const Description &description, const Shape &shape,
                  Source &source);

} // namespace hypre_ep::capture
