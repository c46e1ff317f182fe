// SPDX-License-Identifier: Apache-2.0 OR MIT
// Numbers that kernels make and read.
#pragma once

#include "ep/device/program.hpp"

namespace hypre_ep::device {

// A total that any number of launches add to. Its type's zero must be all zero bits.
template <class T>
class Sum {
public:
    Sum() { clear(place(), sizeof(T)); }

    T *place() const { return buffer_.template as<T>(); }

    // Waits.
    T total() const {
        HYPRE_EP_ASSERT(Program::recording == nullptr);
        T value{};
        download(place(), sizeof value, &value);
        return value;
    }

private:
    Buffer buffer_{Space::device, sizeof(T)};
};

// Returns what `work(a place on the device)` adds there. Waits.
template <class T, class Work>
T sum_of(const Work &work) {
    const Sum<T> sum;
    work(sum.place());
    return sum.total();
}

// A number that the host knows, or one that an earlier kernel leaves on the device.
template <class T>
struct Scalar {
    T value = 0;
    const T *place = nullptr;

    HYPRE_EP_SHARED T operator()() const { return place != nullptr ? *place : value; }
};

} // namespace hypre_ep::device
