// SPDX-License-Identifier: Apache-2.0 OR MIT
// A part of MPI_COMM_WORLD, freed with this object. Ranks keep their order.
#pragma once

#include <mpi.h>

namespace miniapp {

class Communicator {
public:
    Communicator(const Communicator &) = delete;
    Communicator &operator=(const Communicator &) = delete;
    ~Communicator() { MPI_Comm_free(&comm_); }

    static Communicator of_node() {
        MPI_Comm part = MPI_COMM_NULL;
        MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &part);
        return Communicator(part);
    }

    Communicator split(int colour) const {
        MPI_Comm part = MPI_COMM_NULL;
        MPI_Comm_split(comm_, colour, 0, &part);
        return Communicator(part);
    }

    MPI_Comm get() const { return comm_; }

    int rank() const {
        int value = 0;
        MPI_Comm_rank(comm_, &value);
        return value;
    }

    int size() const {
        int value = 0;
        MPI_Comm_size(comm_, &value);
        return value;
    }

private:
    explicit Communicator(MPI_Comm comm) : comm_(comm) {}

    MPI_Comm comm_;
};

} // namespace miniapp
