// SPDX-License-Identifier: Apache-2.0 OR MIT
// Reads the entries of hypre's communication package as copies, in stock's order. Each function
// calls `add(copy)`, and `position` is where the message's values start in its buffer.
#pragma once

#include "_hypre_struct_mv.h"
#include "ep/halo/plan.hpp"

namespace hypre_ep {

// The cells of `entry`, with both sides still to be filled in.
inline Copy shape_of(const hypre_CommEntryType &entry, HYPRE_Int ndim) {
    Copy copy{{1, 1, 1}, {}, {}};
    std::copy_n(entry.length_array, ndim, copy.size);
    return copy;
}

inline Strided side_of(const hypre_CommEntryType &entry, HYPRE_Int ndim, HYPRE_Int value) {
    Strided side{entry.offset + value * entry.stride_array[ndim], {}};
    std::copy_n(entry.stride_array, ndim, side.step);
    return side;
}

template <class Add>
void list_packing(const hypre_CommPkg &package, const hypre_CommType &type, ptrdiff_t position,
                  const Add &add) {
    for (HYPRE_Int e = 0; e < type.num_entries; ++e) {
        const hypre_CommEntryType &entry = type.entries[e];
        Copy copy = shape_of(entry, package.ndim);
        for (HYPRE_Int value = 0; value < package.num_values; ++value, position += copy.cells()) {
            copy.from =
                entry.order[value] < 0 ? zeros : side_of(entry, package.ndim, entry.order[value]);
            copy.to = packed(position, copy.size);
            add(copy);
        }
    }
}

template <class Add>
void list_unpacking(const hypre_CommPkg &package, const hypre_CommType &type, ptrdiff_t position,
                    const Add &add) {
    for (HYPRE_Int e = 0; e < type.num_entries; ++e) {
        Copy copy = shape_of(type.entries[e], package.ndim);
        for (HYPRE_Int value = 0; value < package.num_values; ++value, position += copy.cells()) {
            copy.from = packed(position, copy.size);
            copy.to = side_of(type.entries[e], package.ndim, value);
            add(copy);
        }
    }
}

// Calls `add(copy, idle_in_place)`. Within one array, stock leaves out all of an entry that starts
// at the same offset on both sides.
template <class Add>
void list_local_copies(const hypre_CommPkg &package, const Add &add) {
    for (HYPRE_Int e = 0; e < package.copy_from_type->num_entries; ++e) {
        const hypre_CommEntryType &from = package.copy_from_type->entries[e];
        const hypre_CommEntryType &to = package.copy_to_type->entries[e];
        Copy copy = shape_of(from, package.ndim);
        for (HYPRE_Int value = 0; value < package.num_values; ++value) {
            if (from.order[value] >= 0) {
                copy.from = side_of(from, package.ndim, from.order[value]);
                copy.to = side_of(to, package.ndim, value);
                add(copy, from.offset == to.offset);
            }
        }
    }
}

// `add_message(type)` adds a message to the plan, and returns where its values start.
template <class AddMessage>
void plan_sends(const hypre_CommPkg &package, CopyPlan &plan, const AddMessage &add_message) {
    std::for_each(package.send_types, package.send_types + package.num_sends,
                  [&](const auto &type) {
                      list_packing(package, type, add_message(type),
                                   [&](const Copy &copy) { plan.packing.push_back(copy); });
                  });
}

inline void plan_local_copies(const hypre_CommPkg &package, CopyPlan &plan) {
    list_local_copies(package, [&](const Copy &copy, bool idle_in_place) {
        if (!(plan.in_place && idle_in_place)) {
            plan.local.push_back(copy);
        }
    });
}

// For a package whose first exchange is over.
inline void plan_copies(const hypre_CommPkg &package, bool in_place, CopyPlan &plan) {
    plan.comm = package.comm;
    plan.in_place = in_place;
    plan_sends(package, plan,
               [&](const auto &type) { return plan.add_send(type.proc, type.bufsize); });
    std::for_each(package.recv_types, package.recv_types + package.num_recvs,
                  [&](const auto &type) {
                      list_unpacking(package, type, plan.add_receive(type.proc, type.bufsize),
                                     [&](const Copy &copy) { plan.unpacking.push_back(copy); });
                  });
    plan_local_copies(package, plan);
}

} // namespace hypre_ep
