// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/endpoints/datatypes/own_types.hpp"

#include "ep/endpoints/handles.hpp"

namespace hypre_ep::own_types {
namespace {

struct Run {
    ptrdiff_t offset;
    ptrdiff_t bytes;
};

// A type or an operation.
struct Definition {
    Array<Run> runs;
    TypeShape shape{};
    ptrdiff_t alignment = 1;
    hypre_MPI_User_function *function = nullptr;

    uintptr_t handle = 0;
    Definition *next = nullptr;
};

struct Definitions {
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    Definition *first = nullptr;
} definitions;

template <class Handle>
Handle publish(Owned<Definition> made) {
    Definition *definition = made.release();
    const Lock lock(&definitions.mutex);
    definition->next = std::exchange(definitions.first, definition);
    const auto handle = new_handle<Handle>();
    definition->handle = (uintptr_t)handle;
    return handle;
}

Definition *&link_to(uintptr_t handle) {
    Definition **link = &definitions.first;
    while (*link != nullptr && (*link)->handle != handle) {
        link = &(*link)->next;
    }
    return *link;
}

template <class Handle>
const Definition &definition_of(Handle handle) {
    const Lock lock(&definitions.mutex);
    const Definition *found = link_to((uintptr_t)handle);
    if (found == nullptr && mpi_access == MpiAccess::none) {
        abort_for_thread_level();
    }
    if (found == nullptr) {
        abort_job("%lld is no MPI type, or no operation on that type", wide((intptr_t)handle));
    }
    return *found;
}

void add_items(Definition &made, ptrdiff_t offset, HYPRE_Int count, hypre_MPI_Datatype type) {
    if (const ptrdiff_t size = basic_size(type); size > 0) {
        if (count > 0) {
            made.runs.push_back({offset, count * size});
            made.alignment = std::max(made.alignment, size);
        }
        return;
    }
    const Definition &item = definition_of(type);
    made.alignment = std::max(made.alignment, item.alignment);
    for (HYPRE_Int i = 0; i < count; ++i) {
        for (const Run &run : item.runs) {
            made.runs.push_back({offset + i * item.shape.extent + run.offset, run.bytes});
        }
    }
}

// `block(made, i)` adds the items of each block.
template <class Block>
hypre_MPI_Datatype define_type(HYPRE_Int blocks, const Block &block) {
    Owned<Definition> made = make<Definition>();
    for (HYPRE_Int i = 0; i < blocks; ++i) {
        block(*made, i);
    }
    TypeShape &shape = made->shape;
    ptrdiff_t end = shape.first_byte = made->runs.empty() ? 0 : made->runs[0].offset;
    for (const Run &run : made->runs) {
        shape.size += run.bytes;
        shape.first_byte = std::min(shape.first_byte, run.offset);
        end = std::max(end, run.offset + run.bytes);
    }
    shape.span = end - shape.first_byte;
    shape.extent = (shape.span + made->alignment - 1) / made->alignment * made->alignment;
    return publish<hypre_MPI_Datatype>(std::move(made));
}

template <class Visit>
void for_each_run(const Data &data, const Visit &visit) {
    const Definition &type = definition_of(data.type);
    for (long long i = 0; i < data.count; ++i) {
        for (const Run &run : type.runs) {
            visit(static_cast<char *>(
                      item_at(data.buffer, i * type.shape.extent + run.offset, hypre_MPI_BYTE)),
                  run.bytes);
        }
    }
}

} // namespace

hypre_MPI_Datatype make_vector(HYPRE_Int count, HYPRE_Int block_length, ptrdiff_t stride,
                               hypre_MPI_Datatype type) {
    return define_type(count, [=](Definition &made, HYPRE_Int i) {
        add_items(made, i * stride, block_length, type);
    });
}

hypre_MPI_Datatype make_struct(HYPRE_Int count, const HYPRE_Int *block_lengths,
                               const hypre_MPI_Aint *offsets, const hypre_MPI_Datatype *types) {
    return define_type(count, [=](Definition &made, HYPRE_Int i) {
        add_items(made, offsets[i], block_lengths[i], types[i]);
    });
}

hypre_MPI_Op make_operation(hypre_MPI_User_function *function) {
    Owned<Definition> made = make<Definition>();
    made->function = function;
    return publish<hypre_MPI_Op>(std::move(made));
}

void withdraw(uintptr_t handle) {
    const Lock lock(&definitions.mutex);
    if (Definition *&link = link_to(handle); link != nullptr) {
        const Owned<Definition> removed(std::exchange(link, link->next));
    }
}

TypeShape shape(hypre_MPI_Datatype type) {
    return definition_of(type).shape;
}

void pack(const Data &data, char *bytes) {
    for_each_run(data, [&](char *run, ptrdiff_t size) { bytes = std::copy_n(run, size, bytes); });
}

void unpack(const char *bytes, const Data &data) {
    for_each_run(data, [&](char *run, ptrdiff_t size) {
        std::copy_n(std::exchange(bytes, bytes + size), size, run);
    });
}

void apply(hypre_MPI_Op op, const Data &left, void *right) {
    using Function = void(void *, void *, hypre_int *, hypre_MPI_Datatype *);
    auto count = static_cast<hypre_int>(left.count);
    hypre_MPI_Datatype type = left.type;
    reinterpret_cast<Function *>(definition_of(op).function)(left.buffer, right, &count, &type);
}

} // namespace hypre_ep::own_types
