/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/* What every_call.c shares with the code that test_local_calls.py writes from hypre's headers. */
#ifndef EVERY_CALL_H
#define EVERY_CALL_H

#include <HYPRE_krylov.h>
#include <HYPRE_struct_ls.h>

extern long mpi_calls;
void note(const char *name);

#define CALL(function, ...) (mpi_calls = 0, function(__VA_ARGS__), note(#function))

typedef struct {
    HYPRE_StructGrid grid;
    HYPRE_StructMatrix a;
    HYPRE_StructVector b, x;
} System;

/* Stock's SparseMSG runs only on one box, so each rank has such a system of its own. */
void use_solvers(System system, System one_box, double tolerance, int limit);

#endif
