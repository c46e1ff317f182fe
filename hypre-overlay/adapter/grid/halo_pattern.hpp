// SPDX-License-Identifier: Apache-2.0 OR MIT
#pragma once

#include "ep/adapter/views.hpp"
#include "ep/halo/pattern.hpp"

namespace hypre_ep {

// The pieces of stock's exchange for a stencil. It does not communicate.
inline void find_halo_pattern(hypre_StructGrid *grid, hypre_StructStencil *stencil,
                              HaloPattern &pattern) {
    hypre_CommInfo *made = nullptr;
    hypre_CreateCommInfoFromStencil(grid, stencil, &made);
    const Reference<hypre_CommInfo> info(made);
    for (const bool sends : {true, false}) {
        hypre_BoxArrayArray *lists = sends ? info->send_boxes : info->recv_boxes;
        HYPRE_Int **ranks = sends ? info->send_processes : info->recv_processes;
        for (HYPRE_Int box = 0; box < hypre_BoxArrayArraySize(lists); ++box) {
            const Boxes pieces = view_of(hypre_BoxArrayArrayBoxArray(lists, box));
            for_each_box(pieces, [&](HYPRE_Int i, const Region &own) {
                HaloPiece piece{ranks[box][i], box, own, box, own};
                if (sends) {
                    piece.receiver_box = info->send_rboxnums[box][i];
                    piece.as_received =
                        view_of(hypre_BoxArrayArrayBoxArray(info->send_rboxes, box))[i];
                }
                (sends ? pattern.sends : pattern.receives).push_back(piece);
            });
        }
    }
    pattern.sort();
}

} // namespace hypre_ep
