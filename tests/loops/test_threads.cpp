// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "tests/support/catch.hpp"
#include "tests/support/layouts.hpp"

#include "ep/loops/parallel_for.hpp"
#include "ep/runtime/counters.hpp"

#include <HYPRE_parallel_for.h>
#include <HYPRE_switches.h>
#include <atomic>
#include <csignal>
#include <fstream>
#include <sys/syscall.h>
#include <thread>
#include <unistd.h>

namespace {

// Ragged pieces, last first, on two threads.
void awkward_parallel_for(HYPRE_Int count, HYPRE_LoopBody body, void *data, void *calls) {
    ++*static_cast<std::atomic<int> *>(calls);
    const auto half = [=](int first, int end) {
        for (int piece = 1; end > first; end -= piece, piece = piece % 5 + 1) {
            body(std::max(first, end - piece), end, data);
        }
    };
    std::thread other(half, 0, count / 3);
    half(count / 3, count);
    other.join();
}

Outcome solve_alone(const Problem &problem) {
    return patched::solve(problem, MPI_COMM_SELF);
}

bool is_asleep(long thread) {
    std::ifstream status("/proc/self/task/" + std::to_string(thread) + "/stat");
    std::string line;
    std::getline(status, line);
    return line.find(") S ") != std::string::npos;
}

// Member 0 holds its share until member 1 has run, so a worker must take it.
long thread_of_second_member() {
    std::atomic<long> thread{0};
    hypre_ep::parallel_for(2, [&](HYPRE_Int begin, HYPRE_Int /*end*/) {
        if (begin == 1) {
            thread = syscall(SYS_gettid);
        }
        while (thread == 0) {
            std::this_thread::yield();
        }
    });
    return thread;
}

} // namespace

TEST_CASE("a solve repeats bit for bit with any team or hook", "[slow]") {
    Problem problem = cube_problem(36);
    problem.period = {0, 36, 0};
    problem.relax_type = world_rank();
    problem.symmetric = world_rank() % 2 == 0;
    HYPRE_SetFused(GENERATE(0, 1));
    HYPRE_SetPrecision(GENERATE("double", "single"));
    HYPRE_SetTeamSize(1);
    hypre_ep::counters.threaded_loops = 0;
    const Outcome alone = solve_alone(problem);
    CHECK(hypre_ep::counters.threaded_loops == 0);

    for (const int size : {2, 3}) {
        HYPRE_SetTeamSize(size);
        const long long before = hypre_ep::counters.threaded_loops;
        CHECK(difference(alone, solve_alone(problem)) == 0);
        CHECK(hypre_ep::counters.threaded_loops > before);
    }

    // The hook comes before the team, until it is removed.
    std::atomic<int> calls{0};
    HYPRE_SetParallelFor(awkward_parallel_for, 2, &calls);
    CHECK(difference(alone, solve_alone(problem)) == 0);
    CHECK(calls.exchange(0) > 0);
    HYPRE_SetParallelFor(nullptr, 0, nullptr);
    solve_alone(problem);
    CHECK(calls == 0);
}

TEST_CASE("small loops are handed to nobody") {
    std::atomic<int> calls{0};
    HYPRE_SetParallelFor(awkward_parallel_for, 2, &calls);
    solve_alone(cube_problem(8));
    CHECK(calls == 0);
}

TEST_CASE("an idle team sleeps and wakes for the next loop") {
    HYPRE_SetTeamSize(2);
    const long worker = thread_of_second_member();
    CHECK(worker != syscall(SYS_gettid));
    for (int tries = 0; tries < 3000 && !is_asleep(worker); ++tries) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    CHECK(is_asleep(worker));
    CHECK(thread_of_second_member() == worker);
}

TEST_CASE("threads outside endpoints may share the process's team") {
    HYPRE_SetTeamSize(3);
    const auto count_up = [](std::vector<int> &counts) {
        for (int round = 0; round < 2000; ++round) {
            hypre_ep::parallel_for(50, [&](HYPRE_Int begin, HYPRE_Int end) {
                std::for_each(counts.begin() + begin, counts.begin() + end,
                              [](int &count) { ++count; });
            });
        }
    };
    std::vector<int> mine(50);
    std::vector<int> theirs(50);
    std::thread other(count_up, std::ref(theirs));
    count_up(mine);
    other.join();
    CHECK(mine == std::vector<int>(50, 2000));
    CHECK(theirs == mine);
}

TEST_CASE("a team's threads leave signals to the application's") {
    const auto blocks = [](long thread, int signal) {
        std::ifstream status("/proc/self/task/" + std::to_string(thread) + "/status");
        std::string word;
        while (status >> word && word != "SigBlk:") {
        }
        unsigned long long mask = 0;
        status >> std::hex >> mask;
        return (mask >> (signal - 1) & 1) != 0;
    };
    HYPRE_SetTeamSize(2);
    const long worker = thread_of_second_member();
    for (const int signal : {SIGINT, SIGTERM, SIGUSR1, SIGALRM}) {
        CHECK(blocks(worker, signal));
        CHECK(!blocks(syscall(SYS_gettid), signal));
    }
    CHECK(!blocks(worker, SIGFPE));
    HYPRE_SetTeamSize(1);
}
