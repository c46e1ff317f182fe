// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/layout/assignment.hpp"

#include "miniapp/geometry/cuts.hpp"

#include <utility>

namespace miniapp {
namespace {

struct Halves {
    PatchSet low;
    PatchSet high;
};

void add_layers(PatchSet &share, PatchRange range, int axis, int first, int last) {
    range.places.lower[axis] = first;
    range.places.upper[axis] = last;
    if (first <= last) {
        share.push_back(range);
    }
}

class Dealer {
public:
    Dealer(const Input &input, const PatchSet &share, int parts, std::optional<Index> shape)
        : grid_(input.grid), sequential_(input.assignment == "sequential") {
        if (shape && !divides(share, *shape)) {
            shape.reset();
        }
        deal(share, parts, shape);
    }

    std::vector<PatchSet> take_shares() { return std::move(shares_); }

private:
    static bool divides(const PatchSet &share, int axis, int parts) {
        return share.size() == 1 && share.front().places.size(axis) % parts == 0;
    }

    static bool divides(const PatchSet &share, const Index &shape) {
        return divides(share, 0, shape[0]) && divides(share, 1, shape[1]) &&
               divides(share, 2, shape[2]);
    }

    Box bounds_of(const PatchSet &share) const {
        Box bounds = cells_of(grid_, share.front());
        for (const PatchRange &range : share) {
            bounds = bounds.hull(cells_of(grid_, range));
        }
        return bounds;
    }

    // The first of the range's places whose patches start at `cell` or later.
    int place_from(const PatchRange &range, int axis, int cell) const {
        const Block &block = grid_.blocks[range.block];
        const int before = std::min(cell - 1, block.box.upper[axis]);
        return std::clamp(before < block.box.lower[axis] ? 0 : block.place_of(axis, before) + 1,
                          range.places.lower[axis], range.places.upper[axis] + 1);
    }

    long long count_before(const PatchSet &share, int axis, int cell) const {
        long long count = 0;
        for (PatchRange range : share) {
            range.places.upper[axis] = place_from(range, axis, cell) - 1;
            count += range.places.cells();
        }
        return count;
    }

    // The last cell before which no more than `wanted` patches start.
    int plane_for(const PatchSet &share, int axis, long long wanted) const {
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
    Halves cut(PatchSet rest, long long wanted, const Index &axes) const {
        Halves halves;
        for (int turn = 0; turn < 3 && wanted > 0; ++turn) {
            const int axis = axes[turn];
            const int plane = plane_for(rest, axis, wanted);
            wanted -= count_before(rest, axis, plane);
            for (const PatchRange &range : std::exchange(rest, {})) {
                const int at = place_from(range, axis, plane);
                const int after = wanted > 0 ? place_from(range, axis, plane + 1) : at;
                add_layers(halves.low, range, axis, range.places.lower[axis], at - 1);
                add_layers(rest, range, axis, at, after - 1);
                add_layers(halves.high, range, axis, after, range.places.upper[axis]);
            }
        }
        halves.high.insert(halves.high.end(), rest.begin(), rest.end());
        std::reverse(halves.high.begin(), halves.high.end());
        return halves;
    }

    // Block by block, with x fastest.
    Halves cut_in_order(const PatchSet &share, long long wanted) const {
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
    void deal(const PatchSet &share, int parts, std::optional<Index> shape) {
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
    std::vector<PatchSet> shares_;
};

// Patches go to the parts in turn, with x fastest. A row or plane whose length is a multiple of
// `parts` would repeat the one before, so it starts one part later. No two patches of a range that
// share a face then have the same part.
std::vector<PatchSet> checkerboard(const PatchSet &share, int parts) {
    std::vector<PatchSet> shares(parts);
    long long dealt = 0;
    for (const PatchRange &range : share) {
        const Box &places = range.places;
        places.for_each([&](const Index &place) {
            long long turn = dealt++;
            for (const int axis : {1, 2}) {
                turn += places.pitch(axis) % parts == 0 ? place[axis] : 0;
            }
            shares[turn % parts].push_back({range.block, {place, place}});
        });
    }
    return shares;
}

std::vector<PatchSet> shares_of(const Input &input, const PatchSet &share, int parts,
                                std::optional<Index> shape) {
    return input.assignment == "checkerboard" && parts > 1
               ? checkerboard(share, parts)
               : Dealer(input, share, parts, shape).take_shares();
}

} // namespace

std::vector<PatchSet> process_shares(const Input &input, int processes) {
    PatchSet all;
    for (const Block &block : input.grid.blocks) {
        all.push_back({static_cast<int>(all.size()), block.places()});
    }
    return shares_of(input, all, processes, {});
}

std::vector<PatchSet> endpoint_shares(const Input &input, const PatchSet &of_process) {
    return shares_of(input, of_process, input.endpoints, input.endpoint_shape);
}

long long patch_count(const PatchSet &share) {
    long long count = 0;
    for (const PatchRange &range : share) {
        count += range.places.cells();
    }
    return count;
}

Box cells_of(const Grid &grid, const PatchRange &range) {
    return grid.blocks[range.block].cells_of(range.places);
}

std::vector<Patch> patches_of(const Grid &grid, const PatchSet &share) {
    std::vector<Patch> patches;
    for (const PatchRange &range : share) {
        range.places.for_each([&](const Index &place) {
            patches.push_back(
                {cells_of(grid, {range.block, {place, place}}), grid.ghost_layers, {}, {}, {}});
        });
    }
    return patches;
}

} // namespace miniapp
