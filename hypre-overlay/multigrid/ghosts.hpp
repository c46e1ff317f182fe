// SPDX-License-Identifier: Apache-2.0 OR MIT
// Which cells beside a rank's boxes come from where. The values live only in one buffer: senders
// compute straight into it, and receivers read straight from it.
#pragma once

#include "ep/multigrid/region.hpp"
#include "ep/runtime/counters.hpp"
#include "ep/runtime/memory.hpp"
#include "ep/runtime/phase.hpp"

namespace hypre_ep {

// Cells of one of this rank's boxes, or beside it, and where they lie in the buffer.
struct Piece {
    HYPRE_Int box;
    Region region;
    ptrdiff_t start;
};

template <class T>
struct Span {
    const T *first;
    const T *last;

    const T *begin() const { return first; }
    const T *end() const { return last; }
};

class GhostPlan {
public:
    struct Filter {
        int axis = -1; // if not negative, only layers that are odd, or only even, along this axis
        bool odd = false;
        bool skip_wraps = false; // leave out what a box that wraps would send itself along x
    };

    // Does not communicate. Returns false if a neighbour overlaps one of this rank's boxes.
    bool build(hypre_StructGrid *grid, hypre_StructStencil *stencil, const Filter &filter);

    // Whether a box spans the whole period along x, so that each row is its own neighbour.
    static bool wraps(hypre_StructGrid *grid, const Region &box) {
        return hypre_StructGridPeriodic(grid)[0] == box.size(0);
    }

    Span<Piece> sent() const { return {sent_.begin(), sent_.end()}; }
    Span<Piece> ghosts_of(HYPRE_Int box) const {
        return {ghosts_.data() + first_ghost_[box], ghosts_.data() + first_ghost_[box + 1]};
    }
    ptrdiff_t buffer_size() const { return buffer_size_; }

    // The sent pieces go into the buffer between these two calls.
    template <class T>
    void expect(T *buffer) {
        for (size_t i = 0; i < incoming_.size(); ++i) {
            const Message &message = incoming_[i];
            hypre_MPI_Irecv(buffer + message.start, message.bytes<T>(), hypre_MPI_BYTE,
                            message.rank, 0, comm_, &requests_[i]);
        }
    }

    template <class T>
    void exchange(T *buffer) {
        const Phase phase("Messages");
        for (size_t i = 0; i < outgoing_.size(); ++i) {
            const Message &message = outgoing_[i];
            hypre_MPI_Isend(buffer + message.start, message.bytes<T>(), hypre_MPI_BYTE,
                            message.rank, 0, comm_, &requests_[incoming_.size() + i]);
        }
        counters.messages += static_cast<long long>(outgoing_.size());
        counters.copies += static_cast<long long>(sent_.size());
        if (!requests_.empty()) {
            hypre_MPI_Waitall(static_cast<HYPRE_Int>(requests_.size()), requests_.data(),
                              hypre_MPI_STATUSES_IGNORE);
        }
    }

private:
    struct Message {
        HYPRE_Int rank;
        ptrdiff_t start;
        ptrdiff_t values;

        template <class T>
        HYPRE_Int bytes() const {
            return static_cast<HYPRE_Int>(values * sizeof(T));
        }
    };

    ptrdiff_t reserve(Array<Message> *messages, HYPRE_Int rank, ptrdiff_t values);

    MPI_Comm comm_{};
    Array<Piece> sent_;
    Array<Piece> ghosts_; // in the order of their boxes
    Array<size_t> first_ghost_;
    Array<Message> outgoing_;
    Array<Message> incoming_;
    Array<hypre_MPI_Request> requests_;
    ptrdiff_t buffer_size_ = 0;
};

} // namespace hypre_ep
