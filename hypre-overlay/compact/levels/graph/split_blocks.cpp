// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/compact/levels/graph/split_blocks.hpp"

#include "ep/compact/levels/block_run.hpp"

namespace hypre_ep::compact {

using One = BlockSums::One;

SplitBlocks::SplitBlocks(Level &level)
    : Blocks(level.layout, level.aggregates->coarsening), level_(level), arrays_(level.arrays) {
    if (level.storage.is_on_device) {
        const size_t size = level.storage.size();
        downloaded_.resize(5 * size);
        float *next = downloaded_.data();
        for (float **array :
             {&arrays_.face[0], &arrays_.face[1], &arrays_.face[2], &arrays_.excess, &arrays_.b}) {
            device::download(*array, size * sizeof(float), next);
            *array = std::exchange(next, next + size);
        }
    }
}

bool SplitBlocks::add_whole(size_t box, const Region &cells, BlockSums &sums) const {
    for (int axis = 0; axis < 3; ++axis) {
        if (cells.size(axis) <= by.shift[axis] ||
            (layout.periodic[axis] && layout.bounds.hi[axis] <= by.shift[axis])) {
            return false;
        }
    }
    using Sums = BlockSums::Sums;
    WholeBlocks &run = whole_[cells.lo[0] & 1];
    Int at = (cells.lo[0] - run.first[0]) / 2;
    if (run.box != box || run.first[1] != cells.lo[1] || run.first[2] != cells.lo[2] || at < 0 ||
        at >= run.count) {
        const StoredBox &stored = level_.storage.boxes[box];
        at = 0;
        run.box = box;
        std::copy_n(cells.lo, 3, run.first);
        run.count = std::min((stored.cells.hi[0] - cells.hi[0]) / 2 + 1, WholeBlocks::most);
        const BlockRun blocks(arrays_, stored, cells);
        for_each_register(run.count, [&](auto kind, Int i) {
            using B = decltype(kind);
            B sides[6]{};
            NodeSums<B> node{};
            B last_slot{};
            blocks.for_each_corner([&](int corner, const Neighbours<3> &cell) {
                const B strongest = blocks.strongest<B>(cell, i);
                node.add(corner, kept_excess(B::load(cell.excess + i), strongest), strongest);
                last_slot = last_slot.max(B::load(cell.b + i));
                blocks.for_each_axis([&](int axis) {
                    const B lower = B::load(cell.face[axis] + i);
                    const bool is_second = (corner >> axis & 1) != 0;
                    if (is_second) {
                        B &inner = node.of[Sums::inner + axis];
                        inner = inner + lower + lower;
                    } else {
                        sides[2 * axis] = sides[2 * axis] + lower;
                        last_slot = last_slot.max(B::load(cell.b + cell.lower[axis] + i));
                    }
                    if (is_second || by.shift[axis] == 0) {
                        sides[2 * axis + 1] =
                            sides[2 * axis + 1] + B::load(cell.upper_face[axis] + i);
                        last_slot = last_slot.max(B::load(cell.b + cell.upper[axis] + i));
                    }
                });
            });
            for (int number = 0; number < Sums::count + 6; ++number) {
                (number < Sums::count ? node.of[number] : sides[number - Sums::count])
                    .store(run.values[number] + i);
            }
            last_slot.store(run.last_slot + i);
        });
    }
    if (run.last_slot[at] > 0 || run.values[Sums::weight][at] == 0) {
        return false;
    }
    sums.set_only_node([&](int number) { return run.values[number][at]; });
    return true;
}

void SplitBlocks::add(size_t box, const Region &cells, BlockSums &sums) const {
    if (add_whole(box, cells, sums)) {
        return;
    }
    const StoredBox &stored = level_.storage.boxes[box];
    with_axes(stored, [&](auto axes) {
        constexpr int count = decltype(axes)::value;
        for_each_ijk(cells, [&](Int i, Int j, Int k) {
            const Neighbours<count> cell(arrays_, stored, stored.cell(i, j, k));
            const float strongest = cell.template strongest<One>(0).part[0];
            if (strongest == 0) {
                return;
            }
            const auto slot = static_cast<int>(*cell.b);
            const unsigned staying = ~sides_leaving_block(layout.bounds, by, i, j, k);
            const auto add_face = [&](Side side, float face, ptrdiff_t beside) {
                if (face > 0) {
                    sums.add_link(slot, {static_cast<Int>(cell.b[beside]),
                                         side | (staying >> side & 1) * in_cell, face});
                }
            };
            sums.add_node(slot, corner_of(i, j, k),
                          kept_excess(One::load(cell.excess), One{{strongest}}).part[0], strongest);
            HYPRE_EP_EACH_REGISTER(count) {
                add_face(2 * r, *cell.face[r], cell.lower[r]);
                add_face(2 * r + 1, *cell.upper_face[r], cell.upper[r]);
            }
        });
    });
}

void SplitBlocks::link_first_aggregates(const NodeCopies &copies, bool with_ghosts,
                                        const GraphLevel &coarse, Parents &list) const {
    const Storage &storage = level_.aggregates->storage;
    Array<int> parents;
    parents.resize(storage.size());
    std::fill(parents.begin(), parents.end(), coarse.zero_place);
    for (size_t number = 0; number < storage.boxes.size(); ++number) {
        const StoredBox &box = storage.boxes[number];
        for_each_ijk(with_ghosts ? box.stored : box.cells, [&](Int i, Int j, Int k) {
            if (const auto [first, count] = *copies.table[number].at(i, j, k); count > 0) {
                parents[box.at(i, j, k)] = coarse.place_of(first);
            }
        });
    }
    list.assign(parents, coarse.zero_place, layout.is_on_device);
}

void SplitBlocks::link_split_cells(const NodeCopies &copies, bool with_ghosts,
                                   const GraphLevel &coarse, Parents &list) const {
    SplitCells &split = *level_.split_cells;
    Array<SplitCells::Index> cells;
    Array<int> places;
    Array<int> parents;
    for (size_t number = 0; number < level_.storage.boxes.size(); ++number) {
        const StoredBox &box = level_.storage.boxes[number];
        const auto look_at = [&](const HalfRow &half) {
            const float *slot = arrays_.b + half.start;
            for (Int m = 0; m < half.length; ++m) {
                if (const Int i = half.i + 2 * m; slot[m] > 0) {
                    const NodeTable::Cell *block = copies.table[number].at(
                        i >> by.shift[0], half.j >> by.shift[1], half.k >> by.shift[2]);
                    parents.push_back(coarse.place_of(block->first + static_cast<Int>(slot[m])));
                    with_ghosts ? places.push_back(static_cast<int>(half.start + m))
                                : cells.push_back({i, half.j, half.k});
                }
            }
        };
        for (int colour = 0; colour <= level_.last_colour_to_transfer(); ++colour) {
            box.for_each_half_row(with_ghosts ? level_.rows_of_stage(box, 0) : box.cells, colour,
                                  look_at);
        }
        if (!with_ghosts) {
            split.ends.push_back(static_cast<Int>(cells.size()));
        }
    }
    list.assign(parents, coarse.zero_place, layout.is_on_device);
    if (with_ghosts) {
        list.places.take(places, layout.is_on_device);
        return;
    }
    split.residuals.assign_zeros(cells.size(), layout.is_on_device);
    split.cells.take(cells, layout.is_on_device);
}

void SplitBlocks::link(const NodeCopies &of_own, const NodeCopies &of_stored,
                       GraphLevel &coarse) const {
    level_.split_cells = make<SplitCells>();
    coarse.interpolated = make<GraphAggregates>();
    for (const bool with_ghosts : {false, true}) {
        const NodeCopies &copies = with_ghosts ? of_stored : of_own;
        GraphAggregates &aggregates = with_ghosts ? *coarse.interpolated : coarse.restricted;
        link_first_aggregates(copies, with_ghosts, coarse, aggregates.of_first);
        link_split_cells(copies, with_ghosts, coarse, aggregates.of_split);
        coarse.plan(layout, copies, aggregates.exchange);
    }
}

} // namespace hypre_ep::compact
