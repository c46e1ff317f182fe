// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/adapter/halo/prefix.hpp"

#include <algorithm>

namespace hypre_ep {
namespace {

struct Fields {
    explicit Fields(HYPRE_Complex *prefix) : count(*reinterpret_cast<HYPRE_Int *>(prefix)) {}

    HYPRE_Int *box_numbers() const { return &count + 1; }
    hypre_Box *boxes() const { return reinterpret_cast<hypre_Box *>(box_numbers() + count); }

    HYPRE_Int &count;
};

void set_targets(hypre_CommPkg &package, hypre_CommType &type, HYPRE_Int *box_numbers,
                 hypre_Box *boxes) {
    hypre_CommTypeSetEntries(&type, box_numbers, boxes, package.recv_stride, package.identity_coord,
                             package.identity_dir, package.identity_order, package.recv_data_space,
                             package.recv_data_offsets);
}

void take_out_prefixes(hypre_CommType *types, HYPRE_Int count, HYPRE_Int &total) {
    for (hypre_CommType *type = types; type < types + count; ++type) {
        const auto size = static_cast<HYPRE_Int>(prefix_size(type->num_entries));
        type->bufsize -= size;
        total -= size;
        type->rem_boxnums = nullptr;
        type->rem_boxes = nullptr;
    }
}

} // namespace

ptrdiff_t prefix_size(ptrdiff_t entries) {
    const size_t bytes = (1 + entries) * sizeof(HYPRE_Int) + entries * sizeof(hypre_Box);
    return static_cast<ptrdiff_t>(bytes / sizeof(HYPRE_Complex)) + 1;
}

void write_prefix(const hypre_CommType &type, HYPRE_Complex *prefix) {
    const Fields fields(prefix);
    fields.count = type.num_entries;
    std::copy_n(type.rem_boxnums, fields.count, fields.box_numbers());
    std::copy_n(type.rem_boxes, fields.count, fields.boxes());
}

void retire_prefixes(hypre_CommPkg &package) {
    const hypre_CommType &from = *package.copy_from_type;
    hypre_CommType &to = *package.copy_to_type;
    to.num_entries = from.num_entries;
    to.entries = hypre_TAlloc(hypre_CommEntryType, from.num_entries, HYPRE_MEMORY_HOST);
    set_targets(package, to, from.rem_boxnums, from.rem_boxes);

    take_out_prefixes(package.send_types, package.num_sends, package.send_bufsize);
    take_out_prefixes(package.recv_types, package.num_recvs, package.recv_bufsize);
    hypre_TFree(package.rem_boxnums, HYPRE_MEMORY_HOST);
    hypre_TFree(package.rem_boxes, HYPRE_MEMORY_HOST);
}

void adopt_prefixes(hypre_CommPkg &package, HYPRE_Complex *const *prefixes) {
    size_t total = 0;
    for (HYPRE_Int i = 0; i < package.num_recvs; ++i) {
        total += Fields(prefixes[i]).count;
    }
    // One array, which the package frees through its first receive.
    auto *entries = hypre_TAlloc(hypre_CommEntryType, total, HYPRE_MEMORY_HOST);
    for (HYPRE_Int i = 0; i < package.num_recvs; ++i) {
        const Fields fields(prefixes[i]);
        hypre_CommType &type = package.recv_types[i];
        type.num_entries = fields.count;
        type.entries = entries;
        entries += fields.count;
        set_targets(package, type, fields.box_numbers(), fields.boxes());
    }
    package.first_comm = 0;
}

} // namespace hypre_ep
