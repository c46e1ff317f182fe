// SPDX-License-Identifier: Apache-2.0 OR MIT
// Runs a block's threads as fibers. Each runs until it must wait, in a shuffled order, so that a
// missing barrier shows.
#undef _FORTIFY_SOURCE // it forbids a jump to another stack
#include "cuda.hpp"
#include "memory.hpp"

#include <array>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <ucontext.h>
#include <vector>

namespace fibers {
namespace {

constexpr unsigned lanes = 32;
constexpr unsigned most_threads = 1024;

struct Fiber {
    // swapcontext would make a system call for each switch.
    void jump_to(Fiber &other) {
        if (_setjmp(place) == 0) {
            _longjmp(other.place, 1);
        }
    }

    jmp_buf place;
    bool has_ended;
    const unsigned *awaited; // it may go on once that has changed from `seen`
    unsigned seen;
    std::array<char, 65536> stack;
};

struct Barrier {
    void wait(unsigned members);

    unsigned arrived = 0;
    unsigned round = 0;
};

Fiber host;
Fiber scheduler;
std::array<Fiber, most_threads> threads;
std::function<void()> body;
unsigned block_size;
const void *host_stack;
Barrier of_block;
std::array<Barrier, most_threads / lanes> of_warp;

void Barrier::wait(unsigned members) {
    if (++arrived == members) {
        arrived = 0;
        ++round;
    } else {
        threads[threadIdx.x].awaited = &round;
        threads[threadIdx.x].seen = round;
        threads[threadIdx.x].jump_to(scheduler);
    }
}

template <class Visit>
void for_each_shuffled(unsigned count, const Visit &visit) {
    const auto [first, step] = hypre_ep::device::next_shuffle(static_cast<int>(count));
    for (size_t turn = 0; turn < count; ++turn) {
        visit(static_cast<unsigned>((first + turn * step) % count));
    }
}

void run_block() {
    std::for_each_n(threads.begin(), block_size, [](Fiber &thread) {
        thread.has_ended = false;
        thread.awaited = nullptr;
    });
    for (unsigned left = block_size; left > 0;) {
        bool has_run = false;
        for_each_shuffled(block_size, [&](unsigned number) {
            Fiber &thread = threads[threadIdx.x = number];
            if (!thread.has_ended &&
                (thread.awaited == nullptr || *thread.awaited != thread.seen)) {
                scheduler.jump_to(thread);
                has_run = true;
                left -= thread.has_ended ? 1 : 0;
            }
        });
        if (!has_run) {
            fputs("threads wait at a barrier that others never reach\n", stderr);
            _Exit(3);
        }
    }
}

Fiber *starting;

// A fiber first returns to the host, and then works whenever another jumps to it.
void work() {
    Fiber &self = *starting;
    self.jump_to(host);
    while (&self != &scheduler) {
        body();
        self.has_ended = true;
        self.jump_to(scheduler);
    }
    while (true) {
        enter_device(host_stack);
        for_each_shuffled(gridDim.x, [](unsigned block) {
            blockIdx.x = block;
            run_block();
        });
        leave_device();
        self.jump_to(host);
    }
}

void start(Fiber &fiber) {
    ucontext_t context;
    getcontext(&context);
    context.uc_stack = {fiber.stack.data(), 0, fiber.stack.size()};
    makecontext(&context, work, 0);
    starting = &fiber;
    if (_setjmp(host.place) == 0) {
        setcontext(&context);
    }
}

} // namespace

void run_grid(int blocks, int count, const std::function<void()> &kernel) {
    if (starting == nullptr) {
        std::for_each(threads.begin(), threads.end(), start);
        start(scheduler);
    }
    // It puts all of the callers' frames on pages that can be closed.
    const std::array<volatile char, 8192> gap{};
    host_stack = const_cast<const char *>(gap.data());
    body = kernel;
    gridDim.x = blocks;
    block_size = count;
    host.jump_to(scheduler);
}

int wait_for_block(int vote) {
    static std::array<int, 2> votes;
    const unsigned round = of_block.round;
    votes[round % 2] = (of_block.arrived > 0 ? votes[round % 2] : 0) | vote;
    of_block.wait(block_size);
    return votes[round % 2];
}

// A lane with no partner keeps its own value.
unsigned take_from_lane(unsigned value, unsigned distance) {
    static std::array<std::array<unsigned, most_threads>, 2> offered;
    const unsigned thread = threadIdx.x;
    Barrier &warp = of_warp[thread / lanes];
    auto &values = offered[warp.round % 2];
    values[thread] = value;
    warp.wait(lanes);
    return thread % lanes + distance < lanes ? values[thread + distance] : value;
}

} // namespace fibers
