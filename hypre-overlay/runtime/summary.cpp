// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/runtime/summary.hpp"

#include "ep/runtime/context.hpp"
#include "ep/runtime/threads.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <iterator>

namespace hypre_ep::summary {
namespace {

struct Table {
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    Totals rows[64]; // more than there are pairs of solver and preconditioner
    size_t count = 0;
    double write_seconds = 0;
    char paths[4096]{};
    bool is_compact = false;
    bool is_fused = true;
    bool merges_boxes = true;
} table;

bool is_multigrid(const char *method) {
    return strcmp(method, "pfmg") == 0 || strcmp(method, "smg") == 0 ||
           strcmp(method, "sparsemsg") == 0;
}

void print_advice(const Totals &longest) {
    const auto advise = [](bool applies, const char *text) {
        if (applies) {
            fprintf(stderr, "  try   %s\n", text);
        }
    };
    const bool has_multigrid = is_multigrid(longest.solver) || is_multigrid(longest.preconditioner);
    advise(!table.is_fused, "HYPRE_EP_FUSED=1, for the fused solvers");
    advise(!table.merges_boxes, "HYPRE_EP_MERGE_BOXES=1, if a rank has several boxes");
    advise(has_multigrid && !table.is_compact,
           "HYPRE_EP_CYCLE=compact, for a faster cycle on 5- and 7-point matrices");
    advise(!has_multigrid && longest.iterations > 50 * longest.solves,
           "a PFMG preconditioner, for fewer iterations");
    advise(longest.solves > 1 && longest.setup_seconds > longest.solve_seconds,
           "fewer calls of Setup, which takes longer than the solves");
    advise(true, "HYPRE_EP_CAPTURE=DIR and 'hypre-compare tune DIR', to search the settings");
}

// MPI has ended by now.
[[gnu::destructor]] void print() {
    if (table.count == 0) {
        return;
    }
    fprintf(stderr, "hypre-ep: summary, by rank 0's clock\n  %-26s%8s%12s%12s%12s\n", "solver",
            "solves", "iterations", "set-up (s)", "solve (s)");
    const Totals *end = table.rows + table.count;
    for (const Totals *row = table.rows; row != end; ++row) {
        char name[64];
        snprintf(name, sizeof name, "%s%s%s", row->solver,
                 *row->preconditioner != '\0' ? " with " : "", row->preconditioner);
        fprintf(stderr, "  %-26s%8lld%12lld%12.4f%12.4f\n", name, row->solves, row->iterations,
                row->setup_seconds, row->solve_seconds);
    }
    if (table.write_seconds > 0) { // the shim does not watch them
        fprintf(stderr, "  value writes took %.4f s\n", table.write_seconds);
    }
    fputs(table.paths, stderr);
    print_advice(*std::max_element(std::cbegin(table.rows), end, [](auto &one, auto &other) {
        return one.setup_seconds + one.solve_seconds < other.setup_seconds + other.solve_seconds;
    }));
}

} // namespace

bool is_kept_here(Comm comm) {
    Int rank = -1;
    if (settings().summary) {
        rank = mpi::rank(attached_context() != nullptr ? comm : mpi::world());
    }
    return rank == 0;
}

void add_call(const Totals &call) {
    const Lock lock(&table.mutex);
    Totals *row = std::find_if(table.rows, table.rows + table.count, [&](const Totals &other) {
        return strcmp(other.solver, call.solver) == 0 &&
               strcmp(other.preconditioner, call.preconditioner) == 0;
    });
    if (row == std::end(table.rows)) {
        return;
    }
    if (row == table.rows + table.count) {
        table.rows[table.count++] = {call.solver, call.preconditioner};
    }
    row->solves += call.solves;
    row->iterations += call.iterations;
    row->setup_seconds += call.setup_seconds;
    row->solve_seconds += call.solve_seconds;
    table.is_compact = settings().compact_cycle;
    table.is_fused = settings().fused;
    table.merges_boxes = settings().merge_boxes;
}

void add_write(double seconds) {
    const Lock lock(&table.mutex);
    table.write_seconds += seconds;
}

void add_path(const char *line) {
    const Lock lock(&table.mutex);
    constexpr char label[] = "  path  ";
    const size_t used = strlen(table.paths);
    if (used + sizeof label + strlen(line) < sizeof table.paths) {
        snprintf(table.paths + used, sizeof table.paths - used, "%s%s\n", label, line);
    }
}

} // namespace hypre_ep::summary
