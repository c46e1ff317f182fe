// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/halo/transports/copy_kernel.hpp"

#include "ep/halo/transports/copy_terms.hpp"

namespace hypre_ep {
namespace {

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

void CopyKernel::upload_in_rounds(const Array<Copy> &copies, const Array<int> &rounds) {
    Array<Numbered> numbered;
    const int last = rounds.empty() ? 0 : *std::max_element(rounds.begin(), rounds.end());
    rounds_.resize(0);
    for (int number = 0; number <= last; ++number) {
        Round round{numbered.size(), 0, 0};
        for (size_t at = 0; at < copies.size(); ++at) {
            if (copies[at].cells() > 0 && (rounds.empty() || rounds[at] == number)) {
                numbered.push_back({round.cells, copies[at]});
                round.cells = device::as_indices(round.cells + copies[at].cells());
                ++round.copies;
            }
        }
        if (round.copies > 0) {
            rounds_.push_back(round);
        }
    }
    copies_.upload(numbered);
    chain_starts_.resize(0);
}

void CopyKernel::upload(const Array<Copy> &copies, bool in_place) {
    independent(copies, in_place) ? upload_in_rounds(copies, {}) : upload_chains(copies, in_place);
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
    chained_copies_ = static_cast<long long>(copies.size());
    rounds_.resize(0);
    steps_.upload(chained);
    chain_starts_.upload(starts);
}

template <class T>
void CopyKernel::run(const T *from, T *to, bool accumulate) const {
    const CopyEnds<T> ends{from, to, accumulate};
    for (const Round &round : rounds_) {
        device::Batch<CopyCells<T>> batch;
        batch.add(round.cells, {ends, copies_.data() + round.first, round.copies});
        batch.submit(nullptr, round.copies);
    }
    device::Batch<CopyChains<T>> batch;
    batch.add(chain_starts_.size() - 1, {ends, steps_.data(), chain_starts_.data()});
    batch.submit(nullptr, chained_copies_);
}

template void CopyKernel::run(const float *, float *, bool) const;
template void CopyKernel::run(const double *, double *, bool) const;
#if defined(HYPRE_COMPLEX) || defined(HYPRE_LONG_DOUBLE)
template void CopyKernel::run(const Value *, Value *, bool) const;
#endif

} // namespace hypre_ep
