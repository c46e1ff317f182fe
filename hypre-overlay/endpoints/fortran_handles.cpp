// SPDX-License-Identifier: Apache-2.0 OR MIT
// The predefined communicators and those of sets are converted without a call to MPI.
#include "ep/endpoints/fortran_handles.hpp"

#include "ep/endpoints/mpi_facts.hpp"
#include "ep/endpoints/route.hpp"

using namespace hypre_ep;

HYPRE_EP_STOCK_WRAPPER(Comm_f2c);

hypre_int hypre_ep::communicator_in_fortran(MPI_Comm comm) {
#ifdef HYPRE_HAVE_MPI_COMM_F2C
    if (const SetCommunicator *entry = find_set_communicator(comm)) {
        return entry->in_fortran;
    }
    if (const MpiFacts *facts = mpi_facts()) {
        for (const MpiFacts::Predefined &known : facts->predefined) {
            if (known.comm == comm) {
                return known.in_fortran;
            }
        }
    }
    hypre_int handle = 0;
    call_mpi([&] { handle = MPI_Comm_c2f(comm); });
    return handle;
#else
    return (hypre_int)(size_t)comm;
#endif
}

hypre_MPI_Comm hypre_MPI_Comm_f2c(hypre_int comm) {
    if (const MpiFacts *facts = mpi_facts()) {
        for (const MpiFacts::Predefined &known : facts->predefined) {
            if (known.in_fortran == comm) {
                return known.comm;
            }
        }
        if (const SetCommunicator *entry = find_set_communicator_in_fortran(comm)) {
            return entry->comm;
        }
    }
    // Such a thread is refused any plain communicator when it uses one, so any will do.
    if (mpi_access == MpiAccess::none) {
        return hypre_MPI_COMM_NULL;
    }
    return call_stock(hypre_StockMPI_Comm_f2c, comm);
}
