// SPDX-License-Identifier: Apache-2.0 OR MIT
// All seven stages of a pass in one launch, which reads each array about once. For .cu files.
//
// A block takes a tile of 32 x 28 columns of cells along z, of which the outer six on each side
// only serve the others. At step t, stage s works on plane t - s. Those cells all have their
// stage's colour if a column's cell at plane t is red, and none has if it is black. So a column's
// thread takes all stages at every second step, while its four neighbours fetch their next
// coefficients, and one barrier for each step is enough.
#pragma once

#include "ep/compact/backends/arithmetic.hpp"
#include "ep/device/batch.hpp"

namespace hypre_ep::compact {

// On the way down, it leaves each red cell's x in `smoothed`, and its residual in the same place
// of the black half. On the way up it reads that x, sets the level's, and sums <b, x>.
template <bool Descends>
class TilePass {
    static constexpr int width = 32;
    static constexpr int height = 28; // the most whose rows fit the registers
    static constexpr int half_row = width / 2;
    static constexpr int columns_of_colour = height * half_row;
    static constexpr int layer_size = 2 * columns_of_colour + 3 * half_row;

    static constexpr int slots = ghost_depth / 2;

    struct Row {
        float west, east, south, north, below, inverse, b;
    };

public:
    static constexpr int threads = width * height;
    static constexpr int extra_steps = 2 * stages;

    // What each stage but the last has just made, by colour of column, with margins for the rim to
    // read.
    struct Shared {
        float x[ghost_depth][layer_size];
    };

    struct Thread {
        float sum;
        Row rows[2][slots];                     // by colour; each fetch replaces the oldest
        float inverse, start, correction, face; // at stage 0's cell
        int at;                                 // that cell's place
    };

    // A tile has up to `depth` planes.
    TilePass(const Level &level, size_t number, Int depth)
        : box_(level.storage.boxes[number]), parents_(level.aggregates->storage.boxes[number]),
          by_(level.aggregates->coarsening), arrays_(level.arrays),
          corrections_(level.aggregates->values()), weight_(level.aggregates->weight),
          depth_(depth) {
        for (int stage = 1; stage < stages; ++stage) {
            to_stage_[stage - 1] =
                static_cast<Int>((stage % 2) * box_.black - (stage * box_.stride[2] + 1) / 2);
        }
        for (int axis = 0; axis < 2; ++axis) {
            to_upper_[red][axis] = static_cast<Int>(box_.to_upper(red, axis));
            to_upper_[black][axis] = static_cast<Int>(box_.to_upper(black, axis));
        }
    }

    static constexpr Int own_size(int axis, Int depth) {
        return axis == 2 ? depth : (axis == 0 ? width : height) - 2 * ghost_depth;
    }

    static constexpr Int tiles_along(const Region &cells, int axis, Int depth) {
        return (cells.size(axis) - 1) / own_size(axis, depth) + 1;
    }

    static ptrdiff_t tiles_in(const Region &cells, Int depth) {
        return ptrdiff_t{tiles_along(cells, 0, depth)} * tiles_along(cells, 1, depth) *
               tiles_along(cells, 2, depth);
    }

    template <class Block>
    HYPRE_EP_KERNEL void operator()(Block &block, int number) const {
        const Region tile = tile_of(number);
        const Int first = std::max(tile.lo[2] - stages, box_.stored.lo[2] - 1);
        block.each([&](int thread, Thread &state) {
            const Column column = column_of(tile, thread);
            state = {state.sum, {}, 0, 0, 0, 0, 0};
            state.at = static_cast<int>(
                box_.number(column.i, column.j, first + ((column.i ^ column.j ^ first) & 1)) >> 1);
            for (int place = thread; place < layer_size; place += threads) {
                HYPRE_EP_UNROLL for (auto &layer : block.shared.x) {
                    layer[place] = 0;
                }
            }
        });
        // Unrolled, each step knows its slots, so the rows stay in their registers.
        const Int last = tile.hi[2] + ghost_depth;
        for (Int plane = first; plane <= last;) {
            HYPRE_EP_UNROLL for (int step = 0; step < 2 * slots && plane <= last; ++step, ++plane) {
                block.each([&](int thread, Thread &state) {
                    const Column column = column_of(tile, thread);
                    if (is_odd(column.i ^ column.j ^ plane)) {
                        fetch(column, plane + 1, (step + 1) / 2 % slots, state);
                    } else {
                        take_stages(tile, column, plane, step / 2, thread, state, block.shared);
                    }
                });
            }
        }
    }

private:
    struct Column {
        Int i, j;
    };

    HYPRE_EP_KERNEL Region tile_of(int number) const {
        Region tile{};
        HYPRE_EP_UNROLL for (int axis = 0; axis < 3; ++axis) {
            const Int count = tiles_along(box_.cells, axis, depth_);
            const Int size = own_size(axis, depth_);
            tile.lo[axis] = box_.cells.lo[axis] + number % count * size;
            tile.hi[axis] = std::min(tile.lo[axis] + size - 1, box_.cells.hi[axis]);
            number /= static_cast<int>(count);
        }
        return tile;
    }

    // The first half of the threads have one colour of column, so all of a warp work alike.
    HYPRE_EP_KERNEL static int offset_in_pair(int thread) {
        return (thread / half_row + thread / columns_of_colour) & 1;
    }
    HYPRE_EP_KERNEL static Column column_of(const Region &tile, int thread) {
        return {tile.lo[0] - ghost_depth + 2 * (thread & (half_row - 1)) + offset_in_pair(thread),
                tile.lo[1] - ghost_depth + thread / half_row % height};
    }

    // For the step at `plane`. It only loads, so the thread does not wait for the values yet.
    HYPRE_EP_KERNEL void fetch(const Column &column, Int plane, int slot, Thread &state) const {
        const Region &stored = box_.stored;
        const bool is_stored = stored.spans(0, column.i) && stored.spans(1, column.j);
        HYPRE_EP_UNROLL for (int stage = 1; stage <= 2; ++stage) {
            const Int at = state.at + to_stage_[stage - 1];
            const Int(&upper)[2] = to_upper_[stage % 2];
            Row &row = state.rows[stage % 2][slot];
            row = {};
            if (is_stored && stored.spans(2, plane - stage)) {
                row = {arrays_.face[0][at], arrays_.face[0][at + upper[0]],
                       arrays_.face[1][at], arrays_.face[1][at + upper[1]],
                       arrays_.face[2][at], arrays_.inverse[at],
                       arrays_.b[at]};
            }
        }
        state.inverse = state.start = state.correction = state.face = 0;
        if (is_stored && stored.spans(2, plane)) {
            state.inverse = arrays_.inverse[state.at];
            state.face = arrays_.face[2][state.at];
            state.start = (Descends ? arrays_.b : arrays_.smoothed)[state.at];
            if constexpr (!Descends) {
                state.correction = corrections_[parents_.at(
                    column.i >> by_.shift[0], column.j >> by_.shift[1], plane >> by_.shift[2])];
            }
        }
    }

    HYPRE_EP_KERNEL void take_stages(const Region &tile, const Column &column, Int plane, int slot,
                                     int thread, Thread &state, Shared &shared) const {
        const bool is_own = tile.spans(0, column.i) && tile.spans(1, column.j);
        const auto place_of = [](int of) {
            return of + (of < columns_of_colour ? 1 : 2) * half_row;
        };
        const int own = place_of(thread);
        const int beside = place_of((thread + columns_of_colour) % threads);
        const int west = beside - 1 + offset_in_pair(thread);
        const One inverse{{state.inverse}};
        const One start{{state.start}};
        One above = Descends ? swept(Sweep::from_zero, inverse, start, start)
                             : corrected(inverse, start, One{{weight_ * state.correction}});
        One old{};
        float upper_face = state.face;
        HYPRE_EP_UNROLL for (int stage = 1; stage < stages; ++stage) {
            const Row &row = state.rows[stage % 2][(slot + slots - (stage - 1) / 2) % slots];
            float *layer = shared.x[stage - 1];
            const float below = layer[own];
            layer[own] = above.part[0];
            const One pull{{row.b + row.west * layer[west] + row.east * layer[west + 1] +
                            row.south * layer[beside - half_row] +
                            row.north * layer[beside + half_row] + row.below * below +
                            upper_face * above.part[0]}};
            const bool is_kept = is_own && tile.spans(2, plane - stage);
            const Int at = state.at + to_stage_[stage - 1];
            if (Descends && stage + 1 == stages) {
                if (is_kept) {
                    arrays_.smoothed[at] = old.part[0];
                    arrays_.smoothed[at + box_.black] =
                        residual_of(One{{row.inverse}}.magnitude(), pull, old).part[0];
                }
                break;
            }
            above = swept(sweep_of(Descends ? stage : stage - 1, Descends), One{{row.inverse}},
                          pull, old);
            if (!Descends && stage + 2 >= stages && is_kept) {
                arrays_.x[at] = above.part[0];
                state.sum += row.b * above.part[0];
            }
            old = One{{below}};
            upper_face = row.below;
        }
        state.at += static_cast<int>(box_.stride[2]);
    }

    using One = Simd<float, 1, 1>;

    StoredBox box_;
    StoredBox parents_;
    Coarsening by_;
    Arrays arrays_;
    const float *corrections_;
    float weight_;
    Int depth_;
    Int to_stage_[ghost_depth]{}; // from stage 0's cell
    Int to_upper_[2][2]{};        // by colour and axis
};

} // namespace hypre_ep::compact
