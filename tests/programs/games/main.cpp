// SPDX-License-Identifier: Apache-2.0 OR MIT
// games FIRST_SEED COUNT: prints a digest of what all ranks saw in each game.
#include "game.hpp"

#include <cstdint>
#include <numeric>
#include <utility>

namespace {

MPI_Comm draw_communicator(Game &game) {
    MPI_Comm made = hypre_MPI_COMM_NULL;
    Values ranks(game.size);
    std::iota(ranks.begin(), ranks.end(), 0);
    game.shuffle(ranks);
    const int kind = game.draw(3);
    if (kind == 0) {
        hypre_MPI_Comm_dup(game.comm, &made);
    } else if (kind == 1) {
        const HYPRE_Int place = ranks[game.rank];
        hypre_MPI_Comm_split(game.comm, place == 2 ? hypre_MPI_UNDEFINED : place % 2, place / 3,
                             &made);
    } else {
        hypre_MPI_Group all{};
        hypre_MPI_Group some{};
        hypre_MPI_Comm_group(game.comm, &all);
        hypre_MPI_Group_incl(all, 1 + game.draw(game.size), ranks.data(), &some);
        hypre_MPI_Comm_create(game.comm, some, &made);
        hypre_MPI_Group_free(&some);
        hypre_MPI_Group_free(&all);
    }
    return made;
}

uint64_t play(MPI_Comm comm, unsigned seed, int depth);

// A wildcard receive on the parent is pending throughout, and must take nothing of the child's.
void play_on_a_child(Game &game, int depth) {
    HYPRE_Int got = -1;
    hypre_MPI_Request pending{};
    hypre_MPI_Irecv(&got, 1, HYPRE_MPI_INT, hypre_MPI_ANY_SOURCE, hypre_MPI_ANY_TAG, game.comm,
                    &pending);
    MPI_Comm child = draw_communicator(game);
    const int seed = game.draw(1 << 30);
    if (child != hypre_MPI_COMM_NULL) {
        game.note(static_cast<long long>(play(child, seed, depth + 1)));
        hypre_MPI_Comm_free(&child);
    }
    hypre_MPI_Send(&game.rank, 1, HYPRE_MPI_INT, (game.rank + 1) % game.size, 0, game.comm);
    hypre_MPI_Waitall(1, &pending, hypre_MPI_STATUSES_IGNORE);
    game.note(got);
    hypre_MPI_Barrier(game.comm);
}

uint64_t play(MPI_Comm comm, unsigned seed, int depth) {
    void (*const kinds[])(Game &) = {play_traffic, play_wildcards, play_collective, play_collective,
                                     play_reduction};
    Game game(comm, seed);
    game.note({game.rank, game.size});
    for (int round = 0; round < 4; ++round) {
        const int kind = game.draw(depth < 2 ? 6 : 5);
        kind < 5 ? kinds[kind](game) : play_on_a_child(game, depth);
    }
    return game.digest;
}

} // namespace

int main(int /*argc*/, char **argv) {
    Game world(hypre_MPI_COMM_WORLD, 0);
    const int first = atoi(argv[1]);
    for (int seed = first; seed < first + atoi(argv[2]); ++seed) {
        uint64_t mine = play(world.comm, seed, 0);
        std::vector<uint64_t> all(world.size);
        hypre_MPI_Gather(&mine, sizeof mine, hypre_MPI_BYTE, all.data(), sizeof mine,
                         hypre_MPI_BYTE, 0, world.comm);
        if (world.rank == 0) {
            for (const uint64_t digest : all) {
                world.note(static_cast<long long>(digest));
            }
            printf("%d %llx\n", seed,
                   static_cast<unsigned long long>(std::exchange(world.digest, 1)));
        }
    }
    return 0;
}
