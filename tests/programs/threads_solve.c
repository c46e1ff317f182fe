/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/* Two threads solve at once, each on its own communicator. With an argument, the second process
 * begins them in the other order. */
#include "../../examples/poisson.h"

#include <HYPRE_struct_ls.h>
#include <pthread.h>
#include <semaphore.h>

static int rank;
static int first_thread;
static sem_t has_begun;
static MPI_Comm comms[2];
static __thread int thread;

HYPRE_Int __real_HYPRE_StructPCGSolve(void *, void *, void *, void *); /* NOLINT */

HYPRE_Int __wrap_HYPRE_StructPCGSolve(void *solver, void *a, void *b, void *x) { /* NOLINT */
    struct timespec pause = {0, 500000000};
    if (thread == first_thread) {
        sem_post(&has_begun);
    } else {
        sem_wait(&has_begun);
        nanosleep(&pause, NULL);
    }
    return __real_HYPRE_StructPCGSolve(solver, a, b, x);
}

static void *solve(void *comm) {
    thread = (int)((MPI_Comm *)comm - comms);
    return solve_poisson(comms[thread], rank, 2) == 0 ? NULL : comm;
}

int main(int argc, char **argv) {
    int level = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
    HYPRE_Initialize();
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_dup(MPI_COMM_WORLD, &comms[0]);
    MPI_Comm_dup(MPI_COMM_WORLD, &comms[1]);
    first_thread = argc > 1 ? rank : 0;
    sem_init(&has_begun, 0, 0);
    pthread_t other;
    void *wrong[2];
    pthread_create(&other, NULL, solve, &comms[1]);
    wrong[0] = solve(&comms[0]);
    pthread_join(other, &wrong[1]);
    MPI_Finalize();
    return wrong[0] != NULL || wrong[1] != NULL;
}
