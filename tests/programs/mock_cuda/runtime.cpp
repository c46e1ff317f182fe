// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "mock.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <cuda_runtime_api.h>
#include <fcntl.h>
#include <map>
#include <sys/mman.h>
#include <unistd.h>

namespace {

constexpr int gpus = 2;

// Addresses are never used twice.
class Arena {
public:
    explicit Arena(int protection)
        : start_(static_cast<char *>(mmap(nullptr, size, protection,
                                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0))) {}

    char *take(size_t bytes) { return start_ + used_.fetch_add(bytes / 256 * 256 + 256); }
    bool holds(const void *address) const { return address >= start_ && address < start_ + size; }
    char *mirror_of(const void *address, const Arena &other) const {
        return start_ + (static_cast<const char *>(address) - other.start_);
    }

private:
    static constexpr size_t size = size_t{1} << 33;
    char *start_;
    std::atomic<size_t> used_{0};
};

Arena device(PROT_NONE);
Arena contents(PROT_READ | PROT_WRITE);
Arena pinned(PROT_READ | PROT_WRITE);

thread_local int current_gpu = 0;
thread_local bool busy = false;
thread_local cudaStream_t configured_stream = nullptr;
std::atomic<size_t> streams_made{0};
char streams[4096];

// Kernels are registered before any constructor here has run.
std::map<const void *, std::string> &kernel_names() {
    static std::map<const void *, std::string> names;
    return names;
}

// Sums that stayed zero would end a solve at once.
void pretend_to_run(const std::string &name, void **arguments) {
    const bool is_overlays = name.rfind("_ZN8hypre_ep6device6kernel", 0) == 0;
    if (is_overlays && name.find("count_nonzeros") == std::string::npos) {
        if (const double *sums = *static_cast<double **>(arguments[2])) {
            *static_cast<double *>(mock::reachable(sums)) += 1;
        }
    }
}

cudaError_t launch(const void *kernel, void **arguments, cudaStream_t stream) {
    const std::string &name = kernel_names().at(kernel);
    const ptrdiff_t number = stream == nullptr ? 0 : reinterpret_cast<char *>(stream) - streams;
    mock::trace("launch " + std::to_string(current_gpu) + " " + std::to_string(number));
    pretend_to_run(name, arguments);
    busy = true;
    return cudaSuccess;
}

cudaError_t finish() {
    busy = false;
    return cudaSuccess;
}

} // namespace

void mock::trace(const std::string &event) {
    static const int file =
        open((getenv("MOCK_CUDA_TRACE") + ("." + std::to_string(getpid()))).c_str(),
             O_WRONLY | O_CREAT | O_APPEND, 0600);
    if (write(file, (event + "\n").c_str(), event.size() + 1) < 0) {
        abort();
    }
}

std::string mock::space_of(const void *address) {
    return device.holds(address) ? "device" : pinned.holds(address) ? "pinned" : "pageable";
}

void *mock::reachable(const void *address) {
    return device.holds(address) ? contents.mirror_of(address, device)
                                 : const_cast<void *>(address);
}

bool mock::is_busy() {
    return busy;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's.
extern "C" {

cudaError_t cudaGetDeviceCount(int *count) {
    *count = gpus;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int number) {
    current_gpu = number;
    return number >= 0 && number < gpus ? cudaSuccess : cudaErrorInvalidDevice;
}

cudaError_t cudaGetDevice(int *number) {
    *number = current_gpu;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int /*number*/) {
    *properties = {};
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr /*which*/, int /*number*/) {
    *value = 1 << 16;
    return cudaSuccess;
}

cudaError_t cudaGetLastError() {
    return cudaSuccess;
}

cudaError_t cudaMalloc(void **address, size_t bytes) {
    mock::trace("allocate device");
    *address = device.take(bytes);
    std::fill_n(static_cast<double *>(mock::reachable(*address)), bytes / sizeof(double), 1.0);
    return cudaSuccess;
}

cudaError_t cudaMallocHost(void **address, size_t bytes) {
    mock::trace("allocate pinned");
    *address = pinned.take(bytes);
    return cudaSuccess;
}

cudaError_t cudaFree(void *address) {
    if (address != nullptr) {
        mock::trace("free " + mock::space_of(address));
    }
    return finish();
}

cudaError_t cudaFreeHost(void *address) {
    return cudaFree(address);
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *address) {
    attributes->type = device.holds(address)   ? cudaMemoryTypeDevice
                       : pinned.holds(address) ? cudaMemoryTypeHost
                                               : cudaMemoryTypeUnregistered;
    return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind /*kind*/,
                            cudaStream_t /*stream*/) {
    mock::trace("copy " + mock::space_of(from) + " " + mock::space_of(to));
    memcpy(mock::reachable(to), mock::reachable(from), bytes);
    busy = true;
    return cudaSuccess;
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind) {
    cudaMemcpyAsync(to, from, bytes, kind, nullptr);
    return finish();
}

cudaError_t cudaMemset(void *address, int value, size_t bytes) {
    memset(mock::reachable(address), value, bytes);
    return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void *address, int value, size_t bytes, cudaStream_t /*stream*/) {
    return cudaMemset(address, value, bytes);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned /*flags*/) {
    *stream = reinterpret_cast<cudaStream_t>(&streams[++streams_made]);
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t /*stream*/) {
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t /*stream*/) {
    return finish();
}

cudaError_t cudaDeviceSynchronize() {
    return finish();
}

void __cudaRegisterFunction(void ** /*binary*/, const char *kernel, char * /*on_device*/,
                            const char *name, ...) {
    kernel_names()[kernel] = name;
}

cudaError_t __cudaGetKernel(const void **handle, const void *kernel) {
    *handle = kernel;
    return cudaSuccess;
}

unsigned __cudaPushCallConfiguration(dim3 /*grid*/, dim3 /*block*/, size_t /*shared*/,
                                     cudaStream_t stream) {
    configured_stream = stream;
    return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 * /*grid*/, dim3 * /*block*/, size_t * /*shared*/,
                                       cudaStream_t *stream) {
    *stream = configured_stream;
    return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 /*grid*/, dim3 /*block*/, void **arguments,
                             size_t /*shared*/, cudaStream_t stream) {
    return launch(kernel, arguments, stream);
}

cudaError_t __cudaLaunchKernel(const void *kernel, dim3 /*grid*/, dim3 /*block*/, void **arguments,
                               size_t /*shared*/, cudaStream_t stream) {
    return launch(kernel, arguments, stream);
}

// hypre makes a random number generator as it starts.
#define SUCCEEDS(function)                                                                         \
    int function() {                                                                               \
        return 0;                                                                                  \
    }
SUCCEEDS(curandCreateGenerator)
SUCCEEDS(curandDestroyGenerator)
SUCCEEDS(curandSetGeneratorOffset)
SUCCEEDS(curandSetPseudoRandomGeneratorSeed)
SUCCEEDS(curandSetStream)
}
// NOLINTEND(bugprone-reserved-identifier)
