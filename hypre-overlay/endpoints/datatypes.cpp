// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/endpoints/datatypes.hpp"

#include "ep/runtime/messages.hpp"

#include <algorithm>
#include <climits>
#include <type_traits>

namespace hypre_ep {
namespace {

// Calls `use` with a value of the C type that `type` stands for.
template <class Use>
void with_type(hypre_MPI_Datatype type, const Use &use) {
    if (type == hypre_MPI_BYTE) {
        return use(static_cast<unsigned char>(0));
    }
    if (type == HYPRE_MPI_INT) {
        return use(HYPRE_Int{});
    }
    if (type == hypre_MPI_DOUBLE) {
        return use(0.0);
    }
    if (type == hypre_MPI_FLOAT) {
        return use(0.0F);
    }
    if (type == hypre_MPI_LONG_DOUBLE) {
        return use(0.0L);
    }
    if (type == MPI_INT) {
        return use(0);
    }
    if (type == hypre_MPI_LONG) {
        return use(0L);
    }
    if (type == MPI_LONG_LONG_INT) {
        return use(0LL);
    }
    if (type == hypre_MPI_CHAR) {
        return use('\0');
    }
    if (type == hypre_MPI_REAL) {
        return use(HYPRE_Real{});
    }
    if (type == hypre_MPI_COMPLEX) {
        return use(HYPRE_Complex{});
    }
    abort_job(
        "endpoints do not support derived MPI datatypes; only the Struct solvers run on them");
}

template <class T>
T apply(hypre_MPI_Op op, T a, T b) {
    if (op == hypre_MPI_SUM) {
        return static_cast<T>(a + b);
    }
    if constexpr (std::is_arithmetic_v<T>) {
        if (op == hypre_MPI_MIN || op == hypre_MPI_MAX) {
            return op == hypre_MPI_MIN ? std::min(a, b) : std::max(a, b);
        }
    }
    if constexpr (std::is_integral_v<T>) {
        if (op == hypre_MPI_LOR || op == hypre_MPI_LAND) {
            return static_cast<T>(op == hypre_MPI_LOR ? a != 0 || b != 0 : a != 0 && b != 0);
        }
        if (op == hypre_MPI_BOR) {
            return static_cast<T>(a | b);
        }
    }
    abort_job("endpoints do not support this MPI reduction; only the Struct solvers run on them");
}

} // namespace

int bytes_of(long long count, hypre_MPI_Datatype type) {
    long long bytes = 0;
    with_type(type, [&](auto value) { bytes = count * wide(sizeof value); });
    if (bytes < 0 || bytes > INT_MAX) {
        abort_job("a message between endpoints must have from 0 to %d bytes, not %lld", INT_MAX,
                  bytes);
    }
    return static_cast<int>(bytes);
}

void combine(void *total, const void *more, int count, hypre_MPI_Datatype type, hypre_MPI_Op op) {
    with_type(type, [&](auto value) {
        using T = decltype(value);
        for (int i = 0; i < count; ++i) {
            T &result = static_cast<T *>(total)[i];
            result = apply(op, result, static_cast<const T *>(more)[i]);
        }
    });
}

} // namespace hypre_ep
