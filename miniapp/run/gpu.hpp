// SPDX-License-Identifier: Apache-2.0 OR MIT
// All that the mini-app asks of CUDA. Without it, nothing here that needs a GPU may be called.
#pragma once

#include "miniapp/input/input.hpp"

#include <memory>

namespace miniapp {

bool has_cuda();

// The processes of a node take its GPUs in turn. Returns the GPU's name, or throws an InputError.
std::string select_gpu(int rank_on_node);

// A CUDA build of hypre would otherwise always use the GPU.
void place_hypre_data(const Input &input);

void wait_for_gpu();

// Copies one patch's values to or from where hypre keeps its data. On the host it copies nothing.
class StagingBuffer {
public:
    explicit StagingBuffer(bool on_device) : on_device_(on_device) {}

    double *to_hypre(std::vector<double> &values);

    // For hypre to fill; then call from_hypre.
    double *destination_for(std::vector<double> &values);
    void from_hypre(std::vector<double> &values) const;

private:
    struct Release {
        void operator()(double *values) const;
    };

    bool on_device_;
    std::unique_ptr<double, Release> device_values_;
    size_t capacity_ = 0;
};

} // namespace miniapp
