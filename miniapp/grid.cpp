// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/grid.hpp"

#include "miniapp/text.hpp"

namespace miniapp {
namespace {

int patch_start(const Block &block, int axis, long long place) {
    return block.box.lower[axis] +
           static_cast<int>(block.box.size(axis) * place / block.patches[axis]);
}

int patch_place(const Block &block, int axis, int cell) {
    return static_cast<int>(((cell - block.box.lower[axis] + 1LL) * block.patches[axis] - 1) /
                            block.box.size(axis));
}

} // namespace

void Grid::check() const {
    for (int axis = 0; axis < 3; ++axis) {
        const std::string along = std::string(" along ") + "xyz"[axis];
        if (bounds().size(axis) > max_cells_per_axis) {
            throw InputError("the grid spans more than " + std::to_string(max_cells_per_axis) +
                             " cells" + along);
        }
        for (const Block &block : blocks) {
            if (block.patches[axis] > block.box.size(axis)) {
                throw InputError(std::to_string(block.patches[axis]) + " patches" + along +
                                 " are more than its " + std::to_string(block.box.size(axis)) +
                                 " cells");
            }
        }
    }
    for (size_t a = 0; a < blocks.size(); ++a) {
        for (size_t b = 0; b < a; ++b) {
            if (blocks[a].box.meet(blocks[b].box).cells() > 0) {
                throw InputError("boxes " + std::to_string(b + 1) + " and " +
                                 std::to_string(a + 1) + " overlap");
            }
        }
    }
}

Box Grid::bounds() const {
    Box all = blocks.front().box;
    for (const Block &block : blocks) {
        for (int axis = 0; axis < 3; ++axis) {
            all.lower[axis] = std::min(all.lower[axis], block.box.lower[axis]);
            all.upper[axis] = std::max(all.upper[axis], block.box.upper[axis]);
        }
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
        total += block.patch_count();
    }
    return total;
}

Box Grid::patch(long long number) const {
    auto block = blocks.begin();
    for (; number >= block->patch_count(); ++block) {
        number -= block->patch_count();
    }
    Box box;
    for (int axis = 0; axis < 3; ++axis) {
        const long long place = number % block->patches[axis];
        number /= block->patches[axis];
        box.lower[axis] = patch_start(*block, axis, place);
        box.upper[axis] = patch_start(*block, axis, place + 1) - 1;
    }
    return box;
}

std::vector<long long> Grid::patches_in(const Box &region) const {
    std::vector<long long> numbers;
    long long first = 0;
    for (const Block &block : blocks) {
        const Box common = block.box.meet(region);
        if (common.cells() > 0) {
            Box places;
            for (int axis = 0; axis < 3; ++axis) {
                places.lower[axis] = patch_place(block, axis, common.lower[axis]);
                places.upper[axis] = patch_place(block, axis, common.upper[axis]);
            }
            const Box all{{0, 0, 0},
                          {block.patches[0] - 1, block.patches[1] - 1, block.patches[2] - 1}};
            places.for_each(
                [&](const Index &place) { numbers.push_back(first + all.offset(place)); });
        }
        first += block.patch_count();
    }
    return numbers;
}

int Grid::block_of(const Index &cell) const {
    const auto found = std::find_if(blocks.begin(), blocks.end(),
                                    [&](const Block &block) { return block.box.contains(cell); });
    return found == blocks.end() ? -1 : static_cast<int>(found - blocks.begin());
}

} // namespace miniapp
