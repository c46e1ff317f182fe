// SPDX-License-Identifier: Apache-2.0 OR MIT
// A list of copies that lies on the device and runs as one launch, however long it is.
#pragma once

#include "ep/device/table.hpp"
#include "ep/halo/copy.hpp"

namespace hypre_ep {

class CopyKernel {
public:
    // The copies with one number in `rounds` share a launch, and no two of them write one cell.
    // Without numbers, all do. Each cell gets a thread, so large faces and single cells share the
    // device evenly.
    void upload_in_rounds(const Array<Copy> &copies, const Array<int> &rounds);

    // For any. Where the order matters, the steps that meet in a cell form a chain, which one
    // thread takes in stock's order. Atomics would not repeat bit for bit.
    void upload(const Array<Copy> &copies, bool in_place);

    template <class T>
    void run(const T *from, T *to, bool accumulate) const;

    struct Numbered {
        int first_cell; // of its round
        Copy copy;
    };

    struct Step {
        ptrdiff_t from;
        ptrdiff_t to;
    };

private:
    void upload_chains(const Array<Copy> &copies, bool in_place);

    struct Round {
        size_t first;
        int copies;
        int cells;
    };

    Array<Round> rounds_;
    long long chained_copies_ = 0;
    device::Table<Numbered> copies_;
    device::Table<Step> steps_;
    device::Table<ptrdiff_t> chain_starts_; // and the end of the last
};

} // namespace hypre_ep
