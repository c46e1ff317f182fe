// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/halo/transports/copy_kernel.hpp"

#include "ep/device/launch.hpp"

namespace hypre_ep {
namespace {

using Numbered = CopyKernel::Numbered;
using Step = CopyKernel::Step;

HYPRE_EP_SHARED Step step_of_cell(const Numbered *copies, ptrdiff_t count, ptrdiff_t cell) {
    while (count > 1) {
        const ptrdiff_t half = count / 2;
        copies += copies[half].first_cell <= cell ? half : 0;
        count -= half;
    }
    const Copy &copy = copies->copy;
    const auto within = static_cast<HYPRE_Int>(cell - copies->first_cell);
    const HYPRE_Int i = within % copy.size[0];
    const HYPRE_Int j = within / copy.size[0] % copy.size[1];
    const HYPRE_Int k = within / copy.size[0] / copy.size[1];
    return {copy.from.at(i, j, k), copy.to.at(i, j, k)};
}

HYPRE_EP_SHARED void take(Step step, const HYPRE_Complex *from, HYPRE_Complex *to,
                          bool accumulate) {
    const HYPRE_Complex value = step.from < 0 ? 0 : from[step.from];
    to[step.to] = accumulate ? to[step.to] + value : value;
}

// Sets of steps that touch a common cell, by union-find.
class Chains {
public:
    explicit Chains(size_t steps) : parent_(steps) {
        for (size_t step = 0; step < steps; ++step) {
            parent_[step] = step;
        }
    }

    size_t of(size_t step) {
        while (parent_[step] != step) {
            step = parent_[step] = parent_[parent_[step]];
        }
        return step;
    }

    void join(size_t one, size_t other) {
        const size_t root = of(other);
        parent_[of(one)] = root;
    }

private:
    Array<size_t> parent_;
};

template <class Key>
void sort_steps(Array<size_t> &order, const Key &key) {
    std::sort(order.begin(), order.end(),
              [&](size_t a, size_t b) { return std::pair(key(a), a) < std::pair(key(b), b); });
}

} // namespace

void CopyKernel::upload_independent(const Array<Copy> &copies) {
    Array<Numbered> numbered;
    cells_ = 0;
    for (const Copy &copy : copies) {
        if (copy.cells() > 0) {
            numbered.push_back({cells_, copy});
            cells_ += copy.cells();
        }
    }
    copy_count_ = static_cast<long long>(copies.size());
    copies_.upload(numbered);
    chain_starts_.upload({});
}

void CopyKernel::upload(const Array<Copy> &copies, bool in_place) {
    independent(copies, in_place) ? upload_independent(copies) : upload_chains(copies, in_place);
}

void CopyKernel::upload_chains(const Array<Copy> &copies, bool in_place) {
    Array<Step> steps;
    Array<size_t> order;
    for (const Copy &copy : copies) {
        copy.for_each_cell([&](ptrdiff_t from, ptrdiff_t to) {
            order.push_back(steps.size());
            steps.push_back({from, to});
        });
    }

    // Each step joins the first one that writes its target, or its source.
    sort_steps(order, [&](size_t step) { return steps[step].to; });
    Chains chains(steps.size());
    const auto join_writer_of = [&](ptrdiff_t cell, size_t step) {
        const size_t *writer = std::partition_point(
            order.begin(), order.end(), [&](size_t other) { return steps[other].to < cell; });
        if (writer != order.end() && steps[*writer].to == cell) {
            chains.join(step, *writer);
        }
    };
    for (size_t step = 0; step < steps.size(); ++step) {
        join_writer_of(steps[step].to, step);
        if (in_place) {
            join_writer_of(steps[step].from, step);
        }
    }

    sort_steps(order, [&](size_t step) { return chains.of(step); });
    Array<Step> chained;
    Array<ptrdiff_t> starts;
    for (size_t place = 0; place < order.size(); ++place) {
        if (place == 0 || chains.of(order[place]) != chains.of(order[place - 1])) {
            starts.push_back(static_cast<ptrdiff_t>(place));
        }
        chained.push_back(steps[order[place]]);
    }
    starts.push_back(static_cast<ptrdiff_t>(order.size()));
    copy_count_ = static_cast<long long>(copies.size());
    cells_ = starts.back();
    steps_.upload(chained);
    chain_starts_.upload(starts);
}

void CopyKernel::run(const HYPRE_Complex *from, HYPRE_Complex *to, bool accumulate) const {
    if (cells_ == 0) {
        return;
    }
    ++counters.halo_loops;
    counters.copies += copy_count_;
    if (const ptrdiff_t *starts = chain_starts_.data()) {
        const Step *steps = steps_.data();
        device::launch(chain_starts_.size() - 1, [=] HYPRE_EP_SHARED(ptrdiff_t chain) {
            for (ptrdiff_t step = starts[chain]; step < starts[chain + 1]; ++step) {
                take(steps[step], from, to, accumulate);
            }
        });
        return;
    }
    const Numbered *copies = copies_.data();
    const ptrdiff_t count = copies_.size();
    device::launch(cells_, [=] HYPRE_EP_SHARED(ptrdiff_t cell) {
        take(step_of_cell(copies, count, cell), from, to, accumulate);
    });
}

} // namespace hypre_ep
