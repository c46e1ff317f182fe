/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/*
 * Preloaded: each process counts what it hands to MPI, and writes that to $COUNTS.RANK as JSON.
 *
 * With $DELAY_MICROSECONDS it also plays a slow network, for processes on one node that have no
 * endpoints. A halo message arrives no sooner than that after it was sent, and neither end is held
 * up meanwhile. A reduction takes that much longer for each level of a binary tree.
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { halo_tag = 0, history = 64, max_pending = 4096 };

static _Atomic long messages;
static _Atomic long bytes;
static _Atomic long rounds; /* waits for at least one message */
static _Atomic long reductions;

static int rank;
static int size;
static double delay;
static MPI_Win window;
static _Atomic double *sent_at; /* shared: by sender, receiver and number */
static long *sent_to;
static long *received_from;
static _Atomic double *pending[max_pending];
static int pending_count;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void spin_until(double time) {
    while (now() < time) {
    }
}

static _Atomic double *stamp(int from, int to, long number) {
    return &sent_at[((long)from * size + to) * history + number % history];
}

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
    const int status = PMPI_Init_thread(argc, argv, required, provided);
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    PMPI_Comm_size(MPI_COMM_WORLD, &size);
    const char *microseconds = getenv("DELAY_MICROSECONDS");
    delay = microseconds != NULL ? 1e-6 * strtod(microseconds, NULL) : 0;
    if (delay > 0) {
        MPI_Aint length = rank == 0 ? (MPI_Aint)sizeof *sent_at * size * size * history : 0;
        int unit = 1;
        PMPI_Win_allocate_shared(length, unit, MPI_INFO_NULL, MPI_COMM_WORLD, &sent_at, &window);
        PMPI_Win_shared_query(window, 0, &length, &unit, &sent_at);
        sent_to = calloc(size, sizeof *sent_to);
        received_from = calloc(size, sizeof *received_from);
    }
    return status;
}

int MPI_Isend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request *request) {
    int item = 0;
    PMPI_Type_size(type, &item);
    ++messages;
    bytes += (long)item * count;
    if (delay > 0 && tag == halo_tag) {
        *stamp(rank, to, sent_to[to]++) = now();
    }
    return PMPI_Isend(buffer, count, type, to, tag, comm, request);
}

int MPI_Irecv(void *buffer, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
              MPI_Request *request) {
    if (delay > 0 && tag == halo_tag) {
        if (from < 0 || pending_count == max_pending) {
            abort();
        }
        pending[pending_count++] = stamp(from, rank, received_from[from]++);
    }
    return PMPI_Irecv(buffer, count, type, from, tag, comm, request);
}

/* A Struct solve has one exchange in flight, and ends it here. */
int MPI_Waitall(int count, MPI_Request requests[], MPI_Status statuses[]) {
    const int status = PMPI_Waitall(count, requests, statuses);
    rounds += count > 0;
    while (pending_count > 0) {
        spin_until(*pending[--pending_count] + delay);
    }
    return status;
}

int MPI_Allreduce(const void *from, void *to, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
    const int status = PMPI_Allreduce(from, to, count, type, op, comm);
    ++reductions;
    for (int reached = 1; delay > 0 && reached < size; reached *= 2) {
        spin_until(now() + delay);
    }
    return status;
}

int MPI_Finalize(void) {
    if (delay > 0) {
        PMPI_Win_free(&window);
    }
    const char *prefix = getenv("COUNTS");
    if (prefix != NULL) {
        char path[4096];
        snprintf(path, sizeof path, "%s.%d", prefix, rank);
        FILE *file = fopen(path, "w");
        if (file == NULL) {
            abort();
        }
        fprintf(file, "{\"messages\": %ld, \"bytes\": %ld, \"rounds\": %ld, \"reductions\": %ld}\n",
                (long)messages, (long)bytes, (long)rounds, (long)reductions);
        fclose(file);
    }
    return PMPI_Finalize();
}
