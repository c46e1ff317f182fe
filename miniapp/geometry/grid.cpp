// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/geometry/grid.hpp"

#include "miniapp/geometry/cuts.hpp"

#include <climits>

namespace miniapp {

Box Block::cells_of(const Box &range) const {
    Box cells;
    for (int axis = 0; axis < 3; ++axis) {
        const auto start = [&](long long place) {
            return box.lower[axis] + static_cast<int>(box.size(axis) * place / patches[axis]);
        };
        cells.lower[axis] = start(range.lower[axis]);
        cells.upper[axis] = start(range.upper[axis] + 1) - 1;
    }
    return cells;
}

int Block::place_of(int axis, int cell) const {
    return static_cast<int>(((cell - box.lower[axis] + 1LL) * patches[axis] - 1) / box.size(axis));
}

Box Block::places_of(const Box &cells) const {
    Box range;
    for (int axis = 0; axis < 3; ++axis) {
        range.lower[axis] = place_of(axis, cells.lower[axis]);
        range.upper[axis] = place_of(axis, cells.upper[axis]);
    }
    return range;
}

void Block::cut_into(long long count) {
    const auto fits = [&](int axis, int parts) {
        return parts <= (axis == uncut_axis ? 1 : box.size(axis));
    };
    const long long most = box.cells() / (uncut_axis < 0 ? 1 : box.size(uncut_axis));
    std::optional<Index> shape;
    for (count = std::min<long long>({count, most, INT_MAX}); !shape; --count) {
        shape = least_cut_shape(box, static_cast<int>(count), fits);
    }
    patches = *shape;
}

std::vector<Box> Grid::boxes() const {
    std::vector<Box> all(blocks.size());
    std::transform(blocks.begin(), blocks.end(), all.begin(),
                   [](const Block &block) { return block.box; });
    return all;
}

Box Grid::bounds() const {
    Box all = blocks.front().box;
    for (const Block &block : blocks) {
        all = all.hull(block.box);
    }
    return all;
}

long long Grid::cells() const {
    long long total = 0;
    for (const Block &block : blocks) {
        total += block.box.cells();
    }
    return total;
}

long long Grid::patch_count() const {
    long long total = 0;
    for (const Block &block : blocks) {
        total += block.places().cells();
    }
    return total;
}

} // namespace miniapp
