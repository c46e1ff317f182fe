// SPDX-License-Identifier: Apache-2.0 OR MIT
// Derived types and user operations. They belong to the process, so any thread may make them and
// any communicator may use them. They are MPI's own wherever MPI can be called.
#pragma once

#include "_hypre_utilities.h"

#include <cstddef>

namespace hypre_ep {

// Without MPI, MPI_INT is as wide as HYPRE_Int.
#ifdef HYPRE_SEQUENTIAL
constexpr hypre_MPI_Datatype c_int = -1;
#else
#define c_int MPI_INT
#endif

struct Data {
    void *buffer;
    long long count;
    hypre_MPI_Datatype type;
};

// Of one item, in bytes.
struct TypeShape {
    long long size;
    ptrdiff_t extent;     // to the next item
    ptrdiff_t first_byte; // that holds data
    ptrdiff_t span;       // from there to past the last
};

TypeShape shape_of_derived(hypre_MPI_Datatype type);
void pack_derived(const Data &data, char *bytes, int size);
void unpack_derived(const char *bytes, int size, const Data &data);

// A copy that stays valid if the caller frees `type`.
hypre_MPI_Datatype keep_type(hypre_MPI_Datatype type);
void drop_type(hypre_MPI_Datatype kept);

// right = left op right
void apply_user_operation(hypre_MPI_Op op, const Data &left, void *right);

} // namespace hypre_ep
