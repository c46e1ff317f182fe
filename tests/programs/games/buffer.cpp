// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "game.hpp"

#include <numeric>

Buffer::Buffer(int layout, int count, HYPRE_Int first_value)
    : values(3 * count + 1), start(values.data()) {
    std::iota(values.begin(), values.end(), first_value);
    if (layout < 2 || count == 0) {
        items = count;
        return;
    }
    if (layout == 2) {
        hypre_MPI_Type_vector(count, 1, 2, HYPRE_MPI_INT, &type);
    } else if (layout == 3) {
        start = &values[2 * count];
        hypre_MPI_Type_hvector(count, 1, -2 * static_cast<int>(sizeof(HYPRE_Int)), HYPRE_MPI_INT,
                               &type);
    } else if (layout == 4) {
        HYPRE_Int lengths[] = {count - count / 2, count / 2};
        hypre_MPI_Datatype types[] = {HYPRE_MPI_INT, HYPRE_MPI_INT};
        hypre_MPI_Aint addresses[2];
        hypre_MPI_Address(&values[2 * count], &addresses[0]);
        hypre_MPI_Address(&values[1], &addresses[1]);
        hypre_MPI_Type_struct(2, lengths, addresses, types, &type);
        start = nullptr; // MPI_BOTTOM
    } else {
        const int group = count % 2 == 0 ? 2 : 1;
        hypre_MPI_Datatype spaced{};
        hypre_MPI_Type_vector(group, 1, 3, HYPRE_MPI_INT, &spaced);
        hypre_MPI_Type_contiguous(1, spaced, &type);
        hypre_MPI_Type_free(&spaced);
        items = count / group;
    }
    hypre_MPI_Type_commit(&type);
}

void Buffer::free_type() {
    if (type != HYPRE_MPI_INT) {
        hypre_MPI_Type_free(&type);
    }
}
