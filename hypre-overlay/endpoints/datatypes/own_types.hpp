// SPDX-License-Identifier: Apache-2.0 OR MIT
// Derived types and user operations that MPI knows nothing of, for a build without MPI and for a
// thread that may not call it. Their handles are an endpoint's odd numbers.
#pragma once

#include "ep/endpoints/datatypes/derived_types.hpp"

#include <cstdint>

namespace hypre_ep::own_types {

// `stride` is in bytes.
hypre_MPI_Datatype make_vector(HYPRE_Int count, HYPRE_Int block_length, ptrdiff_t stride,
                               hypre_MPI_Datatype type);
hypre_MPI_Datatype make_struct(HYPRE_Int count, const HYPRE_Int *block_lengths,
                               const hypre_MPI_Aint *offsets, const hypre_MPI_Datatype *types);
hypre_MPI_Op make_operation(hypre_MPI_User_function *function);

// For a type or an operation.
void withdraw(uintptr_t handle);

TypeShape shape(hypre_MPI_Datatype type);
void pack(const Data &data, char *bytes);
void unpack(const char *bytes, const Data &data);
void apply(hypre_MPI_Op op, const Data &left, void *right);

} // namespace hypre_ep::own_types
