// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/fused/smg/plane_cycle.hpp"

#include "ep/fused/kernels/grid_transfer.hpp"
#include "ep/loops/parallel_for.hpp"
#include "ep/runtime/counters.hpp"

namespace hypre_ep {
namespace {

// The same values for every k: those of plane `k`.
View<Real> one_plane(const View<Real> &view, Int k) {
    return {view.data, view.shift + k * view.plane, view.row, 0};
}

// One thread's cycles on one box.
class PlaneCycle {
public:
    PlaneCycle(Span<PlaneLevel> levels, const Sweeps &sweeps, Int box, Int coarse_box)
        : levels_(levels.begin()), bottom_(static_cast<int>(levels.end() - levels.begin()) - 1),
          sweeps_(sweeps), box_(box), coarse_box_(coarse_box), vectors_(bottom_ + 1) {
        const auto room = [&](int level) { return cells_of(level).grown(1).plane(0); };
        ptrdiff_t size = LineRelaxation::scratch_size(cells_of(0)) + room(0).cells();
        for (int level = 1; level <= bottom_; ++level) {
            size += 2 * room(level).cells();
        }
        values_.assign_zeros(size);
        Real *next = values_.data() + LineRelaxation::scratch_size(cells_of(0));
        const auto take = [&](int level) {
            return one_plane(
                packed_view(std::exchange(next, next + room(level).cells()), room(level)), 0);
        };
        residual_ = take(0);
        for (int level = 1; level <= bottom_; ++level) {
            vectors_[level] = {take(level), take(level)};
        }
    }

    // `k` is the index on the finest level of the plane that has the number `plane`.
    void run(Int plane, Int k, bool zero_guess, const View<Real> &b, const View<Real> &x) {
        plane_ = plane;
        k_ = k;
        vectors_[0] = {b, x};
        visit(0, zero_guess);
    }

private:
    struct Vectors {
        View<Real> b;
        View<Real> x;
    };

    Int box_on(int level) const { return level == 0 ? box_ : coarse_box_; }
    Region cells_of(int level) const {
        return levels_[level].matrix.grid.boxes[box_on(level)].plane(level == 0 ? k_ : plane_);
    }

    void relax(int level, int colour, bool from_zero) const {
        levels_[level].colours[colour]->relax_plane(levels_[level].split, box_on(level), plane_,
                                                    vectors_[level].b, vectors_[level].x, from_zero,
                                                    values_.data());
    }

    GridTransfer<Real> transfer(int level) const {
        const Coefficients<Real> weights = levels_[level].interpolation[box_on(level)];
        View<Real> to_row_above = one_plane(weights.of(0), plane_);
        to_row_above.shift += to_row_above.row;
        return {1, one_plane(weights.of(1), plane_), to_row_above};
    }

    void visit(int level, bool from_zero) const {
        const Region cells = cells_of(level);
        const View<Real> &b = vectors_[level].b;
        const View<Real> &x = vectors_[level].x;
        if (level == bottom_) {
            relax(level, 0, true);
            return;
        }
        if (from_zero) {
            fill_zero(cells, x);
        }
        for (Int sweep = 0; sweep < sweeps_.down; ++sweep) {
            relax(level, 0, from_zero && sweep == 0 && level > 0);
            relax(level, 1, false);
        }

        // The levels share `residual_`, so the row after this one's last may hold another's.
        const Matrix &a = levels_[level].matrix;
        const View<Real> r = shifted_residual(cells);
        PlaneStencil<Real>(a.stencil, a[box_on(level)], {x, x, x}, cells).residual(b, r);
        fill_zero(cells.with(1, cells.hi[1] + 1, cells.hi[1] + 1), r);
        transfer(level).restrict_to(cells, {r, r, r}, vectors_[level + 1].b);

        visit(level + 1, true);

        transfer(level).correct(cells, vectors_[level + 1].x, x, x);
        for (Int sweep = 0; sweep < sweeps_.up; ++sweep) {
            relax(level, 1, false);
            relax(level, 0, false);
        }
    }

    // With the first row of `cells` where the finest level has its first.
    View<Real> shifted_residual(const Region &cells) const {
        View<Real> r = residual_;
        r.shift += (cells_of(0).lo[1] - cells.lo[1]) * r.row;
        return r;
    }

    const PlaneLevel *levels_;
    int bottom_;
    Sweeps sweeps_;
    Int box_;
    Int coarse_box_;
    Int plane_ = 0;
    Int k_ = 0;
    Array<Vectors> vectors_;
    Array<Real> values_; // the lines' scratch, and then the vectors
    View<Real> residual_;
};

} // namespace

void cycle_on_planes(Span<PlaneLevel> levels, const Lattice &planes, const Sweeps &sweeps,
                     bool zero_guess, const Vector &b, const Vector &x) {
    Int coarse_box = 0;
    for_each_box(x.boxes, [&](Int box, const Region &cells) {
        const Region numbers = planes.numbers_in(cells);
        if (numbers.empty()) {
            return;
        }
        const Int count = numbers.size(2);
        const Int shares =
            numbers.cells() < min_threaded_cells ? 1 : std::min<Int>(loop_width(), count);
        // Only the caller's thread may use hypre's allocator.
        OwnedList<PlaneCycle> cycles;
        for (Int share = 0; share < shares; ++share) {
            cycles.add(levels, sweeps, box, coarse_box);
        }
        ++counters.loops;
        parallel_for(shares, [&](Int begin, Int end) {
            for (Int n = count * begin / shares; n < count * end / shares; ++n) {
                const Int plane = numbers.lo[2] + n;
                cycles[begin]->run(plane, planes.cells_of(numbers.plane(plane)).lo[2], zero_guess,
                                   b[box], x[box]);
            }
        });
        ++coarse_box;
    });
}

} // namespace hypre_ep
