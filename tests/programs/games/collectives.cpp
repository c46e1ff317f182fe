// SPDX-License-Identifier: Apache-2.0 OR MIT
// Collective games.
#include "game.hpp"

#include <numeric>

namespace {

int draw_count(Game &game) {
    return game.draw(6) == 0 ? 1100 + game.draw(3) : game.draw(12);
}

// Uneven parts, out of order and with gaps.
struct Parts {
    explicit Parts(Game &game) : counts(game.size), places(game.size) {
        std::vector<int> order(game.size);
        std::iota(order.begin(), order.end(), 0);
        game.shuffle(order);
        for (const int rank : order) {
            places[rank] = total + game.draw(2);
            counts[rank] = draw_count(game);
            total = places[rank] + counts[rank];
        }
    }

    Values counts;
    Values places;
    HYPRE_Int total = 0;
};

// Pairs (a, b) stand for x -> a x + b. Chaining them is associative, but not commutative.
void chain(void *first, void *second, int *length, hypre_MPI_Datatype * /*type*/) {
    const auto *f = static_cast<const HYPRE_Int *>(first);
    auto *g = static_cast<HYPRE_Int *>(second);
    for (int i = 0; i < *length; ++i, f += 3, g += 3) {
        g[2] = (g[0] * f[2] + g[2]) % 1009;
        g[0] = g[0] * f[0] % 1009;
    }
}

template <class T>
void reduce(Game &game, int count, int width, hypre_MPI_Datatype type, hypre_MPI_Op op) {
    std::vector<T> mine(count * width + 1);
    std::vector<T> result(mine.size(), 77);
    for (size_t i = 0; i < mine.size(); ++i) {
        mine[i] = static_cast<T>((game.rank * 7 + i * 3 + 2) % 13);
    }
    const int root = game.draw(game.size);
    const int kind = game.draw(3);
    if (kind == 0) {
        hypre_MPI_Allreduce(mine.data(), result.data(), count, type, op, game.comm);
    } else if (kind == 1) {
        hypre_MPI_Scan(mine.data(), result.data(), count, type, op, game.comm);
    } else {
        hypre_MPI_Reduce(mine.data(), result.data(), count, type, op, root, game.comm);
    }
    if (kind != 2 || game.rank == root) {
        game.note(Values(result.begin(), result.end()));
    }
}

} // namespace

void play_collective(Game &game) {
    const int kind = game.draw(8);
    const int root = game.draw(game.size);
    Parts parts(game);
    const int count = kind >= 5 ? parts.counts[game.rank] : parts.counts[0];
    // Open MPI 4.1 hangs in Allgatherv if the ranks' send types differ in size.
    Buffer mine(kind == 6 ? 0 : game.draw(Buffer::layouts), count, 1000 * game.rank);
    Values all(std::max(parts.total, count * game.size) + 1);
    std::iota(all.begin(), all.end(), -50000 * game.rank);
    Values others(all.size());

    const hypre_MPI_Datatype ints = HYPRE_MPI_INT;
    HYPRE_Int *counts = parts.counts.data();
    HYPRE_Int *places = parts.places.data();
    switch (kind) {
    case 0:
        hypre_MPI_Bcast(mine.start, mine.items, mine.type, root, game.comm);
        break;
    case 1:
        hypre_MPI_Gather(mine.start, mine.items, mine.type, all.data(), count, ints, root,
                         game.comm);
        break;
    case 2:
        hypre_MPI_Allgather(mine.start, mine.items, mine.type, all.data(), count, ints, game.comm);
        break;
    case 3:
        hypre_MPI_Scatter(all.data(), count, ints, mine.start, mine.items, mine.type, root,
                          game.comm);
        break;
    case 4:
        hypre_MPI_Alltoall(all.data(), count, ints, others.data(), count, ints, game.comm);
        break;
    case 5:
        hypre_MPI_Gatherv(mine.start, mine.items, mine.type, all.data(), counts, places, ints, root,
                          game.comm);
        break;
    case 6:
        hypre_MPI_Allgatherv(mine.start, mine.items, mine.type, all.data(), counts, places, ints,
                             game.comm);
        break;
    default:
        hypre_MPI_Scatterv(all.data(), counts, places, ints, mine.start, mine.items, mine.type,
                           root, game.comm);
    }
    mine.free_type();
    game.note(mine.values);
    game.note(all);
    game.note(others);
}

void play_reduction(Game &game) {
    const hypre_MPI_Op named[] = {hypre_MPI_SUM, hypre_MPI_MIN,  hypre_MPI_MAX,
                                  hypre_MPI_BOR, hypre_MPI_LAND, hypre_MPI_LOR};
    const int count = draw_count(game);
    const int kind = game.draw(3);
    if (kind == 0) {
        // With one rank, MPI may or may not turn a logical operand into 0 or 1.
        reduce<HYPRE_Int>(game, count, 1, HYPRE_MPI_INT, named[game.draw(game.size > 1 ? 6 : 4)]);
    } else if (kind == 1) {
        reduce<HYPRE_Real>(game, count, 1, HYPRE_MPI_REAL, named[game.draw(3)]);
    } else {
        hypre_MPI_Datatype pair{};
        hypre_MPI_Op op{};
        hypre_MPI_Type_vector(2, 1, 2, HYPRE_MPI_INT, &pair);
        hypre_MPI_Type_commit(&pair);
        hypre_MPI_Op_create(reinterpret_cast<hypre_MPI_User_function *>(chain), 0, &op);
        reduce<HYPRE_Int>(game, count, 3, pair, op);
        hypre_MPI_Op_free(&op);
        hypre_MPI_Type_free(&pair);
    }
}
