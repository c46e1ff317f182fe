/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/* The solve that the examples share. It is an ordinary caller of hypre, and knows of no threads. */
#ifndef POISSON_H
#define POISSON_H

#include <HYPRE_utilities.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Solves a 2D problem whose answer is known. Returns how many of this rank's cells are wrong. */
int solve_poisson(MPI_Comm comm, HYPRE_Int rank, HYPRE_Int size);

#ifdef __cplusplus
}
#endif

#endif
