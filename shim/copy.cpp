// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "shim/copy.hpp"

#include "ep/fused/kernels/product.hpp"
#include "ep/grid/box_tree.hpp"
#include "ep/grid/merge.hpp"
#include "ep/halo/directory.hpp"
#include "ep/runtime/context.hpp"

#include <limits>

namespace hypre_ep::shim {
namespace {

// Calls `visit(offset, the entry that holds its values, whether that is its mirror image)`.
template <class Visit>
void for_each_entry(const MatrixRecord &matrix, const Visit &visit) {
    const Array<capture::Offset> &offsets = matrix.stencil->offsets;
    for (Int entry = 0; entry < static_cast<Int>(offsets.size()); ++entry) {
        if (matrix.stored_for(entry) != entry) {
            continue;
        }
        int step[3];
        std::copy_n(offsets[entry].step, 3, step);
        visit(step, entry, false);
        const int back[3] = {-step[0], -step[1], -step[2]};
        if (matrix.is_symmetric && !std::equal(step, step + 3, back)) {
            visit(back, entry, true);
        }
    }
}

Stencil stencil_of(const MatrixRecord &matrix) {
    Stencil stencil;
    for_each_entry(matrix, [&](const int(&step)[3], Int /*entry*/, bool /*is_mirrored*/) {
        stencil.add(step);
    });
    return stencil;
}

Region with_reach(Region box, const Stencil &stencil) {
    for (int axis = 0; axis < 3; ++axis) {
        box =
            box.with(axis, box.lo[axis] - stencil.reach[axis], box.hi[axis] + stencil.reach[axis]);
    }
    return box;
}

void find_own_boxes(const GridRecord &grid, Array<Region> &boxes) {
    std::for_each(grid.boxes.begin(), grid.boxes.end(), [&](const Region &box) {
        if (!box.empty()) {
            boxes.push_back(box);
        }
    });
    if (settings().merge_boxes &&
        !BoxTree(boxes.size(), [&](size_t box) { return boxes[box]; }).any_overlap()) {
        merge_boxes(boxes, static_cast<int>(grid.dimensions));
    }
}

void allocate(Array<Real> &values, size_t size) {
    values.assign_zeros(size);
    advise_huge_pages(values.data(), size * sizeof(Real));
}

// Calls `visit(part)` for parts of a box that fit the cache.
template <class Visit>
void for_each_part(const Region &box, const Visit &visit) {
    constexpr Int most_cells = 16384;
    const Int rows = std::max<Int>(most_cells / box.size(0), 1);
    const Int planes = std::max<Int>(rows / box.size(1), 1);
    for (Int k = box.lo[2]; k <= box.hi[2]; k += planes) {
        for (Int j = box.lo[1]; j <= box.hi[1]; j += rows) {
            visit(box.with(1, j, j + rows - 1).with(2, k, k + planes - 1).intersection(box));
        }
    }
}

} // namespace

const char *Copy::obstacle_in(const MatrixRecord &matrix) {
    const Stencil stencil = stencil_of(matrix);
    if (!stencil.is_near()) {
        return "the stencil is not a centre with some of its 26 neighbours";
    }
    double values = 0;
    for (const Region &box : matrix.grid->boxes) {
        values +=
            static_cast<double>(with_reach(box, stencil).cells() * matrix.stencil->offsets.size());
    }
    return values < static_cast<double>(std::numeric_limits<Int>::max())
               ? nullptr
               : "a rank has too many values for hypre's integers";
}

Copy::Copy(const MatrixRecord &matrix) : ghosts_(matrix.comm) {
    find_own_boxes(*matrix.grid, boxes_);
    matrix_.stencil = stencil_of(matrix);
    for (const Region &box : boxes_) {
        stored_.push_back(with_reach(box, matrix_.stencil));
        starts_.push_back(std::exchange(size_, size_ + static_cast<Int>(stored_.back().cells())));
    }
    for_each_entry(matrix, [&](const int(&/*step*/)[3], Int entry, bool is_mirrored) {
        if (!is_mirrored) {
            entries_.push_back(entry);
        }
    });
    allocate(values_, entries_.size() * size_);
    entry_starts_.resize(boxes_.size() * matrix_.stencil.entries);
    Int *place = entry_starts_.data();
    for (size_t box = 0; box < boxes_.size(); ++box) {
        starts_by_box_.push_back(place);
        Int start = starts_[box] - size_;
        const Region &stored = stored_[box];
        for_each_entry(matrix, [&](const int(&step)[3], Int /*entry*/, bool is_mirrored) {
            *place++ = is_mirrored
                           ? start + step[0] + stored.size(0) * (step[1] + stored.size(1) * step[2])
                           : start += size_;
        });
    }

    const Vector layout = vector_at(nullptr);
    matrix_.grid = {matrix.comm, {}, layout.boxes};
    std::copy_n(matrix.grid->periods, 3, matrix_.grid.period);
    matrix_.stored = layout.stored;
    matrix_.data = values_.data();
    matrix_.size = static_cast<ptrdiff_t>(values_.size());
    matrix_.starts = starts_by_box_.data();
    matrix_.arrays = static_cast<Int>(entries_.size());
    find_neighbours(matrix.grid->bounds);
}

void Copy::find_neighbours(const Region &bounds) {
    const Grid &grid = matrix_.grid;
    const Int self = mpi::rank(grid.comm);
    Array<RankBox> own;
    Array<Region> wanted;
    for_each_box(grid.boxes, [&](Int number, const Region &cells) {
        own.push_back({self, number, cells});
        for_each_period_shift(grid, [&](const Int(&shift)[3]) {
            wanted.push_back(cells.grown(1).moved(shift).intersection(bounds));
        });
    });
    Array<RankBox> known;
    known.append(own.data(), own.size());
    find_boxes({bounds, mpi::size(grid.comm), mpi::size(grid.comm)}, grid.comm, own, wanted, known);
    ghosts_.pattern.find(grid, matrix_.stencil, known, self);
}

long long Copy::update(const MatrixRecord &matrix) {
    bool differs = version_ == 0;
    Array<Real> fresh;
    for (size_t array = 0; array < entries_.size(); ++array) {
        const Vector kept = vector_at(values_.data() + array * size_);
        for_each_box(kept.boxes, [&](Int box, const Region &cells) {
            for_each_part(cells, [&](const Region &part) {
                if (differs) {
                    matrix.read(entries_[array], part, stored_[box], kept.data + starts_[box]);
                    return;
                }
                fresh.resize(part.cells());
                matrix.read(entries_[array], part, part, fresh.data());
                const auto take = [&](Int length, const Real *from, Real *to) {
                    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a NaN is no change
                    if (memcmp(from, to, length * sizeof(Real)) != 0) {
                        std::copy_n(from, length, to);
                        differs = true;
                    }
                };
                for_each_row(part, take, packed_view(fresh.data(), part), kept[box]);
            });
        });
    }
    return version_ += differs ? 1 : 0;
}

const Matrix &Copy::with_ghosts() {
    for (Int array = 0; matrix_.arrays < matrix_.stencil.entries && array < matrix_.arrays;
         ++array) {
        ghosts_.run(vector_at(values_.data() + static_cast<ptrdiff_t>(array) * size_));
    }
    return matrix_;
}

Vector Copy::vector_at(Real *data) const {
    const auto list = [](const Array<Region> &boxes) {
        return boxes.empty() ? Boxes() : Boxes(boxes.data(), static_cast<Int>(boxes.size()));
    };
    return {list(boxes_), list(stored_), data, size_, starts_.data()};
}

Vector Copy::vector_in(Array<Real> &values) const {
    if (values.size() != static_cast<size_t>(size_)) {
        allocate(values, size_);
    }
    return vector_at(values.data());
}

void Copy::read(HYPRE_StructVector from, const Vector &to) {
    for_each_box(to.boxes, [&](Int box, const Region &cells) {
        read_vector(from, cells, to.stored[box], to.data + to.starts[box]);
    });
}

void Copy::write(const Vector &from, HYPRE_StructVector to) {
    for_each_box(from.boxes, [&](Int box, Region cells) {
        Region stored = from.stored[box];
        LOADED(HYPRE_StructVectorSetBoxValues2)
        (to, cells.lo, cells.hi, stored.lo, stored.hi, from.data + from.starts[box]);
    });
}

CopiedSystem::CopiedSystem(Copy &copy, HYPRE_StructVector given_b, HYPRE_StructVector given_x,
                           Array<Real> *r)
    : copy_(copy), r_values_(r != nullptr ? *r : copy.r_) {
    b = copy.vector_in(copy.b_);
    x = copy.vector_in(copy.x_);
    Copy::read(given_b, b);
    if (given_x != nullptr) {
        Copy::read(given_x, x);
    }
}

void CopiedSystem::residual(const Vector &guess, Int box, const Region &rows,
                            const View<Real> &out) const {
    stencil_on(copy_.matrix_, guess, box, rows).residual(b[box], out);
}

void CopiedSystem::product(const Vector &guess, Int box, const Region &rows,
                           const View<Real> &out) const {
    stencil_on(copy_.matrix_, guess, box, rows).product(out);
}

} // namespace hypre_ep::shim
