// SPDX-License-Identifier: Apache-2.0 OR MIT
// The last structured level, as the first graph's set-up reads it.
#pragma once

#include "ep/compact/levels/graph/level.hpp"
#include "ep/compact/levels/level.hpp"

namespace hypre_ep::compact {

class SplitBlocks final : public Blocks {
public:
    // The splits must be marked. A device's arrays are copied to the host.
    explicit SplitBlocks(Level &level);

    void add(size_t box, const Region &cells, BlockSums &sums) const override;

    // The copies are those of the aggregates of the level's own cells, and of its stored ones.
    void link(const NodeCopies &of_own, const NodeCopies &of_stored, GraphLevel &coarse) const;

private:
    // The sums of whole blocks, which hold if no cell in or beside one is split off.
    struct WholeBlocks {
        static constexpr Int most = 128;

        size_t box = 0;
        Int first[3]{};
        Int count = 0;
        float values[BlockSums::Sums::count + 6][most];
        float last_slot[most];
    };

    bool add_whole(size_t box, const Region &cells, BlockSums &sums) const;
    void link_first_aggregates(const NodeCopies &copies, bool with_ghosts, const GraphLevel &coarse,
                               Parents &list) const;
    void link_split_cells(const NodeCopies &copies, bool with_ghosts, const GraphLevel &coarse,
                          Parents &list) const;

    Level &level_;
    Arrays arrays_; // b has the slots
    Array<float> downloaded_;
    mutable WholeBlocks whole_[2]; // by the parity of their first cells along x
};

} // namespace hypre_ep::compact
