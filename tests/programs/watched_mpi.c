/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/*
 * Stands between a program and MPI, on the profiling interface. It lowers MPI_TAG_UB to the least
 * that MPI allows, enforces that, and at the end prints how the communicators were used. It
 * also names each call that the thread level forbids.
 */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum { MAX_COMMS = 64 };

static int largest_tag = 32767;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static struct {
    MPI_Comm comm;
    int hints;
    int sends;
    int wildcards;
} comms[MAX_COMMS];
static int comm_count;
static __thread int thread_is_known;
static int thread_count;

static void check_thread(const char *call) {
    int level = MPI_THREAD_SINGLE;
    int is_main = 0;
    PMPI_Query_thread(&level);
    PMPI_Is_thread_main(&is_main);
    if (level < MPI_THREAD_SERIALIZED && !is_main) {
        fprintf(stderr, "off the main thread: %s\n", call);
    }
}

static void note(MPI_Comm comm, int source, int tag, int is_send) {
    check_thread("a message or a commit");
    if (tag > largest_tag) {
        fprintf(stderr, "tag %d is above MPI_TAG_UB\n", tag);
        PMPI_Abort(MPI_COMM_WORLD, 1);
    }
    int is_main = 0;
    PMPI_Is_thread_main(&is_main);
    pthread_mutex_lock(&mutex);
    thread_count += !thread_is_known && !is_main;
    thread_is_known = 1;
    for (int i = 0; i < comm_count; ++i) {
        if (comms[i].comm == comm) {
            comms[i].sends += is_send;
            comms[i].wildcards += source == MPI_ANY_SOURCE || tag == MPI_ANY_TAG;
        }
    }
    pthread_mutex_unlock(&mutex);
}

static int is_true(MPI_Info info, const char *key) {
    char value[8] = "";
    int found = 0;
    PMPI_Info_get(info, key, sizeof value - 1, value, &found);
    return strcmp(value, "true") == 0;
}

int MPI_Comm_get_attr(MPI_Comm comm, int key, void *value, int *found) {
    const int result = PMPI_Comm_get_attr(comm, key, value, found);
    if (key == MPI_TAG_UB) {
        *(int **)value = &largest_tag;
    }
    return result;
}

int MPI_Comm_dup_with_info(MPI_Comm comm, MPI_Info info, MPI_Comm *made) {
    const int result = PMPI_Comm_dup_with_info(comm, info, made);
    if (comm_count < MAX_COMMS) {
        comms[comm_count].comm = *made;
        comms[comm_count++].hints =
            is_true(info, "mpi_assert_no_any_source") + is_true(info, "mpi_assert_no_any_tag");
    }
    return result;
}

int MPI_Isend(const void *buffer, int count, MPI_Datatype type, int destination, int tag,
              MPI_Comm comm, MPI_Request *request) {
    note(comm, 0, tag, 1);
    return PMPI_Isend(buffer, count, type, destination, tag, comm, request);
}

int MPI_Irecv(void *buffer, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
              MPI_Request *request) {
    note(comm, source, tag, 0);
    return PMPI_Irecv(buffer, count, type, source, tag, comm, request);
}

int MPI_Iallreduce(const void *values, void *result, int count, MPI_Datatype type, MPI_Op op,
                   MPI_Comm comm, MPI_Request *request) {
    note(comm, 0, 0, 0);
    return PMPI_Iallreduce(values, result, count, type, op, comm, request);
}

int MPI_Testall(int count, MPI_Request *requests, int *flag, MPI_Status *statuses) {
    note(MPI_COMM_NULL, 0, 0, 0);
    return PMPI_Testall(count, requests, flag, statuses);
}

int MPI_Type_commit(MPI_Datatype *type) {
    note(MPI_COMM_NULL, 0, 0, 0);
    return PMPI_Type_commit(type);
}

#define WATCH(Result, name, parameters, arguments)                                                 \
    Result name parameters {                                                                       \
        check_thread(#name);                                                                       \
        return P##name arguments;                                                                  \
    }

/* clang-format off */
WATCH(double, MPI_Wtime, (void), ())
WATCH(int, MPI_Query_thread, (int *level), (level))
WATCH(int, MPI_Comm_rank, (MPI_Comm comm, int *rank), (comm, rank))
WATCH(int, MPI_Comm_size, (MPI_Comm comm, int *size), (comm, size))
WATCH(int, MPI_Comm_dup, (MPI_Comm comm, MPI_Comm *made), (comm, made))
WATCH(int, MPI_Comm_free, (MPI_Comm *comm), (comm))
WATCH(int, MPI_Comm_set_attr, (MPI_Comm comm, int key, void *value), (comm, key, value))
WATCH(int, MPI_Get_address, (const void *place, MPI_Aint *address), (place, address))
WATCH(int, MPI_Type_size_x, (MPI_Datatype type, MPI_Count *size), (type, size))
WATCH(int, MPI_Type_free, (MPI_Datatype *type), (type))
WATCH(int, MPI_Op_create, (MPI_User_function *call, int commutes, MPI_Op *op), (call, commutes, op))
WATCH(int, MPI_Op_free, (MPI_Op *op), (op))
WATCH(int, MPI_Allreduce,
      (const void *values, void *result, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm),
      (values, result, count, type, op, comm))
#ifndef MPI_Comm_f2c /* MPICH's are macros */
WATCH(MPI_Comm, MPI_Comm_f2c, (MPI_Fint comm), (comm))
WATCH(MPI_Fint, MPI_Comm_c2f, (MPI_Comm comm), (comm))
#endif
/* clang-format on */

int MPI_Finalize(void) {
    int used = 0;
    int wrongly_hinted = 0;
    for (int i = 0; i < comm_count; ++i) {
        used += comms[i].sends > 0;
        wrongly_hinted += comms[i].hints != (comms[i].wildcards > 0 ? 0 : 2);
    }
    fprintf(stderr, "threads %d, communicators %d, wrongly hinted %d\n", thread_count, used,
            wrongly_hinted);
    return PMPI_Finalize();
}
