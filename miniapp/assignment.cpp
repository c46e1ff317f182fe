// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/assignment.hpp"

#include "miniapp/shapes.hpp"

#include <utility>

namespace miniapp {
namespace {

struct Halves {
    Share low;
    Share high;
};

void add_layers(Share &share, Chunk chunk, int axis, int first, int last) {
    chunk.places.lower[axis] = first;
    chunk.places.upper[axis] = last;
    if (first <= last) {
        share.push_back(chunk);
    }
}

class Dealer {
public:
    Dealer(const Input &input, const Share &share, int parts, std::optional<Index> shape)
        : grid_(input.grid), sequential_(input.assignment == "sequential") {
        if (shape && !divides(share, *shape)) {
            shape.reset();
        }
        deal(share, parts, shape);
    }

    std::vector<Share> take_shares() { return std::move(shares_); }

private:
    static bool divides(const Share &share, int axis, int parts) {
        return share.size() == 1 && share.front().places.size(axis) % parts == 0;
    }

    static bool divides(const Share &share, const Index &shape) {
        return divides(share, 0, shape[0]) && divides(share, 1, shape[1]) &&
               divides(share, 2, shape[2]);
    }

    Box bounds_of(const Share &share) const {
        Box bounds = cells_of(grid_, share.front());
        for (const Chunk &chunk : share) {
            bounds = bounds.hull(cells_of(grid_, chunk));
        }
        return bounds;
    }

    // The first of the chunk's places whose patches start at `cell` or later.
    int place_from(const Chunk &chunk, int axis, int cell) const {
        const Block &block = grid_.blocks[chunk.block];
        const int before = std::min(cell - 1, block.box.upper[axis]);
        return std::clamp(before < block.box.lower[axis] ? 0 : block.place_of(axis, before) + 1,
                          chunk.places.lower[axis], chunk.places.upper[axis] + 1);
    }

    long long count_before(const Share &share, int axis, int cell) const {
        long long count = 0;
        for (Chunk chunk : share) {
            chunk.places.upper[axis] = place_from(chunk, axis, cell) - 1;
            count += chunk.places.cells();
        }
        return count;
    }

    // The last cell before which no more than `wanted` patches start.
    int plane_for(const Share &share, int axis, long long wanted) const {
        const Box bounds = bounds_of(share);
        int low = bounds.lower[axis];
        for (int high = bounds.upper[axis]; low < high;) {
            const int middle = high - (high - low) / 2;
            count_before(share, axis, middle) <= wanted ? low = middle : high = middle - 1;
        }
        return low;
    }

    // Takes `wanted` patches: whole planes along the first axis, then rows of the next plane, then
    // patches of the next row.
    Halves cut(Share rest, long long wanted, const Index &axes) const {
        Halves halves;
        for (int turn = 0; turn < 3 && wanted > 0; ++turn) {
            const int axis = axes[turn];
            const int plane = plane_for(rest, axis, wanted);
            wanted -= count_before(rest, axis, plane);
            for (const Chunk &chunk : std::exchange(rest, {})) {
                const int at = place_from(chunk, axis, plane);
                const int after = wanted > 0 ? place_from(chunk, axis, plane + 1) : at;
                add_layers(halves.low, chunk, axis, chunk.places.lower[axis], at - 1);
                add_layers(rest, chunk, axis, at, after - 1);
                add_layers(halves.high, chunk, axis, after, chunk.places.upper[axis]);
            }
        }
        halves.high.insert(halves.high.end(), rest.begin(), rest.end());
        std::reverse(halves.high.begin(), halves.high.end());
        return halves;
    }

    // Block by block, with x fastest.
    Halves cut_in_order(const Share &share, long long wanted) const {
        auto split = share.begin();
        for (; split->places.cells() <= wanted; ++split) {
            wanted -= split->places.cells();
        }
        Halves halves = cut({*split}, wanted, {2, 1, 0});
        halves.low.insert(halves.low.begin(), share.begin(), split);
        halves.high.insert(halves.high.end(), split + 1, share.end());
        return halves;
    }

    // Halving keeps consecutive parts close together, so that a node's processes are neighbours.
    void deal(const Share &share, int parts, std::optional<Index> shape) {
        if (parts == 1 || share.empty()) {
            shares_.insert(shares_.end(), parts, share);
            return;
        }
        const Box bounds = bounds_of(share);
        if (!sequential_ && !shape && share.size() == 1) {
            shape = least_cut_shape(
                bounds, parts, [&](int axis, int count) { return divides(share, axis, count); });
        }
        Index axes = bounds.axes_by_length();
        int low_parts = parts / 2;
        std::optional<Index> low_shape = shape;
        if (!sequential_ && shape) {
            Index &counts = *shape;
            std::stable_partition(axes.begin(), axes.end(),
                                  [&](int axis) { return counts[axis] > 1; });
            Index low = counts;
            low[axes[0]] /= 2;
            counts[axes[0]] -= low[axes[0]];
            low_parts = low[0] * low[1] * low[2];
            low_shape = low;
        }
        const long long count = patch_count(share);
        const long long wanted = count / parts * low_parts + count % parts * low_parts / parts;
        const Halves halves = sequential_ ? cut_in_order(share, wanted) : cut(share, wanted, axes);
        deal(halves.low, low_parts, low_shape);
        deal(halves.high, parts - low_parts, shape);
    }

    const Grid &grid_;
    bool sequential_;
    std::vector<Share> shares_;
};

// Patches go to the parts in turn, with x fastest. A row or plane whose length is a multiple of
// `parts` would repeat the one before, so it starts one part later. No two patches of a chunk that
// share a face then have the same part.
std::vector<Share> checkerboard(const Share &share, int parts) {
    std::vector<Share> shares(parts);
    long long dealt = 0;
    for (const Chunk &chunk : share) {
        const Box &places = chunk.places;
        places.for_each([&](const Index &place) {
            long long turn = dealt++;
            for (const int axis : {1, 2}) {
                turn += places.pitch(axis) % parts == 0 ? place[axis] : 0;
            }
            shares[turn % parts].push_back({chunk.block, {place, place}});
        });
    }
    return shares;
}

std::vector<Share> shares_of(const Input &input, const Share &share, int parts,
                             std::optional<Index> shape) {
    return input.assignment == "checkerboard" && parts > 1
               ? checkerboard(share, parts)
               : Dealer(input, share, parts, shape).take_shares();
}

} // namespace

std::vector<Share> process_shares(const Input &input, int processes) {
    Share all;
    for (const Block &block : input.grid.blocks) {
        all.push_back({static_cast<int>(all.size()), block.places()});
    }
    return shares_of(input, all, processes, {});
}

std::vector<Share> endpoint_shares(const Input &input, const Share &of_process) {
    return shares_of(input, of_process, input.endpoints, input.endpoint_shape);
}

long long patch_count(const Share &share) {
    long long count = 0;
    for (const Chunk &chunk : share) {
        count += chunk.places.cells();
    }
    return count;
}

Box cells_of(const Grid &grid, const Chunk &chunk) {
    return grid.blocks[chunk.block].cells_of(chunk.places);
}

std::vector<Patch> patches_of(const Grid &grid, const Share &share) {
    std::vector<Patch> patches;
    for (const Chunk &chunk : share) {
        chunk.places.for_each([&](const Index &place) {
            patches.push_back({cells_of(grid, {chunk.block, {place, place}}), chunk.block, {}, {}});
        });
    }
    return patches;
}

} // namespace miniapp
