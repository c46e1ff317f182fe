/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/*
 * Included ahead of an unmodified program that calls MPI through hypre's wrappers. Its main then
 * runs once for each endpoint, under threads_as_ranks.c.
 */
#ifndef THREADS_AS_RANKS_H
#define THREADS_AS_RANKS_H

#include <_hypre_utilities.h>

#ifdef __cplusplus
extern "C" {
#endif

extern __thread MPI_Comm world_of_this_rank;
int main_of_one_rank(int argc, char **argv);

#ifdef __cplusplus
}
#endif

#undef hypre_MPI_COMM_WORLD
#define hypre_MPI_COMM_WORLD world_of_this_rank
#define hypre_MPI_Init(argc, argv)
#define hypre_MPI_Finalize()
#define main main_of_one_rank

#endif
