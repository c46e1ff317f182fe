// SPDX-License-Identifier: Apache-2.0 OR MIT
// The coarse levels' operators on their way to the ranks that gather them.
#pragma once

#include "ep/multigrid/level.hpp"

namespace hypre_ep {

// Arrays of any length between ranks. What was sent must not change before `finish`.
class Post {
public:
    explicit Post(MPI_Comm comm) : comm_(comm) {}

    template <class T>
    void send(HYPRE_Int rank, const Array<T> &items) {
        requests_.push_back({});
        hypre_MPI_Isend(items.data(), static_cast<HYPRE_Int>(items.size() * sizeof(T)),
                        hypre_MPI_BYTE, rank, tag, comm_, &requests_.back());
    }

    // Appends.
    template <class T>
    void receive(HYPRE_Int rank, Array<T> &items) {
        hypre_MPI_Status status;
        HYPRE_Int bytes = 0;
        hypre_MPI_Probe(rank, tag, comm_, &status);
        hypre_MPI_Get_count(&status, hypre_MPI_BYTE, &bytes);
        items.resize(items.size() + bytes / sizeof(T));
        hypre_MPI_Recv(items.end() - bytes / sizeof(T), bytes, hypre_MPI_BYTE, rank, tag, comm_,
                       &status);
    }

    void finish() {
        wait_for_all(requests_);
        requests_.resize(0);
    }

private:
    static constexpr HYPRE_Int tag = 7707;

    MPI_Comm comm_;
    Array<hypre_MPI_Request> requests_;
};

class Cargo {
public:
    // Adds a level's values, and the ranks that own its ghosts.
    void load(const Geometry &level, size_t number);

    // Gives a level's boxes arrays of their own, and moves its values there.
    void unload(Geometry &level, size_t number);

    void send(Post &post, HYPRE_Int rank) const;
    void receive(Post &post, HYPRE_Int rank);

    // Calls `visit(rank)`, perhaps more than once, for each first owner of a ghost on the level.
    template <class Visit>
    void for_each_neighbour(size_t level, const Visit &visit) const {
        for (const Neighbour &neighbour : neighbours_) {
            if (neighbour.level == level) {
                visit(neighbour.rank);
            }
        }
    }

private:
    struct Crate {
        size_t level;
        Region cells;
        size_t values;
    };

    struct Neighbour {
        size_t level;
        HYPRE_Int rank;
    };

    Array<Crate> crates_;
    Array<Real> values_;
    Array<Neighbour> neighbours_;
};

} // namespace hypre_ep
