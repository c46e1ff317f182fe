// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/run/gpu.hpp"

#include "miniapp/input/text.hpp"

#include <HYPRE_utilities.h>

#ifdef HYPRE_USING_CUDA
#include <cuda_runtime_api.h>
#endif

namespace miniapp {

#ifdef HYPRE_USING_CUDA

namespace {

void require(cudaError_t status, const std::string &action) {
    if (status != cudaSuccess) {
        throw InputError("--device: " + action + ": " + cudaGetErrorString(status));
    }
}

// The default stream waits for hypre's, so this never meets one of its kernels.
void copy(const double *from, size_t count, double *to) {
    require(cudaMemcpy(to, from, count * sizeof(double), cudaMemcpyDefault), "cannot copy values");
}

void release(double *values) {
    cudaFree(values);
}

double *allocate(size_t count) {
    void *values = nullptr;
    require(cudaMalloc(&values, count * sizeof(double)), "no room for a patch's values");
    return static_cast<double *>(values);
}

} // namespace

bool has_cuda() {
    return true;
}

std::string select_gpu(int rank_on_node) {
    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    require(status == cudaSuccess && count == 0 ? cudaErrorNoDevice : status,
            "there is no GPU that CUDA can use");
    const int number = rank_on_node % count;
    require(cudaSetDevice(number), "cannot use GPU " + std::to_string(number));
    cudaDeviceProp properties{};
    require(cudaGetDeviceProperties(&properties, number), "cannot read the GPU's name");
    return properties.name;
}

void place_hypre_data(const Input &input) {
    HYPRE_SetMemoryLocation(input.device ? HYPRE_MEMORY_DEVICE : HYPRE_MEMORY_HOST);
    HYPRE_SetExecutionPolicy(input.device ? HYPRE_EXEC_DEVICE : HYPRE_EXEC_HOST);
    HYPRE_SetGpuAwareMPI(input.gpu_aware_mpi ? 1 : 0);
    if (input.device) {
        HYPRE_DeviceInitialize();
    }
}

void wait_for_gpu() {
    require(cudaDeviceSynchronize(), "the GPU's work failed");
}

#else

namespace {

[[noreturn]] void refuse() {
    throw InputError("--device: this program's hypre has no CUDA");
}

void copy(const double * /*from*/, size_t /*count*/, double * /*to*/) {
    refuse();
}

void release(double * /*values*/) {}

double *allocate(size_t /*count*/) {
    refuse();
}

} // namespace

bool has_cuda() {
    return false;
}

std::string select_gpu(int /*rank_on_node*/) {
    refuse();
}

void place_hypre_data(const Input & /*input*/) {}

void wait_for_gpu() {
    refuse();
}

#endif

void StagingBuffer::Release::operator()(double *values) const {
    release(values);
}

double *StagingBuffer::destination_for(std::vector<double> &values) {
    if (!on_device_) {
        return values.data();
    }
    if (values.size() > capacity_) {
        device_values_.reset(allocate(values.size()));
        capacity_ = values.size();
    }
    return device_values_.get();
}

double *StagingBuffer::to_hypre(std::vector<double> &values) {
    double *destination = destination_for(values);
    if (on_device_) {
        copy(values.data(), values.size(), destination);
    }
    return destination;
}

void StagingBuffer::from_hypre(std::vector<double> &values) const {
    if (on_device_) {
        copy(device_values_.get(), values.size(), values.data());
    }
}

} // namespace miniapp
