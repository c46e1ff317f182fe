// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/capture/call_counts.hpp"

#include "ep/capture/format.hpp"
#include "ep/runtime/threads.hpp"

#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <iterator>

namespace hypre_ep::capture {
namespace {

// It outlives hypre, and so is not from its allocator.
struct Kept {
    Kept *next;
    char folder[PATH_MAX];
};

struct Counts {
    const char *solver;
    long long solves;
    long long set_ups;
    Kept *folders;
};

pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
Counts all[16]; // more than there are solvers

Counts &counts_of(const char *solver) {
    Counts *found = std::find_if(all, std::end(all) - 1, [=](const Counts &one) {
        return one.solver == nullptr || strcmp(one.solver, solver) == 0;
    });
    found->solver = solver;
    return *found;
}

// A replay does without the file, so a failure needs no message.
void write(const Counts &counts) {
    for (const Kept *kept = counts.folders; kept != nullptr; kept = kept->next) {
        char paths[2][PATH_MAX + 32];
        snprintf(paths[0], sizeof paths[0], "%s/%s.new", kept->folder, counts_file);
        snprintf(paths[1], sizeof paths[1], "%s/%s", kept->folder, counts_file);
        if (FILE *file = fopen(paths[0], "w")) {
            fprintf(file, "solves %lld\nsetups %lld\n", counts.solves, counts.set_ups);
            fclose(file) == 0 ? rename(paths[0], paths[1]) : remove(paths[0]);
        }
    }
}

[[gnu::destructor]] void write_all() {
    std::for_each(std::begin(all), std::end(all), write);
}

} // namespace

void count_call(const char *solver, bool is_solve) {
    const Lock lock(&mutex);
    Counts &counts = counts_of(solver);
    // Now and then, for a job that is killed.
    if (!is_solve && (counts.set_ups & (counts.set_ups - 1)) == 0) {
        write(counts);
    }
    ++(is_solve ? counts.solves : counts.set_ups);
}

void keep_counts_in(const char *folder, const char *solver) {
    const Lock lock(&mutex);
    Counts &counts = counts_of(solver);
    auto *kept = static_cast<Kept *>(malloc(sizeof(Kept)));
    // The program may change its directory.
    if (kept == nullptr || realpath(folder, kept->folder) == nullptr) {
        free(kept);
        return;
    }
    kept->next = counts.folders;
    counts.folders = kept;
}

} // namespace hypre_ep::capture
