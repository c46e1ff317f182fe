// SPDX-License-Identifier: Apache-2.0 OR MIT
// Joins the small launches of a recording into one kernel on one block, where a barrier takes the
// place of a launch. For .cu files.
#pragma once

#include "ep/device/batch.hpp"

#include <iterator>

namespace hypre_ep::device {

template <class... Terms>
class OneBlock {
public:
    static constexpr int threads = 512;
    using Shared = Nothing;
    struct Thread {
        Nothing sum;
    };

    // From the recording's operation `before` on, it joins neighbours that have one of `Terms`, no
    // sum and at most so many indices.
    static void join(size_t before, int most_indices) {
        Program &program = *Program::recording;
        Array<Operation> recorded;
        recorded.append(program.operations.data() + before, program.operations.size() - before);
        program.operations.resize(before);
        for (const Operation *next = recorded.begin(); next != recorded.end();) {
            const Operation *end =
                std::find_if(next, static_cast<const Operation *>(recorded.end()),
                             [=](const Operation &operation) {
                                 return kind_of(operation) < 0 || operation.total != nullptr ||
                                        operation.indices > most_indices;
                             });
            if (end - next > 1) {
                add_joined(program, {std::exchange(next, end), end});
            } else {
                program.operations.push_back(*next++);
            }
        }
    }

    HYPRE_EP_KERNEL void operator()(Block<OneBlock> &block) const {
        // All arguments are fetched at once, or each step would first wait for its own.
        block.each([&](int thread, Thread & /*state*/) {
            constexpr int sector = 32;
            for (int at = thread * sector; at < bytes; at += threads * sector) {
                prefetch(arguments + at);
            }
        });
        for (int number = 0; number < steps; ++number) {
            const Step step = reinterpret_cast<const Step *>(arguments)[number];
            block.each([&](int thread, Thread & /*state*/) {
                int kind = 0;
                ((step.kind == kind++ ? take<Terms>(step, thread) : void()), ...);
            });
        }
    }

    const char *arguments;
    int bytes;
    int steps;

private:
    struct alignas(16) Step {
        int kind;
        int start;
        int parts;
        int indices;
    };

    HYPRE_EP_KERNEL static void prefetch([[maybe_unused]] const char *address) {
#ifdef __CUDA_ARCH__
        asm volatile("prefetch.global.L1 [%0];" : : "l"(__cvta_generic_to_global(address)));
#endif
    }

    template <class Term>
    HYPRE_EP_KERNEL void take(const Step &step, int thread) const {
        const ManyParts<Term> parts{reinterpret_cast<const Part<Term> *>(arguments + step.start),
                                    step.parts};
        for (int index = thread; index < step.indices; index += threads) {
            const Part<Term> &part = parts.of(index);
            part.term(index - part.first);
        }
    }

    static int kind_of(const Operation &operation) {
        const bool matches[] = {operation.run == Batch<Terms>::run...};
        const bool *match = std::find(std::begin(matches), std::end(matches), true);
        return match != std::end(matches) ? static_cast<int>(match - matches) : -1;
    }

    static void add_joined(Program &program, Span<Operation> operations) {
        const auto count = static_cast<int>(operations.end() - operations.begin());
        Array<char> joined(count * sizeof(Step));
        long long copies = 0;
        for (int number = 0; number < count; ++number) {
            const Operation &operation = operations.first[number];
            const Step step{kind_of(operation), static_cast<int>(joined.size()), operation.parts,
                            operation.indices};
            memcpy(&joined[number * sizeof step], &step, sizeof step);
            copies += operation.copies;
            joined.append(&program.arguments[operation.start], padded(operation.bytes));
        }
        program.add({run, joined.size(), true, false, count, 0, nullptr, copies}, joined.data());
    }

    static void run(const Operation &operation, const char * /*arguments*/, const char *uploaded) {
        launch(OneBlock{uploaded, static_cast<int>(operation.bytes), operation.parts}, 1, nullptr);
    }
};

} // namespace hypre_ep::device
