// SPDX-License-Identifier: Apache-2.0 OR MIT
#pragma once

// How often this thread has called malloc, calloc or realloc from hypre. MPI's calls are not seen.
long allocations();

// How many such blocks, of all threads, have not been freed.
long live_allocations();
