// SPDX-License-Identifier: Apache-2.0 OR MIT
// MPI gives a freed communicator's handle out again, so whoever remembers one must hear of its end.
#pragma once

#include "ep/endpoints/mpi_access.hpp"

#include "_hypre_utilities.h"

namespace hypre_ep {

// `action` runs inside the MPI call that frees `comm`. For MPI_COMM_SELF, that is MPI_Finalize.
template <void (*action)(void *)>
void when_freed([[maybe_unused]] MPI_Comm comm, [[maybe_unused]] void *argument) {
#ifndef HYPRE_SEQUENTIAL
    MPI_Comm_delete_attr_function *on_delete = [](MPI_Comm, int, void *value, void *) -> int {
        action(value);
        return MPI_SUCCESS;
    };
    call_mpi([&] {
        int key = MPI_KEYVAL_INVALID;
        MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_delete, &key, nullptr);
        MPI_Comm_set_attr(comm, key, argument);
        MPI_Comm_free_keyval(&key); // it lasts as long as the attribute
    });
#endif
}

} // namespace hypre_ep
