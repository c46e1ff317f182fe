// SPDX-License-Identifier: Apache-2.0 OR MIT
// A list of copies that lies on the device and runs as one launch, however long it is.
#pragma once

#include "ep/device/table.hpp"
#include "ep/halo/copy.hpp"

namespace hypre_ep {

class CopyKernel {
public:
    // For copies whose order does not matter. Each cell gets a thread, so large faces and single
    // cells share the device evenly.
    void upload_independent(const Array<Copy> &copies);

    // For any. Where the order matters, the steps that meet in a cell form a chain, which one
    // thread takes in stock's order. Atomics would not repeat bit for bit.
    void upload(const Array<Copy> &copies, bool in_place);

    void run(const HYPRE_Complex *from, HYPRE_Complex *to, bool accumulate) const;

    struct Numbered {
        ptrdiff_t first_cell; // of the whole list
        Copy copy;
    };

    struct Step {
        ptrdiff_t from;
        ptrdiff_t to;
    };

private:
    void upload_chains(const Array<Copy> &copies, bool in_place);

    long long copy_count_ = 0;
    ptrdiff_t cells_ = 0;
    device::Table<Numbered> copies_;
    device::Table<Step> steps_;
    device::Table<ptrdiff_t> chain_starts_; // and the end of the last
};

} // namespace hypre_ep
