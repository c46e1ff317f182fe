// SPDX-License-Identifier: Apache-2.0 OR MIT
// hypre's serial stubs make no types or operations, so these stand in for them.
#include "ep/endpoints/datatypes.hpp"

#ifdef HYPRE_SEQUENTIAL

#include "ep/runtime/messages.hpp"
#include "ep/runtime/threads.hpp"

#include <cstdint>

namespace hypre_ep {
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

    HYPRE_Int handle = 0;
    Definition *next = nullptr;
};

struct Definitions {
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    Definition *first = nullptr;
    HYPRE_Int last_handle = 1000; // past the predefined ones
} definitions;

HYPRE_Int publish(Definition *definition) {
    const Lock lock(&definitions.mutex);
    definition->next = std::exchange(definitions.first, definition);
    return definition->handle = ++definitions.last_handle;
}

Definition *&link_to(HYPRE_Int handle) {
    Definition **link = &definitions.first;
    while (*link != nullptr && (*link)->handle != handle) {
        link = &(*link)->next;
    }
    return *link;
}

const Definition &definition_of(HYPRE_Int handle) {
    const Lock lock(&definitions.mutex);
    if (link_to(handle) == nullptr) {
        abort_job("%lld is no MPI type, or no operation on that type", wide(handle));
    }
    return *link_to(handle);
}

void withdraw(HYPRE_Int handle) {
    const Lock lock(&definitions.mutex);
    if (Definition *&link = link_to(handle); link != nullptr) {
        destroy(std::exchange(link, link->next));
    }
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
    auto *made = create<Definition>();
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
    return publish(made);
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

TypeShape shape_of_derived(hypre_MPI_Datatype type) {
    return definition_of(type).shape;
}

void pack_derived(const Data &data, char *bytes, int /*size*/) {
    for_each_run(data, [&](char *run, ptrdiff_t size) { bytes = std::copy_n(run, size, bytes); });
}

void unpack_derived(const char *bytes, int /*size*/, const Data &data) {
    for_each_run(data, [&](char *run, ptrdiff_t size) {
        std::copy_n(std::exchange(bytes, bytes + size), size, run);
    });
}

hypre_MPI_Datatype keep_type(hypre_MPI_Datatype type) {
    hypre_MPI_Datatype kept = 0;
    hypre_MPI_Type_contiguous(1, type, &kept);
    return kept;
}

void drop_type(hypre_MPI_Datatype kept) {
    withdraw(kept);
}

void apply_user_operation(hypre_MPI_Op op, const Data &left, void *right) {
    using Function = void(void *, void *, hypre_int *, hypre_MPI_Datatype *);
    auto count = static_cast<hypre_int>(left.count);
    hypre_MPI_Datatype type = left.type;
    reinterpret_cast<Function *>(definition_of(op).function)(left.buffer, right, &count, &type);
}

} // namespace hypre_ep

using namespace hypre_ep;

HYPRE_Int hypre_MPI_Address(void *location, hypre_MPI_Aint *address) {
    *address = reinterpret_cast<intptr_t>(location);
    return hypre_MPI_SUCCESS;
}

HYPRE_Int hypre_MPI_Type_contiguous(HYPRE_Int count, hypre_MPI_Datatype oldtype,
                                    hypre_MPI_Datatype *newtype) {
    return hypre_MPI_Type_hvector(1, count, 0, oldtype, newtype);
}

HYPRE_Int hypre_MPI_Type_vector(HYPRE_Int count, HYPRE_Int blocklength, HYPRE_Int stride,
                                hypre_MPI_Datatype oldtype, hypre_MPI_Datatype *newtype) {
    return hypre_MPI_Type_hvector(count, blocklength, stride * extent_of(oldtype), oldtype,
                                  newtype);
}

HYPRE_Int hypre_MPI_Type_hvector(HYPRE_Int count, HYPRE_Int blocklength, hypre_MPI_Aint stride,
                                 hypre_MPI_Datatype oldtype, hypre_MPI_Datatype *newtype) {
    *newtype = define_type(count, [=](Definition &made, HYPRE_Int i) {
        add_items(made, i * stride, blocklength, oldtype);
    });
    return hypre_MPI_SUCCESS;
}

HYPRE_Int hypre_MPI_Type_struct(HYPRE_Int count, HYPRE_Int *array_of_blocklengths,
                                hypre_MPI_Aint *array_of_displacements,
                                hypre_MPI_Datatype *array_of_types, hypre_MPI_Datatype *newtype) {
    *newtype = define_type(count, [=](Definition &made, HYPRE_Int i) {
        add_items(made, array_of_displacements[i], array_of_blocklengths[i], array_of_types[i]);
    });
    return hypre_MPI_SUCCESS;
}

HYPRE_Int hypre_MPI_Type_commit(hypre_MPI_Datatype * /*datatype*/) {
    return hypre_MPI_SUCCESS;
}

HYPRE_Int hypre_MPI_Type_free(hypre_MPI_Datatype *datatype) {
    withdraw(*datatype);
    return hypre_MPI_SUCCESS;
}

HYPRE_Int hypre_MPI_Op_create(hypre_MPI_User_function *function, hypre_int /*commute*/,
                              hypre_MPI_Op *op) {
    auto *made = create<Definition>();
    made->function = function;
    *op = publish(made);
    return hypre_MPI_SUCCESS;
}

HYPRE_Int hypre_MPI_Op_free(hypre_MPI_Op *op) {
    withdraw(*op);
    return hypre_MPI_SUCCESS;
}

#endif
