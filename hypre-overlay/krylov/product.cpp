// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/krylov/product.hpp"

#include "ep/endpoints/scatter.hpp"
#include "ep/halo/entries.hpp"
#include "ep/halo/hooks.h"
#include "ep/krylov/planes.hpp"
#include "ep/multigrid/core.hpp"
#include "ep/multigrid/pointwise.hpp"

#include <optional>

namespace hypre_ep {
namespace {

// A package knows its ghosts only as places in the vector's array.
Region cells_of(const hypre_CommEntryType &entry, HYPRE_Int ndim, ptrdiff_t start,
                const Region &stored) {
    const Copy shape = shape_of(entry, ndim);
    const Strided side = side_of(entry, ndim, 0);
    ptrdiff_t first = side.start - start;
    ptrdiff_t last = side.at(shape.size[0] - 1, shape.size[1] - 1, shape.size[2] - 1) - start;
    Region cells{};
    for (int axis = 0; axis < 3; ++axis) {
        cells.lo[axis] = stored.lo[axis] + static_cast<HYPRE_Int>(first % stored.size(axis));
        cells.hi[axis] = stored.lo[axis] + static_cast<HYPRE_Int>(last % stored.size(axis));
        first /= stored.size(axis);
        last /= stored.size(axis);
    }
    return cells;
}

// A rank's own ghosts are filled as the exchange starts.
std::optional<Core> core_of(const hypre_CommPkg &package, hypre_StructVector *x, HYPRE_Int box,
                            const Region &cells) {
    if (package.first_comm != 0 || !Core::may_pay(cells)) {
        return {};
    }
    const Region stored = region_of(hypre_StructVectorBox(x, box));
    const ptrdiff_t start = hypre_StructVectorDataIndices(x)[box];
    Core core(cells);
    bool crosses_processes = false;
    std::for_each(
        package.recv_types, package.recv_types + package.num_recvs, [&](const auto &type) {
            crosses_processes = crosses_processes || !shares_process(package.comm, type.proc);
            std::for_each(type.entries, type.entries + type.num_entries, [&](const auto &entry) {
                if (start <= entry.offset && entry.offset < start + stored.cells()) {
                    core.avoid(cells_of(entry, package.ndim, start, stored), 1);
                }
            });
        });
    return crosses_processes && core.pays(2, 0) ? std::optional(core) : std::nullopt;
}

} // namespace

Real product_and_dot(hypre_StructMatrix *a, hypre_StructVector *x, hypre_StructVector *product,
                     hypre_CommHandle *ghosts) {
    Shape shape;
    shape.read(hypre_StructMatrixStencil(a));
    Real total = 0;
    const auto multiply = [&](HYPRE_Int box, const Region &region) {
        total += sum_over_planes(region, [&](const Region &part) {
            const View<Real> out = view_of(product, box);
            stencil_on(a, shape, x, box, part).product(out);
            return dot(part, out, view_of(x, box));
        });
    };

    // Finishing a first exchange changes the package.
    const hypre_CommPkg package = *ghosts->comm_pkg;
    for_each_box(x, [&](HYPRE_Int box, const Region &cells) {
        if (const std::optional<Core> core = core_of(package, x, box, cells)) {
            ++counters.overlaps;
            multiply(box, core->slab(0, 2));
            hypre_EPPollExchange(ghosts);
            multiply(box, core->slab(1, 2));
        }
    });
    hypre_FinalizeIndtComputations(ghosts);
    for_each_box(x, [&](HYPRE_Int box, const Region &cells) {
        if (const std::optional<Core> core = core_of(package, x, box, cells)) {
            core->for_each_in_shell([&](const Region &part) { multiply(box, part); });
        } else {
            multiply(box, cells);
        }
    });
    return total;
}

} // namespace hypre_ep
