// SPDX-License-Identifier: Apache-2.0 OR MIT
// Solves a few problems with each back end of the compact solver, and no hypre. Prints a line for
// each: problem, back end, iterations, true residuals taken, the last of them, and how far one
// cycle's result lies from the reference's. With an argument, that cycle is in single precision.
#include "ep/compact/backends/backend.hpp"
#include "ep/runtime/context.hpp"

#include <array>
#include <cstdio>
#include <vector>

using namespace hypre_ep;
using namespace hypre_ep::compact;

namespace {

using Cell = std::array<int, 3>;

struct Problem {
    const char *name;
    Cell size;
    int cut; // the axis across which the ranks' boxes lie
    Cell period{};
    bool varies = false;
    bool has_solid = false;
    bool scales_rows = false;
    double open_side = 2; // the conductance of the wall above the last row
    int rough = 0;        // the size of the blocks whose conductivities differ

    Region bounds() const { return {{0, 0, 0}, {size[0] - 1, size[1] - 1, size[2] - 1}}; }

    Cell wrapped(Cell cell) const {
        for (int axis = 0; axis < 3; ++axis) {
            cell[axis] = period[axis] > 0 ? (cell[axis] + period[axis]) % period[axis] : cell[axis];
        }
        return cell;
    }

    // 0 outside and in the solid.
    double conductivity(const Cell &given) const {
        const auto [i, j, k] = wrapped(given);
        const bool is_solid = has_solid && i >= 7 && i < 14 && j >= 3 && j < 7 && k < 5;
        return !bounds().meets({{i, j, k}, {i, j, k}}) || is_solid ? 0
               : rough > 0 ? std::pow(0.03, (i / rough * 7 + j / rough * (3 + k / rough)) % 3)
               : varies    ? 2 + std::sin(0.3 * i + 0.2 * j + 0.4 * k)
                           : 1;
    }

    // The diagonal, and then the lower and the upper neighbour along each axis.
    std::array<double, 7> row(const Cell &cell) const {
        std::array<double, 7> entries{conductivity(cell) == 0  ? 1e3
                                      : cell[1] + 1 == size[1] ? open_side
                                                               : 0};
        for (int face = 0; face < 6; ++face) {
            entries[1 + face] = -std::min(conductivity(cell), conductivity(beside(cell, face)));
            entries[0] -= entries[1 + face];
        }
        for (double &entry : entries) {
            entry *= scales_rows ? 1 + 0.1 * cell[0] : 1;
        }
        return entries;
    }

    static Cell beside(Cell cell, int face) {
        cell[face / 2] += face % 2 == 0 ? -1 : 1;
        return cell;
    }
};

template <class Visit>
void for_each_cell(const Region &cells, const Visit &visit) {
    for (int k = cells.lo[2]; k <= cells.hi[2]; ++k) {
        for (int j = cells.lo[1]; j <= cells.hi[1]; ++j) {
            for (int i = cells.lo[0]; i <= cells.hi[0]; ++i) {
                visit(Cell{i, j, k});
            }
        }
    }
}

// Every rank stores every cell of a vector, and owns one box of them.
class SlabSystem final : public System {
public:
    explicit SlabSystem(const Problem &given) : problem_(given), stored_(given.bounds().grown(1)) {
        const int rank = mpi::rank(mpi::world()), ranks = mpi::size(mpi::world());
        const int length = given.size[given.cut];
        own_ =
            given.bounds().with(given.cut, length * rank / ranks, length * (rank + 1) / ranks - 1);
        b = vector(0);
        x = vector(1);
        r_ = vector(2);
        spare_ = vector(3);
        a.grid = {
            mpi::world(), {given.period[0], given.period[1], given.period[2]}, Boxes(&own_, 1)};
        a.stored = Boxes(&own_, 1);
        entries_.resize(7 * own_.cells());
        for (int entry = 0; entry < 7; ++entry) {
            const auto [i, j, k] = entry == 0 ? Cell{} : Problem::beside({}, entry - 1);
            a.stencil.add({i, j, k});
            starts_[entry] = static_cast<int>(entry * own_.cells());
        }
        a.data = entries_.data();
        a.size = static_cast<ptrdiff_t>(entries_.size());
        a.starts = &starts_of_box_;
        a.arrays = 7;
        // b = A y, which a singular matrix can reach too.
        for_each_cell(own_, [&](const Cell &cell) {
            const std::array<double, 7> row = given.row(cell);
            for (int entry = 0; entry < 7; ++entry) {
                *a[0].of(entry).at(cell[0], cell[1], cell[2]) = row[entry];
            }
            value(b, cell) =
                product(cell, [](const Cell &at) { return std::cos(0.1 * at[0] * at[1] + at[2]); });
        });
    }

    void fill_ghosts(const Vector &guess) override {
        std::vector<double> own(guess.size);
        for_each_cell(own_, [&](const Cell &cell) {
            own[&value(guess, cell) - guess.data] = value(guess, cell);
        });
        mpi::sum(own.data(), guess.data, static_cast<int>(guess.size), mpi::world());
        ++residuals;
    }

    void residual(const Vector &guess, Int /*box*/, const Region &rows,
                  const View<Real> &out) const override {
        for_each_cell(rows, [&](const Cell &cell) {
            *out.at(cell[0], cell[1], cell[2]) =
                value(b, cell) - product(cell, [&](const Cell &at) { return value(guess, at); });
        });
    }

    void product(const Vector &guess, Int /*box*/, const Region &rows,
                 const View<Real> &out) const override {
        for_each_cell(rows, [&](const Cell &cell) {
            *out.at(cell[0], cell[1], cell[2]) =
                product(cell, [&](const Cell &at) { return value(guess, at); });
        });
    }

    void residual_on_device(const Vector &guess) override { residual(guess, 0, own_, r_[0]); }
    const Vector &r() override { return r_; }
    const Vector &spare() override { return spare_; }

    double true_residual() {
        fill_ghosts(x);
        residual(x, 0, own_, r_[0]);
        double here[2]{}, sums[2];
        for_each_cell(own_, [&](const Cell &cell) {
            here[0] += std::pow(value(r_, cell), 2);
            here[1] += std::pow(value(b, cell), 2);
        });
        mpi::sum(here, sums, 2, mpi::world());
        return std::sqrt(sums[0] / sums[1]);
    }

    Matrix a;
    int residuals = 0;

private:
    static double &value(const Vector &vector, const Cell &cell) {
        return *vector[0].at(cell[0], cell[1], cell[2]);
    }

    template <class ValueAt>
    double product(const Cell &cell, const ValueAt &value_at) const {
        const std::array<double, 7> row = problem_.row(cell);
        double sum = row[0] * value_at(cell);
        for (int face = 0; face < 6; ++face) {
            sum += row[1 + face] * value_at(problem_.wrapped(Problem::beside(cell, face)));
        }
        return sum;
    }

    Vector vector(int number) {
        vectors_[number].resize(stored_.cells());
        return {Boxes(&own_, 1), Boxes(&stored_, 1), vectors_[number].data(), stored_.cells(),
                &starts_[0]};
    }

    const Problem &problem_;
    Region stored_;
    Region own_{};
    Int starts_[7]{};
    const Int *starts_of_box_ = starts_;
    std::vector<double> entries_;
    std::vector<double> vectors_[4];
    Vector r_;
    Vector spare_;
};

void solve_with_each_backend(const Problem &problem) {
    std::vector<double> expected;
    for (const auto &[name, make_backend] :
         {std::pair("reference", &make_reference_backend), std::pair("simd", &make_simd_backend),
          std::pair("device", &make_device_backend)}) {
        process_context().settings.emulation =
            make_backend == make_device_backend ? Emulation::staged : Emulation::off;
        SlabSystem system(problem);
        Options options;
        options.make_backend = make_backend;
        const Choice chosen = set_up(system.a, options);
        if (chosen.solver == nullptr) {
            abort_job("%s: %s", problem.name, chosen.obstacle);
        }

        Goal goal;
        goal.zero_guess = true;
        chosen.solver->solve(system, goal);
        system.fill_ghosts(system.x);
        const std::vector<double> cycled(system.x.data, system.x.data + system.x.size);
        expected = expected.empty() ? cycled : expected;
        double most = 0, distance = 0;
        for (size_t cell = 0; cell < cycled.size(); ++cell) {
            most = std::max(most, std::abs(expected[cell]));
            distance = std::max(distance, std::abs(cycled[cell] - expected[cell]));
        }

        goal.limit = 30;
        goal.tolerance = 1e-10;
        system.residuals = -1; // the first is that of the zero guess
        const Outcome outcome = chosen.solver->solve(system, goal);
        const int residuals = system.residuals;
        const double residual = system.true_residual();
        if (mpi::rank(mpi::world()) == 0) {
            printf("%s %s %d %d %g %g\n", problem.name, name, outcome.iterations, residuals,
                   residual, distance / most);
        }
    }
}

} // namespace

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    process_context().settings.gather_cells = 4;
    process_context().settings.single_precision = argc > 1;
    for (const Problem &problem : {
             Problem{"constant", {50, 12, 10}, 2},
             Problem{"solid", {98, 10, 7}, 0, {}, false, true},
             Problem{"varying", {17, 15, 13}, 1, {}, true, true},
             Problem{"flat", {51, 30, 1}, 1, {}, true},
             Problem{"periodic", {16, 9, 14}, 0, {16, 0, 14}, true},
             Problem{"odd-period", {15, 12, 9}, 1, {15, 0, 9}},
             Problem{"closed", {16, 14, 12}, 2, {}, true, false, false, 0},
             Problem{"scaled-rows", {16, 14, 12}, 0, {}, true, true, true},
             Problem{"rough", {27, 22, 19}, 2, {}, false, true, false, 2, 3},
             Problem{"rough-below", {32, 30, 24}, 0, {32, 0, 0}, false, false, false, 2, 6},
             Problem{"rough-flat", {45, 33, 1}, 1, {45, 0, 0}, false, false, false, 0, 3},
         }) {
        solve_with_each_backend(problem);
    }
    MPI_Finalize();
    return 0;
}
