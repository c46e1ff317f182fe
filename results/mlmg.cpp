// SPDX-License-Identifier: Apache-2.0 OR MIT
// AMReX's MLMG, on OpenMP threads, solves a cube that the mini-app printed on one rank with
// --print-system. Prints the median time of set-up plus the cycles that reach 1e-8 in the two-norm.
// Usage: mlmg DIR SIDE
#include <AMReX_Config.H>
// MLMG does not use it, and conda-forge lacks the headers that it needs.
#undef AMREX_USE_SIMD

#include <AMReX.H>
#include <AMReX_MLABecLaplacian.H>
#include <AMReX_MLMG.H>
#include <AMReX_MultiFab.H>
#include <AMReX_ParmParse.H>
#include <algorithm>
#include <cstdio>
#include <fstream>
#include <string>

using namespace amrex;

namespace {

constexpr double tolerance = 1e-8;
constexpr int rounds = 5;
constexpr int most_cycles = 200;

// A printed matrix has the diagonal and then the lower neighbours along x, y and z.
MultiFab read_printed(const std::string &path, const BoxArray &boxes,
                      const DistributionMapping &owners, int entries) {
    MultiFab field(boxes, owners, entries, 1);
    field.setVal(0);
    const auto values = field.array(0);
    std::ifstream file(path);
    Long count = 0;
    for (std::string line; std::getline(file, line);) {
        int i = 0, j = 0, k = 0, entry = 0;
        double value = 0;
        if (std::sscanf(line.c_str(), "0: (%d, %d, %d; %d) %lf", &i, &j, &k, &entry, &value) == 5 &&
            boxes[0].contains(i, j, k) && entry < entries) {
            values(i, j, k, entry) = value;
            ++count;
        }
    }
    if (count != entries * boxes.numPts()) {
        Abort(path + " is not one symmetric box of that side");
    }
    return field;
}

// The operator on cells of unit size, where a face's coefficient is its coupling.
struct Operator {
    Array<MultiFab, 3> faces;
    Array<LinOpBCType, 3> lower, upper;
};

// A row's sum is that of its open faces' coefficients, which are taken as equal.
Operator operator_of(const MultiFab &matrix) {
    const Box cells = matrix.boxArray()[0];
    const auto a = matrix.const_array(0);
    const auto row_sum = [&](const IntVect &cell) {
        double sum = a(cell, 0);
        for (int axis = 0; axis < 3; ++axis) {
            sum += a(cell, axis + 1) + a(cell + IntVect::TheDimensionVector(axis), axis + 1);
        }
        return sum;
    };
    const auto kind_at = [&](int axis, int index) {
        IntVect middle = cells.bigEnd() / 2;
        middle[axis] = index;
        return row_sum(middle) > 1e-9 * a(middle, 0) ? LinOpBCType::Dirichlet
                                                     : LinOpBCType::Neumann;
    };
    const int last = cells.bigEnd(0);
    Operator result;
    for (int axis = 0; axis < 3; ++axis) {
        result.lower[axis] = kind_at(axis, 0);
        result.upper[axis] = kind_at(axis, last);
    }
    const auto open_faces = [&](const IntVect &cell) {
        int count = 0;
        for (int axis = 0; axis < 3; ++axis) {
            count += cell[axis] == 0 && result.lower[axis] == LinOpBCType::Dirichlet;
            count += cell[axis] == last && result.upper[axis] == LinOpBCType::Dirichlet;
        }
        return std::max(count, 1);
    };
    for (int axis = 0; axis < 3; ++axis) {
        const BoxArray boxes = convert(matrix.boxArray(), IntVect::TheDimensionVector(axis));
        result.faces[axis].define(boxes, matrix.DistributionMap(), 1, 0);
        const auto faces = result.faces[axis].array(0);
        LoopOnCpu(boxes[0], [&](int i, int j, int k) {
            const IntVect face(i, j, k), cell = min(face, cells.bigEnd());
            const bool is_inner = face[axis] > 0 && face[axis] <= last;
            faces(face) = is_inner ? -a(face, axis + 1) : row_sum(cell) / open_faces(cell);
        });
    }
    return result;
}

// Returns the seconds of set-up and solve.
double solve(const Operator &op, const MultiFab &b, MultiFab &x, int cycles) {
    const Box cells = b.boxArray()[0];
    const double side = cells.length(0);
    const Geometry geometry(cells, RealBox({0, 0, 0}, {side, side, side}), 0, {0, 0, 0});
    x.setVal(0);
    const double start = second();
    MLABecLaplacian laplacian({geometry}, {b.boxArray()}, {b.DistributionMap()});
    laplacian.setMaxOrder(2);
    laplacian.setDomainBC(op.lower, op.upper);
    laplacian.setDomainBCLoc({0.5, 0.5, 0.5}, {0.5, 0.5, 0.5}); // p = 0 in the cell beyond
    laplacian.setLevelBC(0, nullptr);
    laplacian.setScalars(0, 1);
    laplacian.setBCoeffs(0, GetArrOfConstPtrs(op.faces));
    MLMG mlmg(laplacian);
    mlmg.setVerbose(0);
    mlmg.setFixedIter(cycles);
    mlmg.solve({&x}, {&b}, 0, 0);
    return second() - start;
}

// By the printed matrix, so a wrong translation cannot pass.
double relative_residual(const MultiFab &matrix, const MultiFab &b, MultiFab &x) {
    x.setBndry(0);
    const auto a = matrix.const_array(0), rhs = b.const_array(0), p = x.const_array(0);
    double r_squared = 0;
    LoopOnCpu(b.boxArray()[0], [&](int i, int j, int k) {
        const IntVect cell(i, j, k);
        double r = rhs(cell) - a(cell, 0) * p(cell);
        for (int axis = 0; axis < 3; ++axis) {
            const IntVect step = IntVect::TheDimensionVector(axis);
            r -= a(cell, axis + 1) * p(cell - step) + a(cell + step, axis + 1) * p(cell + step);
        }
        r_squared += r * r;
    });
    return std::sqrt(r_squared) / b.norm2();
}

int measure(const std::string &folder, int side) {
    const BoxArray boxes(Box(IntVect(0), IntVect(side - 1)));
    const DistributionMapping owners(boxes);
    const MultiFab matrix = read_printed(folder + "/A.00000", boxes, owners, 4);
    const MultiFab b = read_printed(folder + "/b.00000", boxes, owners, 1);
    const Operator op = operator_of(matrix);
    MultiFab x(boxes, owners, 1, 1);
    const auto suffices = [&](int cycles) {
        solve(op, b, x, cycles);
        return relative_residual(matrix, b, x) <= tolerance;
    };
    int too_few = 0, enough = 13;
    for (; !suffices(enough); enough *= 2) {
        too_few = enough;
        if (enough >= most_cycles) {
            std::printf("%d cycles leave %.1e\n", enough, relative_residual(matrix, b, x));
            return 1;
        }
    }
    while (enough - too_few > 1) {
        const int middle = (too_few + enough) / 2;
        (suffices(middle) ? enough : too_few) = middle;
    }
    Array<double, rounds> seconds{};
    std::generate(seconds.begin(), seconds.end(), [&] { return solve(op, b, x, enough); });
    std::sort(seconds.begin(), seconds.end());
    std::printf("%d cycles, %.3f s (%.3f-%.3f), residual %.1e\n", enough, seconds[rounds / 2],
                seconds.front(), seconds.back(), relative_residual(matrix, b, x));
    return 0;
}

} // namespace

int main(int count, char **words) {
    if (count != 3 || std::atoi(words[2]) < 2) {
        std::fputs("usage: mlmg DIR SIDE\n", stderr);
        return 2;
    }
    int no_arguments = 1;
    Initialize(no_arguments, words, false, MPI_COMM_WORLD,
               [] { ParmParse("tiny_profiler").add("enabled", false); });
    const int status = measure(words[1], std::atoi(words[2]));
    Finalize();
    return status;
}
