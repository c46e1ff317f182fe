// SPDX-License-Identifier: Apache-2.0 OR MIT
// kernels NAME: prints a sum over a large grid, or makes the mistake that NAME says.
#include "cuda.hpp"
#include "ep/device/batch.hpp"

#include <cstdio>
#include <string>

using namespace hypre_ep;

namespace {

struct Pair {
    void operator+=(const Pair &other) { *this = {first + other.first, count + other.count}; }

    double first;
    double count;
};

struct Read {
    using Result = Pair;
    Pair operator()(int index) const { return {index * *factor, 1}; }

    const double *factor;
};

struct Diverge {
    using Result = device::Nothing;
    void operator()(int /*index*/) const { __syncthreads(); }
};

} // namespace

int main(int /*argc*/, char **argv) {
    const std::string name = argv[1];
    const double on_stack = 2;
    Array<double> on_host;
    on_host.push_back(on_stack);
    device::Table<double> on_device;
    on_device.upload(on_host);
    if (name == "read-device") {
        printf("%g\n", *on_device.data());
    } else if (name == "diverge") {
        device::for_each_index(40, Diverge());
    }
    const Read read{name == "read-heap"    ? on_host.data()
                    : name == "read-stack" ? &on_stack
                                           : on_device.data()};
    const device::Sum<Pair> sum;
    // The second launch finds the first one's counter.
    for (const int count : {100000, 300}) {
        device::Batch<Read> batch;
        batch.add(count, read);
        batch.submit(sum.place());
    }
    printf("%.0f %.0f\n", sum.total().first, sum.total().count);
}
