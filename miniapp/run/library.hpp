// SPDX-License-Identifier: Apache-2.0 OR MIT
// All that differs between stock and patched hypre: which threads call it, and on what
// communicator.
#pragma once

#include "miniapp/input/input.hpp"
#include "miniapp/layout/pinning.hpp"

#include <mpi.h>
#include <stdexcept>

struct hypre_Endpoints_struct;

namespace miniapp {

Library linked_library();

// The ranks that hypre sees in this process: the process itself, or its endpoints.
class Ranks {
public:
    Ranks(const Input &input, const Pinning &pinning);
    Ranks(const Ranks &) = delete;
    Ranks &operator=(const Ranks &) = delete;
    ~Ranks();

    using Task = std::function<void(int endpoint, MPI_Comm comm)>;

    // Runs `task` as every rank at once, and returns the slowest process's seconds. Collective.
    // Throws a HypreError in every process if hypre raised an error other than "did not converge".
    double run(const Task &task) const;

private:
    int run_as(int endpoint, const Task &task) const;

    const Pinning &pinning_;
    int count_;
    int team_size_;
    bool on_device_;
    hypre_Endpoints_struct *endpoints_ = nullptr;
};

struct HypreError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

} // namespace miniapp
