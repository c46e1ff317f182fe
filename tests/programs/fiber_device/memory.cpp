// SPDX-License-Identifier: Apache-2.0 OR MIT
// Keeps the host's and the device's memory apart, for a program with one thread. The linker's
// --wrap sends hypre's allocations and the emulated device's here.
#include "memory.hpp"

#include "ep/device/device.hpp"

#include <_hypre_utilities.h>
#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <string_view>
#include <sys/mman.h>
#include <unistd.h>

extern "C" char *__libc_stack_end; // NOLINT(bugprone-reserved-identifier)

namespace {

struct Range {
    bool holds(const void *address) const { return address >= first && address < end; }
    void set_open(bool is_open) const {
        mprotect(first, end - first, is_open ? PROT_READ | PROT_WRITE : PROT_NONE);
    }

    char *first;
    char *end;
};

// It hands out zeros, each after its size, and takes nothing back.
class Arena : public Range {
public:
    explicit Arena(int access) : Range{} {
        constexpr size_t room = size_t{1} << 32;
        next_ = first = static_cast<char *>(
            mmap(nullptr, room, access, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
        end = first + room;
    }

    void *take(size_t bytes) {
        char *data = next_ + 64;
        next_ = data + (bytes + 63) / 64 * 64;
        memcpy(data - sizeof bytes, &bytes, sizeof bytes);
        return bytes > 0 ? data : nullptr;
    }
    void *grow(void *old, size_t bytes) {
        void *data = take(bytes);
        return old == nullptr || data == nullptr
                   ? data
                   : memcpy(data, old, std::min(bytes, static_cast<size_t *>(old)[-1]));
    }

private:
    char *next_;
};

Arena host(PROT_READ | PROT_WRITE);
Arena device(PROT_NONE);
Range host_stack;

void name_the_fault(int /*signal*/, siginfo_t *fault, void * /*context*/) {
    const std::string_view text = device.holds(fault->si_addr)
                                      ? "the host has touched the device's memory\n"
                                  : host.holds(fault->si_addr) || host_stack.holds(fault->si_addr)
                                      ? "a kernel has touched the host's memory\n"
                                      : "a bad address\n";
    _exit(write(STDERR_FILENO, text.data(), text.size()) > 0 ? 3 : 4);
}

[[gnu::constructor]] void catch_faults() {
    struct sigaction action {};
    action.sa_sigaction = name_the_fault;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGSEGV, &action, nullptr);
}

template <class Work>
auto with_device_open(const Work &work) {
    device.set_open(true);
    const auto result = work();
    device.set_open(false);
    return result;
}

} // namespace

void fibers::enter_device(const void *stack) {
    const auto page_after = [](const void *address) {
        return static_cast<char *>(const_cast<void *>(address)) +
               -reinterpret_cast<uintptr_t>(address) % getpagesize();
    };
    host_stack = {page_after(stack), page_after(__libc_stack_end)};
    device.set_open(true);
    host.set_open(false);
    host_stack.set_open(false);
}

void fibers::leave_device() {
    host_stack.set_open(true);
    host.set_open(true);
    device.set_open(false);
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
#define WRAP(Result, name, parameters)                                                             \
    extern "C" Result __real_##name parameters;                                                    \
    extern "C" Result __wrap_##name parameters

using hypre_ep::device::Space;
using Location = HYPRE_MemoryLocation;

WRAP(void *, hypre_MAlloc, (size_t bytes, Location where)) {
    return where == HYPRE_MEMORY_HOST ? host.take(bytes) : __real_hypre_MAlloc(bytes, where);
}
WRAP(void *, hypre_CAlloc, (size_t count, size_t size, Location where)) {
    return where == HYPRE_MEMORY_HOST ? host.take(count * size)
                                      : __real_hypre_CAlloc(count, size, where);
}
WRAP(void *, hypre_ReAlloc, (void *old, size_t bytes, Location where)) {
    return where == HYPRE_MEMORY_HOST ? host.grow(old, bytes)
                                      : __real_hypre_ReAlloc(old, bytes, where);
}
WRAP(void *, hypre_ReAlloc_v2, (void *old, size_t before, size_t bytes, Location where)) {
    return where == HYPRE_MEMORY_HOST ? host.grow(old, bytes)
                                      : __real_hypre_ReAlloc_v2(old, before, bytes, where);
}
WRAP(void, hypre_Free, (void *data, Location where)) {
    if (!host.holds(data)) {
        __real_hypre_Free(data, where);
    }
}

// In a CUDA build, this is a kernel of hypre's.
WRAP(HYPRE_Int, hypre_StructVectorSetConstantValues, (void *vector, HYPRE_Complex value)) {
    return with_device_open(
        [=] { return __real_hypre_StructVectorSetConstantValues(vector, value); });
}

// device::allocate, release, copy and clear.
WRAP(void *, _ZN8hypre_ep6device8allocateENS0_5SpaceEm, (Space space, size_t bytes)) {
    return with_device_open([=] {
        return memset(space == Space::device ? device.take(bytes) : malloc(bytes), 0xff, bytes);
    });
}
WRAP(void, _ZN8hypre_ep6device7releaseENS0_5SpaceEPv, (Space space, void *data)) {
    free(space == Space::device ? nullptr : data);
}
WRAP(void, _ZN8hypre_ep6device4copyEPKvmPv, (const void *from, size_t bytes, void *to)) {
    with_device_open([=] {
        return std::copy_n(static_cast<const char *>(from), bytes, static_cast<char *>(to));
    });
}
WRAP(void, _ZN8hypre_ep6device5clearEPvm, (void *data, size_t bytes)) {
    with_device_open([=] { return memset(data, 0, bytes); });
}
// NOLINTEND(bugprone-reserved-identifier)
