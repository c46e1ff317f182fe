// SPDX-License-Identifier: Apache-2.0 OR MIT
// What the foundations and the compact solver are given: types, an allocator, an error sink and a
// communicator. adapter/runtime/ defines these functions from hypre's. A program without hypre
// defines them itself.
#pragma once

// It holds only macros. Without it, the types are those of hypre's default build.
#if __has_include("HYPRE_config.h")
#include "HYPRE_config.h"
#endif
#ifndef HYPRE_SEQUENTIAL
#include <mpi.h>
#endif

#include <cstddef>

namespace hypre_ep {

#ifdef HYPRE_BIGINT
using Int = long long;
#else
using Int = int;
#endif

// A caller's matrices and vectors hold Values.
#if defined(HYPRE_SINGLE)
#define HYPRE_EP_FLOATING float
#elif defined(HYPRE_LONG_DOUBLE)
#define HYPRE_EP_FLOATING long double
#else
#define HYPRE_EP_FLOATING double
#endif
#ifdef HYPRE_COMPLEX
using Value = HYPRE_EP_FLOATING _Complex;
#else
using Value = HYPRE_EP_FLOATING;
#endif

#ifdef HYPRE_SEQUENTIAL
using Comm = Int;
using MpiRequest = Int;
#else
using Comm = MPI_Comm;
using MpiRequest = MPI_Request;
#endif

// None fails. For no bytes they may return null.
void *allocate_zeros(size_t bytes);
void *reallocate(void *data, size_t old_bytes, size_t bytes);
void deallocate(void *data);

// Raises the caller's error flag, for an argument if that is not 0. Returns the flag.
Int flag_error(int argument);

// The ranges of an outside profiler. Only builds that have one call them.
void begin_range(const char *name);
void end_range(const char *name);

// Lengths are in bytes, except those of the two reductions.
namespace mpi {

// Between Init and Finalize.
bool is_running();
Comm world();
Int rank(Comm comm);
Int size(Comm comm);
void abort();

void sum(const double *shares, double *totals, Int count, Comm comm);
void max(const double *here, double *most, Int count, Comm comm);

void start_send(void *data, Int length, Int rank, Int tag, Comm comm, MpiRequest *request);
void start_receive(void *data, Int length, Int rank, Int tag, Comm comm, MpiRequest *request);
void test_all(MpiRequest *requests, Int count);
void wait_all(MpiRequest *requests, Int count);

} // namespace mpi
} // namespace hypre_ep
