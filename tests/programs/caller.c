/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/*
 * A plain C caller. It exits with 0 if the examples' solve is right. With an argument it solves on
 * two endpoints of each process:
 *   endpoints    at MPI_THREAD_SERIALIZED
 *   funneled     at MPI_THREAD_FUNNELED, which is too low for several processes
 * Like Uintah, it does not call HYPRE_Initialize.
 */
#include "../../examples/poisson.h"

#include <HYPRE_endpoints.h>
#include <_hypre_utilities.h>
#include <pthread.h>
#include <string.h>

static HYPRE_Endpoints endpoints;
static int wrong_cells[2];

static int solve_on(MPI_Comm comm) {
    HYPRE_Int rank = 0;
    HYPRE_Int size = 1;
    hypre_MPI_Comm_rank(comm, &rank);
    hypre_MPI_Comm_size(comm, &size);
    return solve_poisson(comm, rank, size);
}

static void *run_endpoint(void *wrong) {
    MPI_Comm comm;
    HYPRE_EndpointsAttach(endpoints, (int *)wrong - wrong_cells, &comm);
    *(int *)wrong = solve_on(comm);
    HYPRE_EndpointsDetach(endpoints);
    return NULL;
}

int main(int argc, char **argv) {
#ifndef HYPRE_SEQUENTIAL
    const int funneled = argc > 1 && strcmp(argv[1], "funneled") == 0;
    int provided = 0;
    MPI_Init_thread(&argc, &argv, funneled ? MPI_THREAD_FUNNELED : MPI_THREAD_SERIALIZED,
                    &provided);
#endif
    if (argc == 1) {
        wrong_cells[0] = solve_on(hypre_MPI_COMM_WORLD);
    } else if (HYPRE_EndpointsCreate(hypre_MPI_COMM_WORLD, 2, &endpoints) != 0) {
        wrong_cells[0] = 1;
    } else {
        pthread_t other;
        pthread_create(&other, NULL, run_endpoint, &wrong_cells[1]);
        run_endpoint(&wrong_cells[0]);
        pthread_join(other, NULL);
        HYPRE_EndpointsDestroy(endpoints);
    }
    hypre_MPI_Finalize();
    return wrong_cells[0] + wrong_cells[1] == 0 ? 0 : 1;
}
