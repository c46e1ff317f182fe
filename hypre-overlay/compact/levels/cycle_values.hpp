// SPDX-License-Identifier: Apache-2.0 OR MIT
// Memory for a cycle's vectors. They are floats, except in cycles that a caller repeats itself.
#pragma once

#include "ep/device/table.hpp"

#include <cstdint>

namespace hypre_ep::compact {

class CycleValues {
public:
    void assign_zeros(size_t size, bool on_device) {
        size_ = size;
        is_on_device_ = on_device;
        floats_.assign_zeros(size, on_device);
        doubles_.assign_zeros(0, on_device);
    }

    // For the first so many values, unless it has them already.
    void allocate_doubles(size_t most = SIZE_MAX) {
        if (doubles_.data() == nullptr) {
            const size_t size = std::min(size_, most);
            doubles_.assign_zeros(size, is_on_device_);
            advise_huge_pages(doubles_.data(), is_on_device_ ? 0 : size * sizeof(double));
        }
    }

    template <class T>
    T *data() const {
        if constexpr (std::is_same_v<T, float>) {
            return floats_.data();
        } else {
            return doubles_.data();
        }
    }

private:
    size_t size_ = 0;
    bool is_on_device_ = false;
    device::Values<float> floats_;
    device::Values<double> doubles_;
};

} // namespace hypre_ep::compact
