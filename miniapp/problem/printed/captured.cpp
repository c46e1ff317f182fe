// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/problem/printed/captured.hpp"

#include "miniapp/geometry/box_tree.hpp"
#include "miniapp/input/capture_file.hpp"
#include "miniapp/input/text.hpp"
#include "miniapp/problem/printed/grid.hpp"
#include "miniapp/problem/printed/stencil.hpp"

#include <sstream>

namespace miniapp {
namespace {

// Each rank's boxes, as a text for the other processes.
std::vector<std::string> list_boxes(const std::string &folder) {
    const CaptureFile first(folder, 0);
    std::vector<std::string> texts;
    for (long long rank = 0; rank < first.header.system.ranks; ++rank) {
        const CaptureFile file(folder, rank);
        if (memcmp(&file.header.system, &first.header.system, sizeof(capture::System)) != 0 ||
            file.stencil != first.stencil) {
            file.fail("it belongs to another solve than " + first.path);
        }
        std::string &text = texts.emplace_back();
        for (const Box &box : file.given_boxes) {
            for (int axis = 0; axis < 3; ++axis) {
                text +=
                    std::to_string(box.lower[axis]) + " " + std::to_string(box.upper[axis]) + " ";
            }
        }
    }
    return texts;
}

std::vector<Box> boxes_in(const std::string &text) {
    std::istringstream numbers(text);
    std::vector<Box> boxes;
    for (Box box; numbers >> box.lower[0] >> box.upper[0] >> box.lower[1] >> box.upper[1] >>
                  box.lower[2] >> box.upper[2];) {
        boxes.push_back(box);
    }
    return boxes;
}

} // namespace

void read_captured_grid(const World &world, Input &input) {
    const auto texts = world.read_on_first([&] { return list_boxes(input.capture_folder); });
    world.check_on_all([&] {
        for (const std::string &text : texts) {
            input.matrix.files.push_back(
                {file_of_rank(input.matrix.prefix, input.matrix.files.size()), boxes_in(text)});
        }
        in_context(input.matrix.files.front().path,
                   [&] { check_stencil(input.printed_stencil, input.symmetric); });
        take_grid(grid_of(input.matrix, input.captured_periods), input);
    });
}

CapturedValues read_captured_values(const Input &input, const std::vector<Box> &patches) {
    const int entries = static_cast<int>(input.printed_stencil.size());
    CapturedValues all;
    for (const Box &patch : patches) {
        const long long cells = patch.grown(input.grid.ghost_layers).cells();
        all.matrix.emplace_back(entries * cells);
        all.rhs.emplace_back(cells);
        all.guess.emplace_back(cells);
    }
    const BoxTree tree(patches);
    const auto take_row = [&](int array, const Box &row, const double *values) {
        PrintedSystem::Fields &fields = array < entries    ? all.matrix
                                        : array == entries ? all.rhs
                                                           : all.guess;
        tree.for_each_intersecting(row, [&](size_t patch, const Box & /*cells*/) {
            const Box part = row.intersection(patches[patch]);
            const Box stored = patches[patch].grown(input.grid.ghost_layers);
            const long long start = array < entries ? array * stored.cells() : 0;
            std::copy_n(values + row.offset(part.lower), part.size(0),
                        &fields[patch][start + stored.offset(part.lower)]);
        });
    };
    long long rank = 0;
    for (const PrintedFiles::File &file : input.matrix.files) {
        if (is_needed(file, tree)) {
            CaptureFile(input.capture_folder, rank).read_values(take_row);
        }
        ++rank;
    }
    return all;
}

} // namespace miniapp
