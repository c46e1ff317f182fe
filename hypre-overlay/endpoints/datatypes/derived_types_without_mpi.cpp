// SPDX-License-Identifier: Apache-2.0 OR MIT
// hypre's serial stubs make no types or operations, so the overlay's own stand in for them.
#include "ep/endpoints/datatypes/datatypes.hpp"

#ifdef HYPRE_SEQUENTIAL

#include "ep/endpoints/datatypes/own_types.hpp"

namespace hypre_ep {

TypeShape shape_of_derived(hypre_MPI_Datatype type) {
    return own_types::shape(type);
}

void pack_derived(const Data &data, char *bytes, int /*size*/) {
    own_types::pack(data, bytes);
}

void unpack_derived(const char *bytes, int /*size*/, const Data &data) {
    own_types::unpack(bytes, data);
}

hypre_MPI_Datatype keep_type(hypre_MPI_Datatype type) {
    return own_types::make_vector(1, 1, 0, type);
}

void drop_type(hypre_MPI_Datatype kept) {
    own_types::withdraw(kept);
}

void apply_user_operation(hypre_MPI_Op op, const Data &left, void *right) {
    own_types::apply(op, left, right);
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
    *newtype = own_types::make_vector(count, blocklength, stride, oldtype);
    return hypre_MPI_SUCCESS;
}

HYPRE_Int hypre_MPI_Type_struct(HYPRE_Int count, HYPRE_Int *array_of_blocklengths,
                                hypre_MPI_Aint *array_of_displacements,
                                hypre_MPI_Datatype *array_of_types, hypre_MPI_Datatype *newtype) {
    *newtype = own_types::make_struct(count, array_of_blocklengths, array_of_displacements,
                                      array_of_types);
    return hypre_MPI_SUCCESS;
}

HYPRE_Int hypre_MPI_Type_commit(hypre_MPI_Datatype * /*datatype*/) {
    return hypre_MPI_SUCCESS;
}

HYPRE_Int hypre_MPI_Type_free(hypre_MPI_Datatype *datatype) {
    own_types::withdraw(*datatype);
    return hypre_MPI_SUCCESS;
}

HYPRE_Int hypre_MPI_Op_create(hypre_MPI_User_function *function, hypre_int /*commute*/,
                              hypre_MPI_Op *op) {
    *op = own_types::make_operation(function);
    return hypre_MPI_SUCCESS;
}

HYPRE_Int hypre_MPI_Op_free(hypre_MPI_Op *op) {
    own_types::withdraw(*op);
    return hypre_MPI_SUCCESS;
}

#endif
