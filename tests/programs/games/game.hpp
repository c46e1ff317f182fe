// SPDX-License-Identifier: Apache-2.0 OR MIT
// A seeded random message program, on hypre's wrappers. MPI's rules fix all that it notes, so it
// prints the same on real ranks and on endpoints.
#pragma once

#include <_hypre_utilities.h>
#include <cstdint>
#include <random>
#include <vector>

using Values = std::vector<HYPRE_Int>;

// One rank's part on one communicator. All of its ranks must draw the same numbers.
class Game {
public:
    Game(MPI_Comm on, unsigned seed) : comm(on), engine_(seed) {
        hypre_MPI_Comm_rank(comm, &rank);
        hypre_MPI_Comm_size(comm, &size);
    }

    int draw(int choices) { return static_cast<int>(engine_() % choices); }

    template <class T>
    void shuffle(std::vector<T> &items) {
        for (int i = static_cast<int>(items.size()); i > 1; --i) {
            std::swap(items[i - 1], items[draw(i)]);
        }
    }

    void note(long long value) { digest = (digest ^ static_cast<uint64_t>(value)) * 0x100000001b3; }
    void note(const Values &values) {
        for (const HYPRE_Int value : values) {
            note(value);
        }
    }

    MPI_Comm comm;
    HYPRE_Int rank = 0;
    HYPRE_Int size = 0;
    uint64_t digest = 1;

private:
    std::mt19937 engine_;
};

// `count` integers, in one of several layouts with gaps.
class Buffer {
public:
    static constexpr int layouts = 6;

    Buffer(int layout, int count, HYPRE_Int first_value);

    // MPI lets a type go as soon as its transfer has been posted.
    void free_type();

    Values values;
    void *start;
    HYPRE_Int items = 1;
    hypre_MPI_Datatype type = HYPRE_MPI_INT;
};

void play_traffic(Game &game);
void play_wildcards(Game &game);
void play_collective(Game &game);
void play_reduction(Game &game);
