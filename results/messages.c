/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/*
 * On two processes: small messages and reductions between them, against the same between two
 * endpoints of the first, and through hypre's wrappers against stock's. Rounds alternate.
 */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include <HYPRE_endpoints.h>
#include <_hypre_utilities.h>
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

enum { ROUNDS = 201, REPEATS = 4000, WARM_UP = 400 };

// NOLINTBEGIN(readability-redundant-parentheses): __typeof__ needs them
__typeof__(hypre_MPI_Isend) hypre_StockMPI_Isend;
__typeof__(hypre_MPI_Irecv) hypre_StockMPI_Irecv;
__typeof__(hypre_MPI_Waitall) hypre_StockMPI_Waitall;
__typeof__(hypre_MPI_Allreduce) hypre_StockMPI_Allreduce;
// NOLINTEND(readability-redundant-parentheses)

typedef void Step(MPI_Comm comm, int rank);

/* One message of 8 bytes each way, in turn. */
#define PING_PONG(name, prefix)                                                                    \
    static void name(MPI_Comm comm, int rank) {                                                    \
        double value = 0;                                                                          \
        for (int turn = 0; turn < 2; ++turn) {                                                     \
            MPI_Request request;                                                                   \
            if (turn == rank) {                                                                    \
                prefix##Isend(&value, 1, MPI_DOUBLE, 1 - rank, 0, comm, &request);                 \
            } else {                                                                               \
                prefix##Irecv(&value, 1, MPI_DOUBLE, 1 - rank, 0, comm, &request);                 \
            }                                                                                      \
            prefix##Waitall(1, &request, MPI_STATUSES_IGNORE);                                     \
        }                                                                                          \
    }

#define SUM(name, prefix)                                                                          \
    static void name(MPI_Comm comm, int rank) {                                                    \
        double value = rank;                                                                       \
        double sum = 0;                                                                            \
        prefix##Allreduce(&value, &sum, 1, MPI_DOUBLE, MPI_SUM, comm);                             \
    }

PING_PONG(stock_ping_pong, hypre_StockMPI_)
PING_PONG(patched_ping_pong, hypre_MPI_)
SUM(stock_sum, hypre_StockMPI_)
SUM(patched_sum, hypre_MPI_)

static cpu_set_t cores;
static HYPRE_Endpoints endpoints;

static void pin(int rank) {
    cpu_set_t one;
    CPU_ZERO(&one);
    for (int core = 0; core < CPU_SETSIZE; ++core) {
        if (CPU_ISSET(core, &cores) && rank-- == 0) {
            CPU_SET(core, &one);
        }
    }
    sched_setaffinity(0, sizeof one, &one);
}

static double seconds_each(Step *step, MPI_Comm comm, int rank) {
    double start = 0;
    for (int i = -WARM_UP; i < REPEATS; ++i) {
        start = i == 0 ? MPI_Wtime() : start;
        step(comm, rank);
    }
    return (MPI_Wtime() - start) / REPEATS;
}

static double as_endpoint(Step *step, int rank) {
    MPI_Comm comm;
    pin(rank);
    HYPRE_EndpointsAttach(endpoints, rank, &comm);
    const double seconds = seconds_each(step, comm, rank);
    HYPRE_EndpointsDetach(endpoints);
    return seconds;
}

static void *second_endpoint(void *step) {
    as_endpoint(*(Step **)step, 1);
    return NULL;
}

/* The second process sleeps, and leaves its core to the second endpoint. */
static double on_endpoints(Step *step, int process) {
    double seconds = 0;
    if (process == 0) {
        pthread_t other;
        HYPRE_EndpointsCreate(MPI_COMM_SELF, 2, &endpoints);
        pthread_create(&other, NULL, second_endpoint, (void *)&step);
        seconds = as_endpoint(step, 0);
        pthread_join(other, NULL);
        HYPRE_EndpointsDestroy(endpoints);
    } else {
        usleep(20000);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    return seconds;
}

static int ascending(const void *left, const void *right) {
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

static void print_quartiles(const char *label, double *values) {
    qsort(values, ROUNDS, sizeof *values, ascending);
    printf("  %-26s %.3f (%.3f-%.3f)\n", label, values[ROUNDS / 2], values[ROUNDS / 4],
           values[3 * ROUNDS / 4]);
}

static void compare(const char *name, Step *stock, Step *patched, int process) {
    double microseconds[ROUNDS];
    double wrappers[ROUNDS];
    double threads[ROUNDS];
    for (int round = 0; round < ROUNDS; ++round) {
        Step *steps[] = {stock, patched};
        double seconds[2];
        for (int turn = 0; turn < 2; ++turn) {
            const int which = (round + turn) % 2;
            seconds[which] = seconds_each(steps[which], MPI_COMM_WORLD, process);
        }
        microseconds[round] = 1e6 * seconds[0];
        wrappers[round] = seconds[1] / seconds[0];
        threads[round] = on_endpoints(patched, process) / seconds[0];
    }
    if (process == 0) {
        printf("%s: medians, with quartiles\n", name);
        print_quartiles("stock, in microseconds", microseconds);
        print_quartiles("patched wrappers / stock", wrappers);
        print_quartiles("endpoints / stock", threads);
    }
}

/* MPI is at its quickest at its lowest thread level, and endpoints in one process need no more. */
int main(int argc, char **argv) {
    int process;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &process);
    sched_getaffinity(0, sizeof cores, &cores);
    pin(process);
    compare("round trip", stock_ping_pong, patched_ping_pong, process);
    compare("Allreduce", stock_sum, patched_sum, process);
    MPI_Finalize();
    return 0;
}
