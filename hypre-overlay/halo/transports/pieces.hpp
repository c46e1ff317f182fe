// SPDX-License-Identifier: Apache-2.0 OR MIT
// Moves a piece plan's values on the host. The caller's kernels fill and read the buffer.
#pragma once

#include "ep/grid/field.hpp"
#include "ep/halo/exchange.hpp"
#include "ep/halo/piece_plan.hpp"
#include "ep/runtime/counters.hpp"

namespace hypre_ep {

// `pack()` puts the sent pieces into `buffer`, and `meanwhile()` runs as they travel.
template <class T, class Pack, class Meanwhile>
void exchange_pieces(Exchange &exchange, const PiecePlan &plan, Array<T> &buffer, const Pack &pack,
                     const Meanwhile &meanwhile) {
    struct PieceTransport final : Transport {
        explicit PieceTransport(const Pack &packer) : fill(packer) {}
        void pack() override { fill(); }
        const Pack &fill;
    } transport(pack);
    buffer.resize(plan.buffer_size);
    transport.buffer = buffer.data();
    transport.value_size = sizeof(T);
    transport.sending_phase = transport.waiting_phase = "Messages";
    counters.copies += plan.sent().end() - plan.sent().begin();
    exchange.start(plan, transport, 0);
    meanwhile();
    exchange.finish();
}

// Copies `cells_of(each piece's region)` from field to field.
template <class T, class CellsOf, class Meanwhile>
void copy_pieces(Exchange &exchange, const PiecePlan &plan, const Field<T> &from,
                 const Field<T> &to, Array<T> &buffer, const CellsOf &cells_of,
                 const Meanwhile &meanwhile) {
    const auto pack = [&] {
        for (const Piece &piece : plan.sent()) {
            const Region cells = cells_of(piece.region);
            copy(cells, from[piece.box], packed_view(buffer.data() + piece.start, cells));
        }
    };
    exchange_pieces(exchange, plan, buffer, pack, meanwhile);
    for (const Piece &piece : plan.ghosts()) {
        const Region cells = cells_of(piece.region);
        copy(cells, packed_view(buffer.data() + piece.start, cells), to[piece.box]);
    }
}

} // namespace hypre_ep
