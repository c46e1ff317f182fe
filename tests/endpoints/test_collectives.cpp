// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "tests/support/catch.hpp"
#include "tests/support/layouts.hpp"

#include <_hypre_parcsr_mv.h>

namespace {

// What one rank sees of every collective.
Outcome play_collectives(MPI_Comm comm) {
    HYPRE_Int rank = 0;
    hypre_MPI_Comm_rank(comm, &rank);
    std::vector<int> seen;
    std::array<int, 3> mine{rank * 5 - 4, rank == 2 ? 0 : 3, 1 << rank};

    for (hypre_MPI_Op op : {hypre_MPI_SUM, hypre_MPI_MIN, hypre_MPI_MAX, hypre_MPI_LOR,
                            hypre_MPI_LAND, hypre_MPI_BOR}) {
        std::array<int, 3> result{};
        hypre_MPI_Allreduce(mine.data(), result.data(), 3, HYPRE_MPI_INT, op, comm);
        seen.insert(seen.end(), result.begin(), result.end());
    }
    double half = rank + 0.5;
    double total = 0;
    hypre_MPI_Allreduce(&half, &total, 1, HYPRE_MPI_REAL, hypre_MPI_SUM, comm);
    seen.push_back(static_cast<int>(2 * total));

    std::array<int, 12> all{};
    const auto keep = [&] {
        seen.insert(seen.end(), all.begin(), all.end());
        all.fill(-1);
    };
    hypre_MPI_Allgather(mine.data(), 3, HYPRE_MPI_INT, all.data(), 3, HYPRE_MPI_INT, comm);
    keep();
    std::array<int, 4> counts{2, 0, 3, 1};
    std::array<int, 4> places{9, 0, 1, 6};
    hypre_MPI_Allgatherv(mine.data(), counts[rank], HYPRE_MPI_INT, all.data(), counts.data(),
                         places.data(), HYPRE_MPI_INT, comm);
    keep();
    for (int root = 0; root < test_ranks; ++root) {
        hypre_MPI_Gather(mine.data(), 2, HYPRE_MPI_INT, rank == root ? all.data() : nullptr, 2,
                         HYPRE_MPI_INT, root, comm);
        keep();
        all[0] = all[1] = rank;
        hypre_MPI_Bcast(all.data(), 2, HYPRE_MPI_INT, root, comm);
        keep();
    }

    Outcome outcome;
    outcome.values.resize(seen.size() * test_ranks);
    std::copy(seen.begin(), seen.end(),
              outcome.values.begin() + static_cast<ptrdiff_t>(seen.size()) * rank);
    return outcome;
}

} // namespace

TEST_CASE("collectives on endpoints give what they give on MPI's ranks") {
    const Outcome expected = on_processes(play_collectives);
    for (const Layout &layout : endpoint_layouts()) {
        CAPTURE(layout);
        CHECK(on_endpoints(layout, play_collectives).values == expected.values);
    }
}

TEST_CASE("a process's endpoints are summed in the order of their ranks") {
    CHECK(holds_on_endpoints({4}, [](MPI_Comm comm, int rank, int) {
        bool right = true;
        for (int round = 0; round < 2000; ++round) {
            double term = std::array{1e17, 1.0, -1e17, 3.0}[rank];
            double sum = 0;
            hypre_MPI_Allreduce(&term, &sum, 1, HYPRE_MPI_REAL, hypre_MPI_SUM, comm);
            right = right && sum == 3;
        }
        return right;
    }));
}

TEST_CASE("collectives in place give what they give on MPI's ranks") {
    const auto play = [](MPI_Comm comm) {
        HYPRE_Int rank = 0;
        hypre_MPI_Comm_rank(comm, &rank);
        std::array<int, test_ranks> mine{rank + 1, 2 * rank, 7 - rank, rank * rank};
        int *values = mine.data();
        const MPI_Datatype ints = HYPRE_MPI_INT;
        hypre_MPI_Alltoall(MPI_IN_PLACE, 0, ints, values, 1, ints, comm);
        hypre_MPI_Scan(MPI_IN_PLACE, values, test_ranks, ints, MPI_SUM, comm);
        hypre_MPI_Allreduce(MPI_IN_PLACE, values, 1, ints, MPI_PROD, comm);
        hypre_MPI_Scatter(values, 1, ints, rank == 2 ? MPI_IN_PLACE : values, 1, ints, 2, comm);
        hypre_MPI_Gather(rank == 1 ? MPI_IN_PLACE : values, 1, ints, values, 1, ints, 1, comm);
        Outcome outcome;
        outcome.values.resize(mine.size() * test_ranks);
        std::copy(mine.begin(), mine.end(), &outcome.values[mine.size() * rank]);
        return outcome;
    };
    const Outcome expected = on_processes(play);
    for (const Layout &layout : endpoint_layouts()) {
        CAPTURE(layout);
        CHECK(on_endpoints(layout, play).values == expected.values);
    }
}

TEST_CASE("a multivector may be freed as soon as it has been scattered") {
    CHECK(holds_on_endpoints({4}, [](MPI_Comm comm, int rank, int size) {
        constexpr int each = 2000;
        hypre_Vector *whole = hypre_SeqMultiVectorCreate(each * size, 3);
        hypre_SeqVectorInitialize(whole);
        hypre_SeqVectorSetConstantValues(whole, 2);
        std::array<HYPRE_BigInt, 2> rows{each * rank, each * (rank + 1)};
        hypre_ParVector *spread = hypre_VectorToParVector(comm, whole, rows.data());
        hypre_SeqVectorSetConstantValues(whole, 0);
        hypre_SeqVectorDestroy(whole);
        const double square = hypre_ParVectorInnerProd(spread, spread);
        hypre_ParVectorDestroy(spread);
        return square == 4.0 * 3 * each * size;
    }));
}
