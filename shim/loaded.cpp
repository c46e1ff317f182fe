// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "shim/loaded.hpp"

#include "ep/runtime/threads.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <link.h>

#ifdef HYPRE_EP_STATIC
extern "C" [[gnu::weak]] void hypre_EPCheckEnvironment();
#endif

namespace hypre_ep::shim {
namespace {

#ifdef HYPRE_EP_STATIC

// Returns whether the shim may stand in. The linker has matched the MPI.
bool check_library() {
    return &hypre_EPCheckEnvironment == nullptr;
}

#else

// Searches hypre and the libraries that it needs. Returns null if the process has no hypre.
void *find_in_hypre(const char *name) {
    void *found = nullptr;
    for (link_map *file = _r_debug.r_map; file != nullptr && found == nullptr;
         file = file->l_next) {
        void *library =
            *file->l_name != '\0' ? dlopen(file->l_name, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
        if (library != nullptr) {
            link_map *owner = nullptr;
            Dl_info info;
            const bool is_hypre =
                dladdr1(dlsym(library, "HYPRE_VersionNumber"), &info,
                        reinterpret_cast<void **>(&owner), RTLD_DL_LINKMAP) != 0 &&
                owner == file;
            found = is_hypre ? dlsym(library, name) : nullptr;
            dlclose(library);
        }
    }
    dlerror(); // NOLINT(concurrency-mt-unsafe): it clears this thread's message
    return found;
}

// The MPIs of one family have the same handles.
#if defined(HYPRE_SEQUENTIAL)
constexpr const char *own_mpi = "no MPI";
#elif defined(OPEN_MPI)
constexpr const char *own_mpi = "Open MPI";
#elif defined(MPICH)
constexpr const char *own_mpi = "MPICH";
#else
constexpr const char *own_mpi = "another MPI";
#endif

bool check_library() {
    require(own_mpi, find_in_hypre("ompi_mpi_comm_world") != nullptr ? "Open MPI"
                     : find_in_hypre("MPIR_Dup_fn") != nullptr       ? "MPICH"
                     : find_in_hypre("MPI_Allreduce") != nullptr     ? "another MPI"
                                                                     : "no MPI");
    // The patched library has the first, and a build for GPUs one of the others.
    return find_in_hypre("hypre_EPCheckEnvironment") == nullptr &&
           find_in_hypre("hypre_DeviceDataCreate") == nullptr &&
           find_in_hypre("hypre_CudaDataCreate") == nullptr;
}

void *find(void *scope, const char *name) {
    void *found = dlsym(scope, name);
    found = found != nullptr ? found : find_in_hypre(name);
    if (found == nullptr) {
        require(name, "no such call");
    }
    return found;
}

// Before the program has started MPI, if its hypre is there by then.
[[gnu::constructor]] void check_at_start() {
    if (find_in_hypre("HYPRE_VersionNumber") != nullptr) {
        is_active();
    }
}

#endif

bool check_hypre() {
    const bool may_stand_in = check_library();
    long long room = -1; // a narrow integer leaves half of it
    LOADED(HYPRE_VersionNumber)(reinterpret_cast<HYPRE_Int *>(&room), nullptr, nullptr, nullptr);
    const auto width = [](bool is_wide) { return is_wide ? "64-bit integers" : "32-bit integers"; };
    require(width(sizeof(HYPRE_Int) == sizeof room), width(room > 0 && room < 1000));

    HYPRE_Int major = 0;
    memcpy(&major, &room, sizeof major);
    char built[32];
    char loaded[32];
    snprintf(built, sizeof built, "release %c.x", HYPRE_RELEASE_VERSION[0]);
    snprintf(loaded, sizeof loaded, "release %d.x", static_cast<int>(major));
    if (may_stand_in) {
        require(built, loaded);
    }
    return may_stand_in;
}

Once checked;
bool is_covered = false;

} // namespace

// MPI may not have started, and may be another than ours.
void require(const char *built, const char *loaded) {
    if (strcmp(built, loaded) != 0) {
        fprintf(stderr,
                "hypre-ep: fatal error: the shim was built for a hypre with %s, but this program's "
                "has %s; build the shim for that hypre\n",
                built, loaded);
        _Exit(EXIT_FAILURE);
    }
}

bool is_active() {
    checked.run([] { is_covered = check_hypre(); });
    return is_covered;
}

#ifndef HYPRE_EP_STATIC
void *find_first(const char *name) {
    return find(RTLD_DEFAULT, name);
}

void *find_next(const char *name) {
    void *found = find(RTLD_NEXT, name);
    is_active();
    return found;
}
#endif

} // namespace hypre_ep::shim
