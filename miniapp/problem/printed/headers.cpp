// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/problem/printed/headers.hpp"

#include "miniapp/input/text.hpp"
#include "miniapp/problem/printed/grid.hpp"
#include "miniapp/problem/printed/lines.hpp"
#include "miniapp/problem/printed/stencil.hpp"

#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <tuple>

namespace miniapp {
namespace {

namespace fs = std::filesystem;

constexpr int max_boxes_in_file = 1'000'000;
constexpr int max_entries = 1000;

// What all files of one matrix or vector have in common.
struct CommonHeader {
    int dimensions = 0;
    Index periods{};
    bool symmetric = false;
    std::vector<Index> stencil;

    auto fields() const { return std::tie(dimensions, periods, symmetric, stencil); }
};

// Up to the highest rank that has a file, so that a gap is noticed.
size_t count_files(const std::string &prefix) {
    const std::string stem = fs::path(prefix).filename().string() + ".";
    size_t count = 1;
    std::error_code unreadable;
    for (const auto &entry :
         fs::directory_iterator(fs::absolute(prefix).parent_path(), unreadable)) {
        const std::string name = entry.path().filename().string();
        const std::string rank = name.substr(std::min(name.size(), stem.size()));
        if (name.rfind(stem, 0) == 0 && rank.size() >= rank_digits && rank.size() <= 7 &&
            rank.find_first_not_of("0123456789") == std::string::npos) {
            count = std::max<size_t>(count, parse_integer(rank, 0, 9'999'999) + 1);
        }
    }
    return count;
}

// Line for line, up to the data.
std::string header_text(const std::string &path, const std::string &kind) {
    std::ifstream file(path, std::ios::binary);
    if (!file) {
        throw InputError(path + ": " + strerror(errno));
    }
    PrintedLines lines(path, file);
    lines.advance_to("'" + kind + "'");
    lines.expect(kind);
    std::string text;
    for (int written = 1; !lines.accept("Data:"); written = lines.number()) {
        lines.advance_to("'Data:'");
        if (lines.number() > 2 * max_boxes_in_file) {
            lines.fail("there is still no 'Data:'");
        }
        text += std::string(lines.number() - written, '\n') + lines.text();
    }
    return text + '\n';
}

int integer_line(PrintedLines &lines, const std::string &label, int low, int high) {
    lines.advance_to("its header does");
    lines.expect(label);
    const int value = lines.integer(low, high);
    lines.expect_end();
    return value;
}

// Leaves `lines` at the next section.
std::vector<Box> read_grid(PrintedLines &lines, CommonHeader &form) {
    lines.advance_to("'Grid:'");
    lines.expect("Grid:");
    form.dimensions = integer_line(lines, "", 2, 3);
    std::vector<Box> boxes(integer_line(lines, "", 0, max_boxes_in_file));
    for (int number = 0; number < static_cast<int>(boxes.size()); ++number) {
        lines.advance_to("its boxes do");
        lines.integer(number, number);
        lines.expect(":");
        boxes[number].lower = lines.cell(form.dimensions);
        lines.expect(")");
        lines.expect("x");
        boxes[number].upper = lines.cell(form.dimensions);
        lines.expect(")");
    }
    lines.advance_to("'Data:'");
    // Older releases of hypre do not print this line.
    if (lines.accept("Periodic:")) {
        for (int axis = 0; axis < form.dimensions; ++axis) {
            form.periods[axis] = lines.integer(0, max_cells_per_axis);
        }
        lines.advance_to("'Data:'");
    }
    return boxes;
}

void read_stencil(PrintedLines &lines, CommonHeader &form) {
    lines.expect("Stencil:");
    form.stencil.resize(integer_line(lines, "", 1, max_entries));
    for (int entry = 0; entry < static_cast<int>(form.stencil.size()); ++entry) {
        lines.advance_to("its stencil does");
        lines.integer(entry, entry);
        lines.expect(":");
        for (int axis = 0; axis < form.dimensions; ++axis) {
            form.stencil[entry][axis] = lines.integer(-max_stencil_reach, max_stencil_reach);
        }
    }
    in_context(lines.place(), [&] { check_stencil(form.stencil, form.symmetric); });
    lines.advance_to("'Data:'");
}

std::vector<Box> read_header(PrintedLines &lines, bool is_matrix, CommonHeader &form) {
    if (is_matrix) {
        form.symmetric = integer_line(lines, "Symmetric:", 0, 1) == 1;
        if (integer_line(lines, "ConstantCoefficient:", 0, 2) != 0) {
            lines.fail("a matrix with constant coefficients is not read; print it without them");
        }
    }
    std::vector<Box> boxes = read_grid(lines, form);
    if (is_matrix) {
        read_stencil(lines, form);
    }
    lines.expect("Data:");
    return boxes;
}

CommonHeader read_all_headers(const World &world, PrintedFiles &printed, bool is_matrix) {
    // Users may name the first file in place of the prefix.
    if (const fs::path named = printed.prefix; named.extension() == ".00000") {
        printed.prefix = fs::path(named).replace_extension().string();
    }
    const std::vector<std::string> headers = world.read_on_first([&] {
        std::vector<std::string> texts;
        for (size_t rank = 0, count = count_files(printed.prefix); rank < count; ++rank) {
            texts.push_back(header_text(file_of_rank(printed.prefix, rank),
                                        is_matrix ? "StructMatrix" : "StructVector"));
        }
        return texts;
    });
    CommonHeader common;
    world.check_on_all([&] {
        for (const std::string &header : headers) {
            const std::string path = file_of_rank(printed.prefix, printed.files.size());
            std::istringstream text(header);
            PrintedLines lines(path, text);
            CommonHeader form;
            printed.files.push_back({path, read_header(lines, is_matrix, form)});
            common = printed.files.size() == 1 ? form : common;
            if (form.fields() != common.fields()) {
                lines.fail("its dimensions, periods or stencil differ from the first file's");
            }
        }
    });
    return common;
}

} // namespace

void read_printed_headers(const World &world, Input &input) {
    const CommonHeader matrix = read_all_headers(world, input.matrix, true);
    const CommonHeader rhs = read_all_headers(world, input.rhs, false);
    world.check_on_all([&] {
        const Grid grid = grid_of(input.matrix, matrix.periods);
        const long long rhs_cells = grid_of(input.rhs, rhs.periods).cells();
        if (rhs.dimensions != matrix.dimensions || rhs_cells != grid.cells()) {
            throw InputError(input.rhs.prefix + ".* has " + std::to_string(rhs_cells) +
                             " cells in " + std::to_string(rhs.dimensions) + "D, but " +
                             input.matrix.prefix + ".* has " + std::to_string(grid.cells()) +
                             " in " + std::to_string(matrix.dimensions) + "D");
        }
        input.dimensions = matrix.dimensions;
        input.symmetric = matrix.symmetric;
        input.printed_stencil = matrix.stencil;
        take_grid(grid, input);
    });
}

} // namespace miniapp
