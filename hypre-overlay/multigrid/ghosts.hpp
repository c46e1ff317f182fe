// SPDX-License-Identifier: Apache-2.0 OR MIT
// Which cells beside a rank's boxes come from where. The values live only in one buffer: senders
// compute straight into it, and receivers read straight from it.
#pragma once

#include "ep/halo/requests.hpp"
#include "ep/multigrid/links.hpp"
#include "ep/runtime/counters.hpp"
#include "ep/runtime/messages.hpp"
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

// Longer rows are computed in parts, so that a wavefront's planes stay small.
constexpr HYPRE_Int max_row_cells = 2048;

class GhostPlan {
public:
    struct Filter {
        int axis = -1; // if not negative, only layers that are odd, or only even, along this axis
        bool odd = false;
        bool skip_wraps = false; // leave out what a box that wraps would send itself along x
    };

    // Does not communicate. `boxes` are those that receive. Returns false if a piece lies in one.
    bool build(hypre_StructGrid *grid, const Array<Region> &boxes, const Links &links,
               const Filter &filter);

    // Whether a box spans the whole period along x, so that each row, computed whole, is its own
    // neighbour.
    static bool wraps(hypre_StructGrid *grid, const Region &box) {
        return hypre_StructGridPeriodic(grid)[0] == box.size(0) && box.size(0) <= max_row_cells;
    }

    Span<Piece> sent() const { return {sent_.begin(), sent_.end()}; }
    Span<Piece> ghosts() const { return {ghosts_.begin(), ghosts_.end()}; }
    Span<Piece> ghosts_of(HYPRE_Int box) const {
        return {ghosts_.data() + first_ghost_[box], ghosts_.data() + first_ghost_[box + 1]};
    }
    ptrdiff_t buffer_size() const { return buffer_size_; }

    bool crosses_processes() const { return crosses_processes_; }

    template <class Visit>
    void for_each_peer(const Visit &visit) const {
        for (const Array<Message> *messages : {&incoming_, &outgoing_}) {
            for (const Message &message : *messages) {
                visit(message.rank);
            }
        }
    }

    // The sent pieces go into the buffer between `expect` and `send`.
    template <class T>
    void expect(T *buffer) {
        for (size_t i = 0; i < incoming_.size(); ++i) {
            const Message &message = incoming_[i];
            hypre_MPI_Irecv(buffer + message.start, message.bytes<T>(), hypre_MPI_BYTE,
                            message.rank, 0, comm_, &requests_[i]);
        }
    }

    template <class T>
    void send(T *buffer) {
        const Phase phase("Messages");
        for (size_t i = 0; i < outgoing_.size(); ++i) {
            const Message &message = outgoing_[i];
            hypre_MPI_Isend(buffer + message.start, message.bytes<T>(), hypre_MPI_BYTE,
                            message.rank, 0, comm_, &requests_[incoming_.size() + i]);
        }
        counters.messages += static_cast<long long>(outgoing_.size());
        counters.copies += static_cast<long long>(sent_.size());
    }

    void poll() { poll_all(requests_); }

    void wait() {
        const Phase phase("Messages");
        wait_for_all(requests_);
    }

private:
    struct Message {
        HYPRE_Int rank;
        ptrdiff_t start;
        ptrdiff_t values;

        template <class T>
        HYPRE_Int bytes() const {
            return message_bytes(values, sizeof(T));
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
    bool crosses_processes_ = false;
};

} // namespace hypre_ep
