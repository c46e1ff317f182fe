// SPDX-License-Identifier: Apache-2.0 OR MIT
// Runs one rank's program in several layouts of processes and endpoints. Catch2's assertions are
// not for threads, so programs return what they saw.
#pragma once

#include "tests/support/caller.hpp"

#include <functional>

// The endpoints in each of the first processes. The other processes sit out.
using Layout = std::vector<int>;

// Each has test_ranks endpoints in all.
const std::vector<Layout> &endpoint_layouts();

int world_rank();

// These three are collective over MPI_COMM_WORLD, and give every process the same result.
Outcome on_processes(const std::function<Outcome(MPI_Comm)> &program);
Outcome on_endpoints(const Layout &layout, const std::function<Outcome(MPI_Comm)> &program);
bool holds_on_endpoints(const Layout &layout,
                        const std::function<bool(MPI_Comm, int rank, int size)> &program);

// The largest difference of the values, over the largest of `expected`'s. NaN if either has one.
double difference(const Outcome &expected, const Outcome &actual);
