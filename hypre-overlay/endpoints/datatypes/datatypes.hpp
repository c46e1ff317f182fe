// SPDX-License-Identifier: Apache-2.0 OR MIT
// Typed data as packed bytes. The types and operations that hypre names are worked without calling
// MPI; derived_types.hpp has the others.
#pragma once

#include "ep/endpoints/datatypes/derived_types.hpp"
#include "ep/runtime/memory.hpp"

namespace hypre_ep {

// The size of one of the types that hypre names, or 0 for any other.
int basic_size(hypre_MPI_Datatype type);

inline bool is_basic(hypre_MPI_Datatype type) {
    return basic_size(type) > 0;
}
bool is_basic(hypre_MPI_Datatype type, hypre_MPI_Op op);

// These end the job beyond what one message can hold.
int checked_size(long long bytes);
int bytes_of(long long count, hypre_MPI_Datatype type);

ptrdiff_t extent_of(hypre_MPI_Datatype type);
void *item_at(void *buffer, long long index, hypre_MPI_Datatype type);

void append_packed(const Data &data, Array<char> &bytes);
void unpack(const char *bytes, const Data &data);

// total[i] = total[i] op more[i], on packed values
void combine(char *total, const char *more, int count, hypre_MPI_Datatype type, hypre_MPI_Op op);

} // namespace hypre_ep
