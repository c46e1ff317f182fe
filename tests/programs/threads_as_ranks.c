/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/*
 * $ENDPOINTS lists the endpoints of each process, as in "3,1". Without it, each process is a rank.
 * With $SERIALIZED or $FUNNELED, MPI starts at that thread level.
 */
#include <HYPRE_endpoints.h>
#include <_hypre_utilities.h>
#include <pthread.h>
#include <string.h>

__thread MPI_Comm world_of_this_rank;
int main_of_one_rank(int argc, char **argv);

typedef struct {
    HYPRE_Endpoints endpoints;
    HYPRE_Int index;
    int argc;
    char **argv;
    int status;
    pthread_t thread;
} Rank;

static void *run_rank(void *untyped) {
    Rank *rank = untyped;
    HYPRE_EndpointsAttach(rank->endpoints, rank->index, &world_of_this_rank);
    rank->status = main_of_one_rank(rank->argc, rank->argv);
    HYPRE_EndpointsDetach(rank->endpoints);
    return NULL;
}

static int run_on_endpoints(const char *layout, int argc, char **argv) {
    HYPRE_Int process = 0;
    hypre_MPI_Comm_rank(hypre_MPI_COMM_WORLD, &process);
    while (process-- > 0) {
        layout = strchr(layout, ',') + 1;
    }
    const int count = atoi(layout);
    HYPRE_Endpoints endpoints;
    if (HYPRE_EndpointsCreate(hypre_MPI_COMM_WORLD, count, &endpoints) != 0) {
        return 1;
    }
    Rank *ranks = calloc(count, sizeof(Rank));
    for (int index = 0; index < count; ++index) {
        ranks[index] = (Rank){.endpoints = endpoints, .index = index, .argc = argc, .argv = argv};
        pthread_create(&ranks[index].thread, NULL, run_rank, &ranks[index]);
    }
    int status = 0;
    for (int index = 0; index < count; ++index) {
        pthread_join(ranks[index].thread, NULL);
        status |= ranks[index].status;
    }
    free(ranks);
    status |= HYPRE_EndpointsDestroy(endpoints);
    HYPRE_Finalize();
    return status;
}

int main(int argc, char **argv) {
#ifndef HYPRE_SEQUENTIAL
    int provided = 0;
    const int level = getenv("SERIALIZED") ? MPI_THREAD_SERIALIZED : MPI_THREAD_MULTIPLE;
    MPI_Init_thread(&argc, &argv, getenv("FUNNELED") ? MPI_THREAD_FUNNELED : level, &provided);
#endif
    world_of_this_rank = hypre_MPI_COMM_WORLD;
    const char *layout = getenv("ENDPOINTS");
    const int status = layout ? run_on_endpoints(layout, argc, argv) : main_of_one_rank(argc, argv);
    hypre_MPI_Finalize();
    return status;
}
