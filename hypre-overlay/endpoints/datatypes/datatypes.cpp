// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/endpoints/datatypes/datatypes.hpp"

#include "ep/runtime/messages.hpp"

#include <climits>
#include <cstdint>
#include <type_traits>

namespace hypre_ep {
namespace {

// Calls `use` with a value of the C type that `type` stands for, if hypre names it.
template <class Use>
void with_type(hypre_MPI_Datatype type, const Use &use) {
    const auto is = [&](hypre_MPI_Datatype candidate, auto value) {
        return type == candidate && (use(value), true);
    };
    static_cast<void>(is(hypre_MPI_BYTE, static_cast<unsigned char>(0)) ||
                      is(HYPRE_MPI_INT, HYPRE_Int{}) || is(hypre_MPI_DOUBLE, 0.0) ||
                      is(hypre_MPI_FLOAT, 0.0F) || is(hypre_MPI_LONG_DOUBLE, 0.0L) ||
                      is(c_int, 0) || is(hypre_MPI_LONG, 0L) || is(MPI_LONG_LONG_INT, 0LL) ||
                      is(hypre_MPI_INT, HYPRE_Int{}) || is(hypre_MPI_CHAR, '\0') ||
                      is(hypre_MPI_REAL, HYPRE_Real{}) || is(hypre_MPI_COMPLEX, HYPRE_Complex{}));
}

// Calls `use` with a function for `op`, if hypre names it and it applies to T.
template <class T, class Use>
void with_operation(hypre_MPI_Op op, const Use &use) {
    if (op == hypre_MPI_SUM) {
        use([](T a, T b) { return a + b; });
    }
    if constexpr (std::is_arithmetic_v<T>) {
        if (op == hypre_MPI_MIN || op == hypre_MPI_MAX) {
            use([=](T a, T b) { return op == hypre_MPI_MIN ? std::min(a, b) : std::max(a, b); });
        }
    }
    if constexpr (std::is_integral_v<T>) {
        if (op == hypre_MPI_LOR || op == hypre_MPI_LAND) {
            use([=](T a, T b) {
                return op == hypre_MPI_LOR ? a != 0 || b != 0 : a != 0 && b != 0;
            });
        } else if (op == hypre_MPI_BOR) {
            use([](T a, T b) { return a | b; });
        }
    }
}

TypeShape shape_of(hypre_MPI_Datatype type) {
    const int size = basic_size(type);
    return size > 0 ? TypeShape{size, size, 0, size} : shape_of_derived(type);
}

// In integers, since the buffer may be MPI_BOTTOM.
void *moved(void *buffer, ptrdiff_t bytes) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return reinterpret_cast<void *>(reinterpret_cast<uintptr_t>(buffer) + bytes);
}

// A user's operation expects the values where its type puts them.
void combine_unpacked(char *total, const char *more, int count, hypre_MPI_Datatype type,
                      hypre_MPI_Op op) {
    const TypeShape shape = shape_of(type);
    const ptrdiff_t last_item = (count - 1) * shape.extent;
    const ptrdiff_t first_byte = shape.first_byte + std::min<ptrdiff_t>(last_item, 0);
    Array<char> left(shape.span + std::abs(last_item));
    Array<char> right(left.size());
    const Data operand{moved(left.data(), -first_byte), count, type};
    const Data result{moved(right.data(), -first_byte), count, type};
    unpack(total, operand);
    unpack(more, result);
    apply_user_operation(op, operand, result.buffer);
    Array<char> packed;
    append_packed(result, packed);
    std::copy(packed.begin(), packed.end(), total);
}

} // namespace

int basic_size(hypre_MPI_Datatype type) {
    int size = 0;
    with_type(type, [&](auto value) { size = sizeof value; });
    return size;
}

bool is_basic(hypre_MPI_Datatype type, hypre_MPI_Op op) {
    bool known = false;
    with_type(type, [&](auto value) {
        with_operation<decltype(value)>(op, [&](auto /*function*/) { known = true; });
    });
    return known;
}

int checked_size(long long bytes) {
    if (bytes < 0 || bytes > INT_MAX) {
        abort_job("a message between endpoints must have from 0 to %d bytes, not %lld", INT_MAX,
                  bytes);
    }
    return static_cast<int>(bytes);
}

int bytes_of(long long count, hypre_MPI_Datatype type) {
    return checked_size(count * shape_of(type).size);
}

ptrdiff_t extent_of(hypre_MPI_Datatype type) {
    return shape_of(type).extent;
}

void *item_at(void *buffer, long long index, hypre_MPI_Datatype type) {
    return moved(buffer, index * extent_of(type));
}

void append_packed(const Data &data, Array<char> &bytes) {
    const int size = bytes_of(data.count, data.type);
    if (is_basic(data.type)) {
        bytes.append(static_cast<const char *>(data.buffer), size);
    } else if (size > 0) {
        bytes.resize(bytes.size() + size);
        pack_derived(data, bytes.end() - size, size);
    }
}

void unpack(const char *bytes, const Data &data) {
    const int size = bytes_of(data.count, data.type);
    if (is_basic(data.type)) {
        std::copy_n(bytes, size, static_cast<char *>(data.buffer));
    } else if (size > 0) {
        unpack_derived(bytes, size, data);
    }
}

void combine(char *total, const char *more, int count, hypre_MPI_Datatype type, hypre_MPI_Op op) {
    bool done = count == 0;
    with_type(type, [&](auto value) {
        using T = decltype(value);
        with_operation<T>(op, [&](auto function) {
            for (int i = 0; i < count; ++i) {
                T &result = reinterpret_cast<T *>(total)[i];
                result = static_cast<T>(function(result, reinterpret_cast<const T *>(more)[i]));
            }
            done = true;
        });
    });
    if (!done) {
        combine_unpacked(total, more, count, type, op);
    }
}

} // namespace hypre_ep
