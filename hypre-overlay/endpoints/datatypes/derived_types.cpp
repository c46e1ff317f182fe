// SPDX-License-Identifier: Apache-2.0 OR MIT
// MPI does the work, as the thread level allows. A thread that may not call it makes the overlay's
// own types and operations.
#include "ep/endpoints/datatypes/derived_types.hpp"

#ifndef HYPRE_SEQUENTIAL

#include "ep/endpoints/datatypes/own_types.hpp"
#include "ep/endpoints/route.hpp"

namespace hypre_ep {
namespace {

// MPICH's MPI_Pack and MPI_Unpack reject MPI_BOTTOM, so such data gets a base and a type to match.
template <class Use>
void with_a_base(const Data &data, const Use &use) {
    const auto count = static_cast<int>(data.count);
    if (data.buffer != MPI_BOTTOM) {
        use(data.buffer, count, data.type);
        return;
    }
    char base = 0;
    MPI_Aint address = 0;
    MPI_Get_address(&base, &address);
    address = -address;
    MPI_Datatype shifted = MPI_DATATYPE_NULL;
    MPI_Type_create_hindexed(1, &count, &address, data.type, &shifted);
    MPI_Type_commit(&shifted);
    use(&base, 1, shifted);
    MPI_Type_free(&shifted);
}

// MPICH 4.0 may pack only part of a derived type that has no gaps, and report no error.
char *without_gaps(const Data &data) {
    const TypeShape shape = shape_of_derived(data.type);
    if (shape.size != shape.span || (data.count > 1 && shape.size != shape.extent)) {
        abort_job("this MPI does not pack a derived type into as many bytes as it holds");
    }
    return static_cast<char *>(item_at(data.buffer, shape.first_byte, MPI_BYTE));
}

// Whether a type made of `part` must be one of the overlay's own.
bool needs_own_type(MPI_Datatype part) {
    return mpi_access == MpiAccess::none || is_endpoint_handle(part);
}

template <class Handle>
HYPRE_Int hand_out(Handle made, Handle *handle) {
    *handle = made;
    return MPI_SUCCESS;
}

} // namespace

TypeShape shape_of_derived(MPI_Datatype type) {
    if (is_endpoint_handle(type)) {
        return own_types::shape(type);
    }
    MPI_Count size = 0;
    MPI_Aint lower_bound = 0;
    MPI_Aint extent = 0;
    MPI_Aint first_byte = 0;
    MPI_Aint span = 0;
    call_mpi([&] {
        MPI_Type_size_x(type, &size);
        MPI_Type_get_extent(type, &lower_bound, &extent);
        MPI_Type_get_true_extent(type, &first_byte, &span);
    });
    return {size, extent, first_byte, span};
}

void pack_derived(const Data &data, char *bytes, int size) {
    if (is_endpoint_handle(data.type)) {
        own_types::pack(data, bytes);
        return;
    }
    int position = 0;
    call_mpi([&] {
        with_a_base(data, [&](void *buffer, int count, MPI_Datatype type) {
            MPI_Pack(buffer, count, type, bytes, size, &position, MPI_COMM_SELF);
        });
    });
    if (position != size) {
        std::copy_n(without_gaps(data), size, bytes);
    }
}

void unpack_derived(const char *bytes, int size, const Data &data) {
    if (is_endpoint_handle(data.type)) {
        own_types::unpack(bytes, data);
        return;
    }
    int position = 0;
    call_mpi([&] {
        with_a_base(data, [&](void *buffer, int count, MPI_Datatype type) {
            MPI_Unpack(bytes, size, &position, buffer, count, type, MPI_COMM_SELF);
        });
    });
    if (position != size) {
        std::copy_n(bytes, size, without_gaps(data));
    }
}

MPI_Datatype keep_type(MPI_Datatype type) {
    if (is_endpoint_handle(type)) {
        return own_types::make_vector(1, 1, 0, type);
    }
    MPI_Datatype kept = MPI_DATATYPE_NULL;
    call_mpi([&] { MPI_Type_dup(type, &kept); });
    return kept;
}

void drop_type(MPI_Datatype kept) {
    hypre_MPI_Type_free(&kept);
}

void apply_user_operation(MPI_Op op, const Data &left, void *right) {
    if (is_endpoint_handle(op)) {
        own_types::apply(op, left, right);
        return;
    }
    call_mpi(
        [&] { MPI_Reduce_local(left.buffer, right, static_cast<int>(left.count), left.type, op); });
}

} // namespace hypre_ep

using namespace hypre_ep;

HYPRE_EP_STOCK_WRAPPER(Address);
HYPRE_EP_STOCK_WRAPPER(Op_create);
HYPRE_EP_STOCK_WRAPPER(Op_free);
HYPRE_EP_STOCK_WRAPPER(Type_commit);
HYPRE_EP_STOCK_WRAPPER(Type_contiguous);
HYPRE_EP_STOCK_WRAPPER(Type_free);
HYPRE_EP_STOCK_WRAPPER(Type_hvector);
HYPRE_EP_STOCK_WRAPPER(Type_struct);
HYPRE_EP_STOCK_WRAPPER(Type_vector);

HYPRE_Int hypre_MPI_Address(void *location, MPI_Aint *address) {
    if (mpi_access == MpiAccess::none) {
        return hand_out(reinterpret_cast<MPI_Aint>(location), address);
    }
    return call_stock(hypre_StockMPI_Address, location, address);
}

HYPRE_Int hypre_MPI_Type_contiguous(HYPRE_Int count, MPI_Datatype oldtype, MPI_Datatype *newtype) {
    if (needs_own_type(oldtype)) {
        return hand_out(own_types::make_vector(1, count, 0, oldtype), newtype);
    }
    return call_stock(hypre_StockMPI_Type_contiguous, count, oldtype, newtype);
}

HYPRE_Int hypre_MPI_Type_vector(HYPRE_Int count, HYPRE_Int blocklength, HYPRE_Int stride,
                                MPI_Datatype oldtype, MPI_Datatype *newtype) {
    if (needs_own_type(oldtype)) {
        return hypre_MPI_Type_hvector(count, blocklength, stride * extent_of(oldtype), oldtype,
                                      newtype);
    }
    return call_stock(hypre_StockMPI_Type_vector, count, blocklength, stride, oldtype, newtype);
}

HYPRE_Int hypre_MPI_Type_hvector(HYPRE_Int count, HYPRE_Int blocklength, MPI_Aint stride,
                                 MPI_Datatype oldtype, MPI_Datatype *newtype) {
    if (needs_own_type(oldtype)) {
        return hand_out(own_types::make_vector(count, blocklength, stride, oldtype), newtype);
    }
    return call_stock(hypre_StockMPI_Type_hvector, count, blocklength, stride, oldtype, newtype);
}

HYPRE_Int hypre_MPI_Type_struct(HYPRE_Int count, HYPRE_Int *array_of_blocklengths,
                                MPI_Aint *array_of_displacements, MPI_Datatype *array_of_types,
                                MPI_Datatype *newtype) {
    if (mpi_access == MpiAccess::none ||
        std::any_of(array_of_types, array_of_types + count, needs_own_type)) {
        return hand_out(own_types::make_struct(count, array_of_blocklengths, array_of_displacements,
                                               array_of_types),
                        newtype);
    }
    return call_stock(hypre_StockMPI_Type_struct, count, array_of_blocklengths,
                      array_of_displacements, array_of_types, newtype);
}

HYPRE_Int hypre_MPI_Type_commit(MPI_Datatype *datatype) {
    if (is_endpoint_handle(*datatype)) {
        return MPI_SUCCESS;
    }
    return call_stock(hypre_StockMPI_Type_commit, datatype);
}

HYPRE_Int hypre_MPI_Type_free(MPI_Datatype *datatype) {
    if (is_endpoint_handle(*datatype)) {
        own_types::withdraw((uintptr_t)*datatype);
        return hand_out(MPI_DATATYPE_NULL, datatype);
    }
    return call_stock(hypre_StockMPI_Type_free, datatype);
}

HYPRE_Int hypre_MPI_Op_create(MPI_User_function *function, hypre_int commute, MPI_Op *op) {
    if (mpi_access == MpiAccess::none) {
        return hand_out(own_types::make_operation(function), op);
    }
    return call_stock(hypre_StockMPI_Op_create, function, commute, op);
}

HYPRE_Int hypre_MPI_Op_free(MPI_Op *op) {
    if (is_endpoint_handle(*op)) {
        own_types::withdraw((uintptr_t)*op);
        return hand_out(MPI_OP_NULL, op);
    }
    return call_stock(hypre_StockMPI_Op_free, op);
}

#endif
