// SPDX-License-Identifier: Apache-2.0 OR MIT
// A block that straddles two boxes is judged in both, from their ghosts.
#include "ep/compact/levels/splits.hpp"

#include "ep/compact/levels/block_run.hpp"
#include "ep/compact/levels/joining.hpp"
#include "ep/compact/levels/rows.hpp"

#include <atomic>

namespace hypre_ep::compact {
namespace {

// A level stays structured while its blocks would split only for an anisotropy that changes
// smoothly, up to this ratio. A graph would cost more there than it gains.
constexpr float mild_anisotropy = 256;

// Positive if some inner face is weak beside the one opposite, or far weaker than another.
template <class B>
HYPRE_EP_SHARED B unevenness(const BlockRun &blocks, Int i) {
    B most{};
    blocks.for_each_corner([&](int corner, const Neighbours<3> &cell) {
        const B least = blocks.strongest<B>(cell, i) * (1 / mild_anisotropy);
        blocks.for_each_axis([&](int axis) {
            if ((blocks.long_axes >> axis & 1) != 0) {
                const bool is_second = (corner >> axis & 1) != 0;
                const B lower = B::load(cell.face[axis] + i);
                const B upper = B::load(cell.upper_face[axis] + i);
                most = most.max(least.max((is_second ? upper : lower) * weak_share) -
                                (is_second ? lower : upper));
            }
        });
    });
    return most;
}

// Positive if the block may split. It does not if each cell has a path to the strongest one, on
// which no face is weak beside its own strongest.
template <class B>
HYPRE_EP_SHARED B lack_of_paths(const BlockRun &blocks, Int i) {
    B strongest[8]{};
    B path[8]{}; // the weakest face on the best one so far
    B most{};
    blocks.for_each_corner([&](int corner, const Neighbours<3> &cell) {
        strongest[corner] = blocks.strongest<B>(cell, i);
        most = most.max(strongest[corner]);
    });
    blocks.for_each_corner([&](int corner, const Neighbours<3> & /*cell*/) {
        path[corner] = B{}.where_positive(most - strongest[corner], most);
        most = most + path[corner];
    });
    for (int round = 0; round < 2; ++round) {
        blocks.for_each_axis([&](int axis) {
            blocks.for_each_corner([&](int corner, const Neighbours<3> &cell) {
                if ((corner >> axis & 1) != 0) {
                    const B face = B::load(cell.face[axis] + i);
                    B &other = path[corner ^ 1 << axis];
                    path[corner] = path[corner].max(face.min(other));
                    other = other.max(face.min(path[corner]));
                }
            });
        });
    }
    B lack{};
    blocks.for_each_corner([&](int corner, const Neighbours<3> & /*cell*/) {
        lack = lack.max(strongest[corner] * weak_share - path[corner]);
    });
    return lack;
}

struct JoinBlock {
    using Result = double;
    using One = Simd<float, 1, 1>;

    // Returns whether the run's block `i` splits.
    [[gnu::noinline]] HYPRE_EP_SHARED bool splits(const BlockRun &blocks, Int i) const {
        float strongest[8]{};
        InnerFace faces[12];
        int slot[8];
        int count = 0;
        blocks.for_each_corner([&](int corner, const Neighbours<3> &cell) {
            strongest[corner] = blocks.strongest<One>(cell, i).part[0];
            blocks.for_each_axis([&](int axis) {
                if ((corner >> axis & 1) != 0 && cell.face[axis][i] > 0) {
                    faces[count++] = {cell.face[axis][i], corner ^ 1 << axis, corner};
                }
            });
        });
        const int aggregates = join_nodes(blocks.long_axes + 1, strongest, faces, count, slot);
        blocks.for_each_corner([&](int corner, const Neighbours<3> &cell) {
            if (marks && slot[corner] > 0) {
                arrays.b[cell.b - arrays.b + i] = static_cast<float>(slot[corner]);
            }
        });
        return aggregates > 1;
    }

    HYPRE_EP_SHARED BlockRun run_from(Int i, Int j, Int k) const {
        return {arrays, box, by.children({{i, j, k}, {i, j, k}}).intersection(bounds)};
    }

    // A device takes one block.
    HYPRE_EP_SHARED double operator()(const device::Cell &parent) const {
        const BlockRun blocks = run_from(parent.i, parent.j, parent.k);
        return (marks || unevenness<One>(blocks, 0).part[0] > 0) && splits(blocks, 0) ? 1 : 0;
    }

    Arrays arrays;
    StoredBox box;
    Coarsening by;
    Region bounds;
    bool marks;
};

// The host takes a run, and joins only those that may split.
bool join_run(const JoinBlock &join, const BlockRun &blocks, Int length) {
    bool any = false;
    for_each_register(length, [&](auto kind, Int i) {
        using B = decltype(kind);
        float lanes[B::cells];
        const auto has_positive = [&](const B &values) {
            values.store(lanes);
            int count = 0;
            for (const float lane : lanes) {
                count += lane > 0 ? 1 : 0;
            }
            return count > 0;
        };
        const B uneven = join.marks ? B::all(1) : unevenness<B>(blocks, i);
        if (has_positive(uneven) && has_positive(uneven.min(lack_of_paths<B>(blocks, i)))) {
            for (Int lane = 0; lane < B::cells; ++lane) {
                any = (lanes[lane] > 0 && join.splits(blocks, i + lane)) || any;
            }
        }
    });
    return any;
}

// A row of blocks is two runs. Without coarsening along x they alternate. With it, the second is
// a last block that an odd size has cut short.
bool join_row(const JoinBlock &join, Int first, Int last, Int j, Int k) {
    const bool alternate = join.by.shift[0] == 0;
    const Int second = alternate ? first + 1 : 2 * last == join.bounds.hi[0] ? last : last + 1;
    const Int lengths[] = {alternate ? (last - first + 2) / 2 : second - first,
                           alternate ? (last - first + 1) / 2 : last + 1 - second};
    bool any = false;
    for (int run = 0; run < 2; ++run) {
        any = (lengths[run] > 0 &&
               join_run(join, join.run_from(run == 0 ? first : second, j, k), lengths[run])) ||
              any;
    }
    return any;
}

// Returns whether any of this rank's blocks splits.
bool join_blocks(const Level &level, const Coarsening &by, bool marks) {
    const auto join_in = [&](const StoredBox &box) {
        return JoinBlock{level.arrays, box, by, level.layout.bounds, marks};
    };
    if (level.storage.is_on_device) {
        device::Batch<device::Cells<JoinBlock>> batch;
        for (const StoredBox &box : level.storage.boxes) {
            device::Cells<JoinBlock>::add(batch, by.parents(box.cells), join_in(box));
        }
        return device::sum_of<double>([&](double *total) { batch.submit(total); }) > 0;
    }
    std::atomic<bool> any{false};
    for (const StoredBox &box : level.storage.boxes) {
        sum_over_planes(by.parents(box.cells), [&](const Region &rows) {
            const JoinBlock join = join_in(box);
            for (Int j = rows.lo[1]; j <= rows.hi[1] && (marks || !any); ++j) {
                if (join_row(join, rows.lo[0], rows.hi[0], j, rows.lo[2])) {
                    any.store(true, std::memory_order_relaxed);
                }
            }
            return 0;
        });
    }
    return any;
}

struct NegateInverse {
    using Result = device::Nothing;

    HYPRE_EP_SHARED void operator()(const StoredBox & /*box*/, const HalfRow &half) const {
        float *inverse = arrays.inverse + half.start;
        const float *slot = arrays.b + half.start;
        fill_row(half.length, inverse, [=](auto kind, Int i) {
            const auto value = kind.load(inverse + i);
            return (value * -1.0F).where_positive(kind.load(slot + i), value);
        });
    }

    Arrays arrays;
};

} // namespace

bool has_splits(const Level &level, const Coarsening &by) {
    const double here = join_blocks(level, by, false) ? 1 : 0;
    double anywhere = 0;
    mpi::max(&here, &anywhere, 1, level.layout.comm);
    return anywhere != 0;
}

void mark_splits(Level &level, const Coarsening &by) {
    level.storage.clear(level.arrays.b);
    join_blocks(level, by, true);
    level.ghosts.run(level.arrays.b, level.arrays.b);
    for_each_half_row(
        level.storage, [](const StoredBox &box) { return box.stored; },
        [&](size_t /*box*/) { return NegateInverse{level.arrays}; });
}

} // namespace hypre_ep::compact
