// SPDX-License-Identifier: Apache-2.0 OR MIT
// One launch for any number of parts, such as a rank's boxes. For .cu files.
//
// A part is a term and a count of indices. An index gets a thread, and what `term(index)` returns
// is summed. If the term has a number of `threads`, an index gets a block: `term(block, index)`.
#pragma once

#include "ep/device/launch.hpp"

namespace hypre_ep::device {

template <class Term>
struct Part {
    int first; // among the indices of all parts
    Term term;
};

// A lone part travels with the launch, and needs no upload.
template <class Term>
struct OnePart {
    HYPRE_EP_KERNEL const Part<Term> &of(int /*index*/) const { return part; }

    Part<Term> part;
};

template <class Term>
struct ManyParts {
    HYPRE_EP_KERNEL const Part<Term> &of(int index) const {
        const Part<Term> *part = parts;
        for (int left = count; left > 1; left -= left / 2) {
            part += part[left / 2].first <= index ? left / 2 : 0;
        }
        return *part;
    }

    const Part<Term> *parts;
    int count;
};

template <class Term, class Parts, class = void>
struct TermWork {
    static constexpr int threads = 256;
    static constexpr int indices_in_block = threads;
    using Shared = Nothing;
    struct Thread {
        typename Term::Result sum;
    };

    HYPRE_EP_KERNEL void operator()(Block<TermWork> &block) const {
        block.each([&](int thread, Thread &state) {
            for (unsigned index = block.number * threads + thread;
                 index < static_cast<unsigned>(indices); index += block.count * threads) {
                const Part<Term> &part = parts.of(static_cast<int>(index));
                if constexpr (std::is_empty_v<typename Term::Result>) {
                    part.term(static_cast<int>(index) - part.first);
                } else {
                    state.sum += part.term(static_cast<int>(index) - part.first);
                }
            }
        });
    }

    Parts parts;
    int indices;
};

template <class Term, class Parts>
struct TermWork<Term, Parts, std::void_t<decltype(Term::threads)>> {
    static constexpr int threads = Term::threads;
    static constexpr int indices_in_block = 1;
    using Shared = typename Term::Shared;
    using Thread = typename Term::Thread;

    HYPRE_EP_KERNEL void operator()(Block<TermWork> &block) const {
        for (int index = block.number; index < indices; index += block.count) {
            const Part<Term> &part = parts.of(index);
            part.term(block, index - part.first);
        }
    }

    Parts parts;
    int indices;
};

template <class Term>
class Batch {
public:
    using Total = SumOf<TermWork<Term, OnePart<Term>>>;

    void add(ptrdiff_t count, const Term &term) {
        if (count > 0) {
            parts_.push_back({indices_, term});
            indices_ = as_indices(indices_ + count);
        }
    }

    // `total` is on the device, or null. `copies` are counted for a halo.
    void submit(Total *total = nullptr, long long copies = 0) const {
        const auto parts = static_cast<int>(parts_.size());
        if (parts > 0) {
            device::submit(
                {run, parts * sizeof(Part<Term>), parts > 1, false, parts, indices_, total, copies},
                parts_.data());
        }
    }

    static void run(const Operation &operation, const char *arguments, const char *uploaded) {
        if (operation.parts == 1) {
            run_on(OnePart<Term>{*reinterpret_cast<const Part<Term> *>(arguments)}, operation);
        } else {
            run_on(ManyParts<Term>{reinterpret_cast<const Part<Term> *>(uploaded), operation.parts},
                   operation);
        }
    }

private:
    template <class Parts>
    static void run_on(const Parts &parts, const Operation &operation) {
        using Work = TermWork<Term, Parts>;
        launch(Work{parts, operation.indices}, (operation.indices - 1) / Work::indices_in_block + 1,
               static_cast<Total *>(operation.total));
    }

    Array<Part<Term>> parts_;
    int indices_ = 0;
};

template <class Term>
void for_each_index(ptrdiff_t count, const Term &term) {
    Batch<Term> batch;
    batch.add(count, term);
    batch.submit();
}

} // namespace hypre_ep::device
