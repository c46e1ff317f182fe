// SPDX-License-Identifier: Apache-2.0 OR MIT
// A flat list of strided copies between two arrays, run as one loop.
#pragma once

#include "ep/halo/copy.hpp"
#include "ep/loops/parallel_for.hpp"
#include "ep/runtime/counters.hpp"

namespace hypre_ep {

// A call to memmove takes longer than the row of a small box.
template <class T>
void copy_row(const T *source, Int length, T *target) {
    constexpr Int block = 4;
    if (length > 0 && length < block) {
        for (const Int at : {Int{0}, length / 2, length - 1}) {
            target[at] = source[at];
        }
        return;
    }
    if (length > 8 * block) {
        std::copy_n(source, length, target);
        return;
    }
    for (Int i = 0; i < length; i += block) {
        const Int at = std::min(i, length - block);
        __builtin_memcpy(target + at, source + at, block * sizeof(T));
    }
}

template <bool Add, class T>
void run_copy(const Copy &copy, const T *from, T *to) {
    static constexpr T zero[1]{};
    const bool is_stored = copy.from.start != zeros.start;
    const Int length = copy.size[0];
    const ptrdiff_t from_step = is_stored ? copy.from.step[0] : 0;
    const ptrdiff_t to_step = copy.to.step[0];
    for (Int k = 0; k < copy.size[2]; ++k) {
        for (Int j = 0; j < copy.size[1]; ++j) {
            const T *source = is_stored ? from + copy.from.at(0, j, k) : zero;
            T *target = to + copy.to.at(0, j, k);
            if (!Add && from_step == 1 && to_step == 1) {
                copy_row(source, length, target);
                continue;
            }
            const auto move = [=](auto read_step, auto write_step) {
                for (Int i = 0; i < length; ++i) {
                    target[i * write_step] = Add ? target[i * write_step] + source[i * read_step]
                                                 : source[i * read_step];
                }
            };
            // The compact cycle's rows by colour, from plain ones and back.
            if (from_step == 2 && to_step == 1) {
                move(std::integral_constant<int, 2>(), std::integral_constant<int, 1>());
            } else if (from_step == 1 && to_step == 2) {
                move(std::integral_constant<int, 1>(), std::integral_constant<int, 2>());
            } else {
                move(from_step, to_step);
            }
        }
    }
}

class CopyList {
public:
    // Takes the copies, and leaves their array empty. Threads share them unless their order
    // matters; `in_place` says that the source may be the target.
    void assign(Array<Copy> &copies, bool in_place);
    void copy_from(const CopyList &other) {
        copies_.append(other.copies_.data(), other.copies_.size());
        chunk_starts_.append(other.chunk_starts_.data(), other.chunk_starts_.size());
    }
    const Array<Copy> &copies() const { return copies_; }

    // Adds to the target if `accumulate`.
    template <class T>
    void run(const T *from, T *to, bool accumulate) const {
        if (copies_.empty()) {
            return;
        }
        ++counters.loops;
        ++counters.halo_loops;
        counters.copies += static_cast<long long>(copies_.size());
        const auto run_range = [&](size_t first, size_t last) {
            for (size_t index = first; index < last; ++index) {
                const Copy &copy = copies_[index];
                accumulate ? run_copy<true>(copy, from, to) : run_copy<false>(copy, from, to);
            }
        };
        if (chunk_starts_.empty()) {
            run_range(0, copies_.size());
            return;
        }
        parallel_for(static_cast<Int>(chunk_starts_.size() - 1), [&](Int begin, Int end) {
            run_range(chunk_starts_[begin], chunk_starts_[end]);
        });
    }

private:
    void cut_into_chunks();

    Array<Copy> copies_;
    Array<size_t> chunk_starts_; // runs of copies with about equal work; empty if serial
};

} // namespace hypre_ep
