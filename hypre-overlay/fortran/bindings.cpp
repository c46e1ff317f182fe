// SPDX-License-Identifier: Apache-2.0 OR MIT
// The overlay's calls as Fortran subroutines, in hypre's convention: the error flag comes last.
#include "ep/endpoints/fortran_handles.hpp"
#include "ep/fortran/subroutine.hpp"
#include "ep/include/HYPRE_endpoints.h"
#include "ep/include/HYPRE_ep_version.h"
#include "ep/include/HYPRE_parallel_for.h"
#include "ep/include/HYPRE_switches.h"
#include "ep/runtime/memory.hpp"

namespace {

using Int = const hypre_F90_Int;

// Fortran pads a string with blanks, and passes its length after the other arguments.
HYPRE_Int set_to_word(HYPRE_Int (*setter)(const char *), const char *text, unsigned length) {
    while (length > 0 && text[length - 1] == ' ') {
        --length;
    }
    const hypre_ep::Array<char> word(length + 1);
    std::copy_n(text, length, word.data());
    return setter(word.data());
}

} // namespace

SUBROUTINE(hypre_endpointscreate, HYPRE_ENDPOINTSCREATE)
(const hypre_F90_Comm *parent, Int *num_local, HYPRE_Endpoints *endpoints, hypre_F90_Int *ierr) {
    *ierr = HYPRE_EndpointsCreate(hypre_F90_PassComm(parent), *num_local, endpoints);
}

SUBROUTINE(hypre_endpointsattach, HYPRE_ENDPOINTSATTACH)
(HYPRE_Endpoints *endpoints, Int *index, hypre_F90_Comm *comm, hypre_F90_Int *ierr) {
    MPI_Comm attached = hypre_MPI_COMM_NULL;
    *ierr = HYPRE_EndpointsAttach(*endpoints, *index, &attached);
    *comm = hypre_ep::communicator_in_fortran(attached);
}

SUBROUTINE(hypre_endpointsdetach, HYPRE_ENDPOINTSDETACH)
(HYPRE_Endpoints *endpoints, hypre_F90_Int *ierr) {
    *ierr = HYPRE_EndpointsDetach(*endpoints);
}

SUBROUTINE(hypre_endpointsgetrank, HYPRE_ENDPOINTSGETRANK)
(HYPRE_Endpoints *endpoints, Int *index, hypre_F90_Int *rank, hypre_F90_Int *ierr) {
    *ierr = HYPRE_EndpointsGetRank(*endpoints, *index, rank);
}

SUBROUTINE(hypre_endpointsgetsize, HYPRE_ENDPOINTSGETSIZE)
(HYPRE_Endpoints *endpoints, hypre_F90_Int *size, hypre_F90_Int *ierr) {
    *ierr = HYPRE_EndpointsGetSize(*endpoints, size);
}

SUBROUTINE(hypre_endpointsdestroy, HYPRE_ENDPOINTSDESTROY)
(HYPRE_Endpoints *endpoints, hypre_F90_Int *ierr) {
    *ierr = HYPRE_EndpointsDestroy(*endpoints);
}

// These are a type(c_funptr) and a type(c_ptr).
SUBROUTINE(hypre_setparallelfor, HYPRE_SETPARALLELFOR)
(HYPRE_ParallelFor *parallel_for, Int *width, void **context, hypre_F90_Int *ierr) {
    *ierr = HYPRE_SetParallelFor(*parallel_for, *width, *context);
}

SUBROUTINE(hypre_epversion, HYPRE_EPVERSION)
(hypre_F90_Int *major, hypre_F90_Int *minor, hypre_F90_Int *patch, hypre_F90_Int *ierr) {
    *ierr = HYPRE_EPVersion(major, minor, patch);
}

#define NUMBER_SETTER(setter, name, NAME)                                                          \
    SUBROUTINE(name, NAME)(Int * value, hypre_F90_Int * ierr) {                                    \
        *ierr = setter(*value);                                                                    \
    }

#define WORD_SETTER(setter, name, NAME)                                                            \
    SUBROUTINE(name, NAME)(const char *text, hypre_F90_Int *ierr, unsigned length) {               \
        *ierr = set_to_word(setter, text, length);                                                 \
    }

NUMBER_SETTER(HYPRE_SetFused, hypre_setfused, HYPRE_SETFUSED)
NUMBER_SETTER(HYPRE_SetGatherCells, hypre_setgathercells, HYPRE_SETGATHERCELLS)
NUMBER_SETTER(HYPRE_SetGatherRanks, hypre_setgatherranks, HYPRE_SETGATHERRANKS)
NUMBER_SETTER(HYPRE_SetHugePages, hypre_sethugepages, HYPRE_SETHUGEPAGES)
NUMBER_SETTER(HYPRE_SetMergeBoxes, hypre_setmergeboxes, HYPRE_SETMERGEBOXES)
NUMBER_SETTER(HYPRE_SetMergeCopies, hypre_setmergecopies, HYPRE_SETMERGECOPIES)
NUMBER_SETTER(HYPRE_SetReport, hypre_setreport, HYPRE_SETREPORT)
NUMBER_SETTER(HYPRE_SetTeamSize, hypre_setteamsize, HYPRE_SETTEAMSIZE)
NUMBER_SETTER(HYPRE_SetWaitSeconds, hypre_setwaitseconds, HYPRE_SETWAITSECONDS)
NUMBER_SETTER(HYPRE_SetSummary, hypre_setsummary, HYPRE_SETSUMMARY)
WORD_SETTER(HYPRE_SetCapture, hypre_setcapture, HYPRE_SETCAPTURE)
WORD_SETTER(HYPRE_SetCaptureSolves, hypre_setcapturesolves, HYPRE_SETCAPTURESOLVES)
WORD_SETTER(HYPRE_SetCycle, hypre_setcycle, HYPRE_SETCYCLE)
WORD_SETTER(HYPRE_SetEmulateDevice, hypre_setemulatedevice, HYPRE_SETEMULATEDEVICE)
WORD_SETTER(HYPRE_SetMPIGpuSupport, hypre_setmpigpusupport, HYPRE_SETMPIGPUSUPPORT)
WORD_SETTER(HYPRE_SetOverlap, hypre_setoverlap, HYPRE_SETOVERLAP)
WORD_SETTER(HYPRE_SetPrecision, hypre_setprecision, HYPRE_SETPRECISION)
WORD_SETTER(HYPRE_SetProgress, hypre_setprogress, HYPRE_SETPROGRESS)
