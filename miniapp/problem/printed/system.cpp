// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/problem/printed/system.hpp"

#include "miniapp/geometry/box_tree.hpp"
#include "miniapp/input/text.hpp"
#include "miniapp/problem/printed/captured.hpp"
#include "miniapp/problem/printed/grid.hpp"
#include "miniapp/problem/printed/lines.hpp"

#include <cmath>
#include <cstring>
#include <fstream>
#include <utility>

namespace miniapp {
namespace {

// Until a value has been read, its place holds NaN.
class FieldReader {
public:
    FieldReader(const std::vector<Box> &patches, const Input &input, int values)
        : patches_(patches), tree_(patches), ghost_layers_(input.grid.ghost_layers),
          dimensions_(input.dimensions), values_(values) {
        for (const Box &patch : patches) {
            fields_.emplace_back(values * patch.grown(ghost_layers_).cells(), 0);
        }
        for_each_value([](double &value, const Index & /*cell*/) { value = NAN; });
    }

    PrintedSystem::Fields read(const PrintedFiles &printed) {
        for (const PrintedFiles::File &file : printed.files) {
            if (is_needed(file, tree_)) {
                read_file(file);
            }
        }
        for_each_value([&](double value, const Index &cell) {
            if (std::isnan(value)) {
                throw InputError(file_of(printed, cell) + ": cell (" + std::to_string(cell[0]) +
                                 ", " + std::to_string(cell[1]) + ", " + std::to_string(cell[2]) +
                                 ") lacks a value");
            }
        });
        return std::move(fields_);
    }

private:
    static std::string file_of(const PrintedFiles &printed, const Index &cell) {
        for (const PrintedFiles::File &file : printed.files) {
            if (std::any_of(file.boxes.begin(), file.boxes.end(),
                            [&](const Box &box) { return box.contains(cell); })) {
                return file.path;
            }
        }
        return printed.prefix + ".*";
    }

    double &value_at(size_t patch, const Index &cell, int entry) {
        const Box stored = patches_[patch].grown(ghost_layers_);
        return fields_[patch][entry * stored.cells() + stored.offset(cell)];
    }

    template <class Visit>
    void for_each_value(const Visit &visit) {
        for (size_t patch = 0; patch < patches_.size(); ++patch) {
            patches_[patch].for_each([&](const Index &cell) {
                for (int entry = 0; entry < values_; ++entry) {
                    visit(value_at(patch, cell, entry), cell);
                }
            });
        }
    }

    void read_file(const PrintedFiles::File &file) {
        std::ifstream stream(file.path, std::ios::binary);
        if (!stream) {
            throw InputError(file.path + ": " + strerror(errno));
        }
        PrintedLines lines(file.path, stream);
        while (!lines.accept("Data:")) {
            lines.advance_to("'Data:'");
        }
        while (lines.advance()) {
            const Box &box = file.boxes[lines.integer(0, static_cast<int>(file.boxes.size()) - 1)];
            lines.expect(":");
            const Index cell = lines.cell(dimensions_);
            lines.expect(";");
            const int entry = lines.integer(0, values_ - 1);
            lines.expect(")");
            const double value = lines.real();
            lines.expect_end();
            // A file may hold the ghosts too.
            if (box.contains(cell)) {
                tree_.for_each_intersecting({cell, cell}, [&](size_t patch, const Box & /*cells*/) {
                    if (!std::isnan(std::exchange(value_at(patch, cell, entry), value))) {
                        lines.fail("this value is given twice");
                    }
                });
            }
        }
    }

    const std::vector<Box> &patches_;
    BoxTree tree_;
    int ghost_layers_;
    int dimensions_;
    int values_;
    PrintedSystem::Fields fields_;
};

} // namespace

PrintedSystem::PrintedSystem(const World &world, const Input &input,
                             const std::vector<Patch> &patches, const HaloExchange &halo)
    : input_(input) {
    std::vector<Box> boxes;
    for (const Patch &patch : patches) {
        patch_at_[patch.box.lower] = boxes.size();
        boxes.push_back(patch.box);
    }
    const int entries = static_cast<int>(input.printed_stencil.size());
    world.check_on_all([&] {
        if (input.is_captured()) {
            CapturedValues captured = read_captured_values(input, boxes);
            matrix_ = std::move(captured.matrix);
            rhs_ = std::move(captured.rhs);
            guess_ = std::move(captured.guess);
            return;
        }
        matrix_ = FieldReader(boxes, input, entries).read(input.matrix);
        rhs_ = FieldReader(boxes, input, 1).read(input.rhs);
    });
    if (input.captured_constants) {
        clear_outward_entries(patches, halo);
    }
    for (int entry = 0; input.symmetric && entry < entries; ++entry) {
        halo.fill([&](size_t patch) {
            return &matrix_[patch][entry * patches[patch].with_ghosts().cells()];
        });
    }
}

// They multiply zeros, but multigrid on variable coefficients would coarsen them.
void PrintedSystem::clear_outward_entries(const std::vector<Patch> &patches,
                                          const HaloExchange &halo) {
    Fields in_grid;
    for (const Patch &patch : patches) {
        const Box stored = patch.with_ghosts();
        std::vector<double> &marks = in_grid.emplace_back(stored.cells());
        patch.box.for_each([&](const Index &cell) { marks[stored.offset(cell)] = 1; });
    }
    halo.fill([&](size_t patch) { return in_grid[patch].data(); });
    for (size_t patch = 0; patch < patches.size(); ++patch) {
        const Box stored = patches[patch].with_ghosts();
        double *array = matrix_[patch].data();
        for (const Index &to : input_.printed_stencil) {
            const Box neighbours = stored.shifted({-to[0], -to[1], -to[2]});
            patches[patch].box.for_each([&](const Index &cell) {
                array[stored.offset(cell)] *= in_grid[patch][neighbours.offset(cell)];
            });
            array += stored.cells();
        }
    }
}

std::vector<double> PrintedSystem::cell_by_cell(const Fields &fields, const Box &patch,
                                                size_t zeros) const {
    const std::vector<double> &arrays = fields[patch_at_.at(patch.lower)];
    const Box stored = patch.grown(input_.grid.ghost_layers);
    std::vector<double> values;
    patch.for_each([&](const Index &cell) {
        for (size_t at = stored.offset(cell); at < arrays.size(); at += stored.cells()) {
            values.push_back(arrays[at]);
        }
        values.insert(values.end(), zeros, 0);
    });
    return values;
}

std::vector<double> PrintedSystem::coefficients(const Box &patch, int /*step*/) const {
    return cell_by_cell(matrix_, patch, input_.zero_entries.size());
}

std::vector<double> PrintedSystem::source(const Box &patch, int /*step*/) const {
    return cell_by_cell(rhs_, patch, 0);
}

std::vector<double> PrintedSystem::guess(const Box &patch) const {
    return input_.captured_guess ? cell_by_cell(guess_, patch, 0) : std::vector<double>();
}

void PrintedSystem::multiply(const Patch &patch, int /*step*/, const ProductVisitor &visit) const {
    const std::vector<double> &arrays = matrix_[patch_at_.at(patch.box.lower)];
    const Box stored = patch.with_ghosts();
    patch.box.for_each([&](const Index &cell) {
        const double *x = &patch.solution[stored.offset(cell)];
        double diagonal = 0;
        double product = 0;
        ptrdiff_t at = stored.offset(cell);
        for (const Index &to : input_.printed_stencil) {
            const ptrdiff_t step = to[0] + to[1] * stored.pitch(1) + to[2] * stored.pitch(2);
            product += arrays[at] * x[step];
            if (step == 0) {
                diagonal = arrays[at];
            } else if (input_.symmetric) {
                product += arrays[at - step] * x[-step];
            }
            at += stored.cells();
        }
        visit(*x, diagonal, product);
    });
}

} // namespace miniapp
