// SPDX-License-Identifier: Apache-2.0 OR MIT
// The job's processes, and errors that all of them must share. Every call here is collective.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace miniapp {

// Thrown in every process, once one has printed the cause.
struct ReportedInputError : std::exception {};

struct Host {
    std::string name;
    std::vector<int> ranks; // of its processes
};

struct World {
    World();

    // The first process that has a message prints it. Returns whether any had one.
    bool print_once(const char *kind, const std::string &message) const;

    // Throws ReportedInputError if `action` throws an InputError anywhere. It must not communicate.
    void check_on_all(const std::function<void()> &action) const;

    // Only the first process calls `read`, which spares a cluster's file system.
    std::vector<std::string>
    read_on_first(const std::function<std::vector<std::string>()> &read) const;

    long long sum_on_node(long long value) const;

    // One for each node; empty except in the first process.
    std::vector<Host> hosts() const;

    int rank = 0;
    int size = 1;
    int rank_on_node = 0;
    int size_of_node = 1;
    int node = 0; // numbered in the order of their first processes
    int nodes = 1;
};

// The message of the InputError that `action` throws, or an empty one.
std::string error_of(const std::function<void()> &action);

} // namespace miniapp
