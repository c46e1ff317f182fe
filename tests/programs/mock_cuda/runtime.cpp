// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "mock.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <cuda_runtime_api.h>
#include <fcntl.h>
#include <map>
#include <mutex>
#include <set>
#include <sys/mman.h>
#include <unistd.h>
#include <utility>
#include <vector>

namespace {

constexpr int gpus = 2;
constexpr size_t page = 4096;

// Addresses are never used twice.
class Arena {
public:
    explicit Arena(int protection)
        : start_(static_cast<char *>(mmap(nullptr, size, protection,
                                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0))) {}

    char *take(size_t bytes) {
        const std::lock_guard lock(mutex_);
        char *taken = start_ + std::exchange(used_, used_ + bytes / page * page + page);
        allocations_.insert(taken);
        return taken;
    }
    const void *allocation_at(const void *address) {
        const std::lock_guard lock(mutex_);
        return *std::prev(allocations_.upper_bound(address));
    }
    bool holds(const void *address) const { return address >= start_ && address < start_ + size; }
    char *mirror_of(const void *address, const Arena &other) const {
        return start_ + (static_cast<const char *>(address) - other.start_);
    }

private:
    static constexpr size_t size = size_t{1} << 33;
    char *start_;
    size_t used_ = 0;
    std::set<const void *> allocations_;
    std::mutex mutex_;
};

Arena device(PROT_NONE);
Arena contents(PROT_READ | PROT_WRITE);
Arena pinned(PROT_READ | PROT_WRITE);

thread_local int current_gpu = 0;
thread_local std::set<const void *> in_use;
thread_local std::vector<std::pair<void *, size_t>> guarded;
std::atomic<size_t> streams_made{0};
char streams[4096];

const void *allocation_at(const void *address) {
    return device.holds(address)   ? device.allocation_at(address)
           : pinned.holds(address) ? pinned.allocation_at(address)
                                   : nullptr;
}

void lift_guards() {
    for (const auto &[start, bytes] : guarded) {
        mprotect(start, bytes, PROT_READ | PROT_WRITE);
    }
}

// The stream's later copies may touch the memory, and the host may not.
void guard_until_wait(const void *address, size_t bytes) {
    if (pinned.holds(address) && getenv("MOCK_CUDA_ORDER") != nullptr) {
        const size_t before = reinterpret_cast<size_t>(address) % page;
        guarded.emplace_back(const_cast<char *>(static_cast<const char *>(address)) - before,
                             before + bytes);
    }
    for (const auto &[start, length] : guarded) {
        mprotect(start, length, PROT_NONE);
    }
}

cudaError_t finish() {
    mock::trace("wait");
    lift_guards();
    guarded.clear();
    in_use.clear();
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

bool mock::is_busy(const void *address) {
    return in_use.count(allocation_at(address)) > 0;
}

void mock::use(const void *address) {
    if (const void *allocation = allocation_at(address)) {
        in_use.insert(allocation);
    }
}

std::string mock::name_of_stream(const void *stream) {
    return std::to_string(stream == nullptr ? 0 : static_cast<const char *>(stream) - streams);
}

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
                            cudaStream_t stream) {
    mock::trace("copy " + mock::space_of(from) + " " + mock::space_of(to) + " " +
                mock::name_of_stream(stream));
    lift_guards();
    memcpy(mock::reachable(to), mock::reachable(from), bytes);
    for (const void *end : {from, static_cast<const void *>(to)}) {
        mock::use(end);
        guard_until_wait(end, bytes);
    }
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
