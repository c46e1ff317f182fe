/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/* Preloaded: each process counts what it sends, and writes that to $COUNTS.RANK as JSON. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static _Atomic long messages;
static _Atomic long bytes;

int MPI_Isend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request *request) {
    int size = 0;
    PMPI_Type_size(type, &size);
    ++messages;
    bytes += (long)size * count;
    return PMPI_Isend(buffer, count, type, to, tag, comm, request);
}

int MPI_Finalize(void) {
    int rank = 0;
    char path[4096];
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    snprintf(path, sizeof path, "%s.%d", getenv("COUNTS"), rank);
    FILE *file = fopen(path, "w");
    if (file == NULL) {
        abort();
    }
    fprintf(file, "{\"messages\": %ld, \"bytes\": %ld}\n", (long)messages, (long)bytes);
    fclose(file);
    return PMPI_Finalize();
}
