// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "tests/support/catch.hpp"
#include "tests/support/layouts.hpp"

#include <_hypre_utilities.h>

namespace {

// Sizes on both sides of every threshold, from nothing up.
std::vector<int> message(int from, int to, int number) {
    constexpr std::array<int, 7> sizes{0, 1, 990, 993, 1024, 1025, 70000};
    std::vector<int> values(sizes[(from + 2 * to + number) % sizes.size()]);
    for (size_t i = 0; i < values.size(); ++i) {
        values[i] = static_cast<int>(i) + 7 * from + 101 * to + 1009 * number;
    }
    return values;
}

constexpr int messages_per_pair = 8;

struct Sends {
    std::vector<std::vector<int>> buffers;
    std::vector<hypre_MPI_Request> requests;

    Sends(MPI_Comm comm, int rank, int size, int tags) {
        for (int number = 0; number < messages_per_pair; ++number) {
            for (int to = 0; to < size; ++to) {
                std::vector<int> &values = buffers.emplace_back(message(rank, to, number));
                hypre_MPI_Isend(values.data(), static_cast<int>(values.size()), HYPRE_MPI_INT, to,
                                40000 + number % tags, comm, &requests.emplace_back());
            }
        }
    }

    bool finish() {
        hypre_MPI_Waitall(static_cast<int>(requests.size()), requests.data(),
                          hypre_MPI_STATUSES_IGNORE);
        return std::count(requests.begin(), requests.end(), hypre_MPI_REQUEST_NULL) ==
               static_cast<ptrdiff_t>(requests.size());
    }
};

std::vector<int> receive(MPI_Comm comm, int from, int tag, hypre_MPI_Status &status) {
    std::vector<int> values(80000);
    hypre_MPI_Recv(values.data(), 80000, HYPRE_MPI_INT, from, tag, comm, &status);
    HYPRE_Int count = 0;
    hypre_MPI_Get_count(&status, HYPRE_MPI_INT, &count);
    values.resize(count);
    return values;
}

void check_in_every_layout(const std::function<bool(MPI_Comm, int, int)> &program) {
    for (const Layout &layout : endpoint_layouts()) {
        CAPTURE(layout);
        CHECK(holds_on_endpoints(layout, program));
    }
    CHECK(holds_on_endpoints({11, 3}, program));
}

} // namespace

TEST_CASE("messages with one tag keep their order, and another tag may be taken first") {
    check_in_every_layout([](MPI_Comm comm, int rank, int size) {
        Sends sends(comm, rank, size, 2);
        bool right = true;
        for (const int parity : {1, 0}) {
            for (int from = size - 1; from >= 0; --from) {
                for (int number = parity; number < messages_per_pair; number += 2) {
                    hypre_MPI_Status status;
                    right = receive(comm, from, 40000 + parity, status) ==
                                message(from, rank, number) &&
                            right;
                }
            }
        }
        return sends.finish() && right;
    });
}

TEST_CASE("a wildcard probe names the next message and leaves it there") {
    check_in_every_layout([](MPI_Comm comm, int rank, int size) {
        Sends sends(comm, rank, size, 3);
        std::vector<int> next(size);
        bool right = true;
        for (int left = size * messages_per_pair; left > 0; --left) {
            hypre_MPI_Status probed;
            hypre_MPI_Status status;
            HYPRE_Int count = 0;
            hypre_MPI_Probe(hypre_MPI_ANY_SOURCE, hypre_MPI_ANY_TAG, comm, &probed);
            hypre_MPI_Get_count(&probed, HYPRE_MPI_INT, &count);
            const int number = next[probed.MPI_SOURCE]++;
            const std::vector<int> values =
                receive(comm, probed.MPI_SOURCE, hypre_MPI_ANY_TAG, status);
            right = right && values == message(probed.MPI_SOURCE, rank, number) &&
                    count == static_cast<int>(values.size()) &&
                    probed.MPI_TAG == 40000 + number % 3 && status.MPI_TAG == probed.MPI_TAG;
        }
        const bool sent = sends.finish();
        hypre_MPI_Barrier(comm);
        HYPRE_Int more = 1;
        hypre_MPI_Status status;
        hypre_MPI_Iprobe(hypre_MPI_ANY_SOURCE, hypre_MPI_ANY_TAG, comm, &more, &status);
        return sent && right && more == 0;
    });
}

TEST_CASE("Testall completes all of its requests or none") {
    check_in_every_layout([](MPI_Comm comm, int rank, int size) {
        std::array<int, 2> got{-1, -1};
        std::array<hypre_MPI_Request, 2> requests{};
        const int left = (rank + size - 1) % size;
        hypre_MPI_Irecv(got.data(), 1, HYPRE_MPI_INT, left, 0, comm, requests.data());
        hypre_MPI_Irecv(&got[1], 1, HYPRE_MPI_INT, left, 1, comm, &requests[1]);
        hypre_MPI_Send(&rank, 1, HYPRE_MPI_INT, (rank + 1) % size, 0, comm);
        HYPRE_Int early = 0;
        HYPRE_Int empty = 0;
        hypre_MPI_Testall(2, requests.data(), &early, hypre_MPI_STATUSES_IGNORE);
        hypre_MPI_Testall(0, nullptr, &empty, nullptr);
        const bool untouched = requests[0] != hypre_MPI_REQUEST_NULL;
        hypre_MPI_Barrier(comm);
        hypre_MPI_Send(&rank, 1, HYPRE_MPI_INT, (rank + 1) % size, 1, comm);
        for (HYPRE_Int done = 0; done == 0;) {
            hypre_MPI_Testall(2, requests.data(), &done, hypre_MPI_STATUSES_IGNORE);
        }
        return early == 0 && empty == 1 && untouched && got == std::array{left, left};
    });
}

TEST_CASE("one list may hold an endpoint's requests and MPI's own") {
    CHECK(holds_on_endpoints({1, 1, 1, 1}, [](MPI_Comm comm, int rank, int size) {
        std::array<int, 3> sent{rank, rank, rank};
        std::array<int, 6> got{};
        std::array<hypre_MPI_Request, 4> requests{};
        std::array<hypre_MPI_Status, 4> statuses{};
        statuses[1].MPI_ERROR = -99;
        const int left = (rank + size - 1) % size;
        hypre_MPI_Irecv(got.data(), 3, HYPRE_MPI_INT, left, 0, comm, requests.data());
        hypre_MPI_Irecv(&got[3], 3, HYPRE_MPI_INT, left, 0, MPI_COMM_WORLD, &requests[1]);
        hypre_MPI_Isend(sent.data(), 2, HYPRE_MPI_INT, (rank + 1) % size, 0, comm, &requests[2]);
        hypre_MPI_Isend(sent.data(), 3, HYPRE_MPI_INT, (rank + 1) % size, 0, MPI_COMM_WORLD,
                        &requests[3]);
        hypre_MPI_Waitall(4, requests.data(), statuses.data());
        std::array<int, 2> counts{};
        hypre_MPI_Get_count(statuses.data(), HYPRE_MPI_INT, counts.data());
        hypre_MPI_Get_count(&statuses[1], HYPRE_MPI_INT, &counts[1]);
        return counts == std::array{2, 3} && got == std::array{left, left, 0, left, left, left};
    }));
}

TEST_CASE("the buffer of a small send is the caller's again once its request is freed") {
    check_in_every_layout([](MPI_Comm comm, int rank, int size) {
        bool right = true;
        for (int round = 0; round < 50; ++round) {
            std::vector<int> values(100, rank + round);
            hypre_MPI_Request request{};
            hypre_MPI_Isend(values.data(), 100, HYPRE_MPI_INT, (rank + 1) % size, 0, comm,
                            &request);
            hypre_MPI_Request_free(&request);
            values.assign(100, -1);
            const int left = (rank + size - 1) % size;
            hypre_MPI_Status status;
            right = receive(comm, left, 0, status) == std::vector<int>(100, left + round) && right;
        }
        return right;
    });
}
