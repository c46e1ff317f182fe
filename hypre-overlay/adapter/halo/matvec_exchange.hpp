// SPDX-License-Identifier: Apache-2.0 OR MIT
#pragma once

#include "ep/adapter/halo/entries.hpp"
#include "ep/adapter/halo/running.hpp"
#include "ep/adapter/views.hpp"
#include "ep/halo/vector_exchange.hpp"

namespace hypre_ep {

// The exchange of one of hypre's matvec objects. x must be laid out as that one's vector was.
class MatvecExchange final : public VectorExchange {
public:
    // Constant coefficients point out of the grid, so x must be cleared there.
    explicit MatvecExchange(void *matvec_data, bool clears_boundary = false)
        : package_(hypre_ComputePkgCommPkg(hypre_StructMatvecComputePkg(matvec_data))),
          clears_boundary_(clears_boundary) {}

    void start(const Vector &x) override {
        if (clears_boundary_) {
            hypre_StructVectorClearBoundGhostValues(object_of(x), 0);
        }
        is_first_ = package_->first_comm != 0;
        auto *values = reinterpret_cast<HYPRE_Complex *>(x.data);
        hypre_InitializeCommunication(package_, values, values, 0, 0, &handle_);
    }

    void poll() override {
        if (RunningExchange *running = RunningExchange::of(handle_)) {
            running->exchange.poll();
        }
    }

    void finish() override { hypre_FinalizeCommunication(handle_); }

    // A receiver learns its entries from the first message.
    bool avoid_messages(const Vector &x, HYPRE_Int box, Interior &interior) const override {
        const Region stored = x.stored[box];
        const ptrdiff_t start = x.starts[box];
        bool crosses_processes = false;
        for (HYPRE_Int i = 0; !is_first_ && i < package_->num_recvs; ++i) {
            const hypre_CommType &type = package_->recv_types[i];
            crosses_processes = crosses_processes || !shares_process(package_->comm, type.proc);
            std::for_each(type.entries, type.entries + type.num_entries, [&](const auto &entry) {
                if (start <= entry.offset && entry.offset < start + stored.cells()) {
                    interior.avoid(cells_of(entry, package_->ndim, start, stored), 1);
                }
            });
        }
        return crosses_processes;
    }

private:
    // A package knows its ghosts only as places in the vector's array.
    static Region cells_of(const hypre_CommEntryType &entry, HYPRE_Int ndim, ptrdiff_t start,
                           const Region &stored) {
        const Copy copy = shape_of(entry, ndim);
        const Strided side = side_of(entry, ndim, 0);
        ptrdiff_t first = side.start - start;
        ptrdiff_t last = side.at(copy.size[0] - 1, copy.size[1] - 1, copy.size[2] - 1) - start;
        Region cells{};
        for (int axis = 0; axis < 3; ++axis) {
            cells.lo[axis] = stored.lo[axis] + static_cast<HYPRE_Int>(first % stored.size(axis));
            cells.hi[axis] = stored.lo[axis] + static_cast<HYPRE_Int>(last % stored.size(axis));
            first /= stored.size(axis);
            last /= stored.size(axis);
        }
        return cells;
    }

    hypre_CommPkg *package_;
    bool clears_boundary_;
    hypre_CommHandle *handle_ = nullptr;
    bool is_first_ = false;
};

} // namespace hypre_ep
