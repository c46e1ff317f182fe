// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "tests/support/problem.hpp"

#include <cmath>
#include <cstdint>
#include <sstream>

namespace {

// In [0, 1).
double scramble(uint64_t a, uint64_t b) {
    uint64_t bits = (a * 0x9E3779B97F4A7C15ULL + b + 1) * 0xBF58476D1CE4E5B9ULL;
    bits = (bits ^ bits >> 31) * 0x94D049BB133111EBULL;
    return static_cast<double>(bits >> 11) * 0x1p-53;
}

int axes_moved(const Index &offset) {
    return std::abs(offset[0]) + std::abs(offset[1]) + std::abs(offset[2]);
}

Box neighbourhood(int ndim) {
    return {{-1, ndim > 1 ? -1 : 0, ndim > 2 ? -1 : 0}, {1, ndim > 1 ? 1 : 0, ndim > 2 ? 1 : 0}};
}

} // namespace

void cut(Random &random, const Box &box, int depth, int ndim, std::vector<Box> &boxes) {
    const int axis = random.between(0, ndim - 1);
    if (depth == 0 || box.size(axis) == 1) {
        boxes.push_back(box);
        return;
    }
    Box low = box;
    Box high = box;
    low.upper[axis] = random.between(box.lower[axis], box.upper[axis] - 1);
    high.lower[axis] = low.upper[axis] + 1;
    cut(random, low, depth - 1, ndim, boxes);
    cut(random, high, depth - 1, ndim, boxes);
}

std::vector<Index> Problem::offsets() const {
    if (!stencil.empty()) {
        return stencil;
    }
    const Box all = neighbourhood(ndim);
    std::vector<Index> stored;
    all.for_each([&](const Index &offset) {
        if (axes_moved(offset) <= reach &&
            (!symmetric || all.offset(offset) <= all.offset({0, 0, 0}))) {
            stored.push_back(offset);
        }
    });
    return stored;
}

void Problem::mark_cells() {
    in_grid_.assign(bounds.cells(), false);
    for (const Box &box : boxes) {
        box.for_each([&](const Index &cell) { in_grid_[bounds.offset(cell)] = true; });
    }
}

Index Problem::beside(const Index &cell, const Index &offset) const {
    Index other{};
    for (int axis = 0; axis < 3; ++axis) {
        other[axis] = cell[axis] + offset[axis];
        if (period[axis] > 0) {
            other[axis] = bounds.lower[axis] +
                          (other[axis] - bounds.lower[axis] + period[axis]) % period[axis];
        }
    }
    return other;
}

void Problem::for_each_entry(
    const Index &cell,
    const std::function<void(const Index &, const Index &, double)> &visit) const {
    neighbourhood(ndim).for_each([&](const Index &offset) {
        if (const Index other = beside(cell, offset); bounds.contains(other)) {
            visit(other, offset, coefficient(cell, offset));
        }
    });
}

bool Problem::is_solid(const Index &cell) const {
    const Index block{cell[0] >> 1, cell[1] >> 1, cell[2] >> 1};
    const auto from_middle = [&](int axis) {
        return cell[axis] - (bounds.lower[axis] + bounds.upper[axis]) / 2.0;
    };
    return (ball > 0 && std::hypot(from_middle(0), from_middle(1), from_middle(2)) < ball) ||
           (solid_one_in > 0 &&
            scramble(seed + 3, block[0] + 1000 * block[1] + 1000000 * block[2]) * solid_one_in < 1);
}

double Problem::conductivity(const Index &cell) const {
    const Index at{cell[0] - bounds.lower[0], cell[1] - bounds.lower[1], cell[2] - bounds.lower[2]};
    const auto draw = [&](int a, int b, int c) {
        return scramble(seed + 4, a + 1000 * b + 1000000 * c);
    };
    const auto from_centre = [&](int axis) { return axis < ndim ? at[axis] % 7 - 3 : 0; };
    switch (jumps) {
    case Jumps::blocks:
        return std::pow(jump, draw(at[0] / 5, at[1] / 3, at[2] / 4));
    case Jumps::sheets:
        return draw(at[seed % ndim], 0, 0) < 0.2 ? jump : 1;
    case Jumps::drops:
        return std::hypot(from_centre(0), from_centre(1), from_centre(2)) < 2.5 ? jump : 1;
    case Jumps::channels:
        return draw(0, at[1], at[2]) < 0.1 ? jump : 1;
    case Jumps::speckles:
        return draw(at[0], at[1], at[2]) < 0.2 ? jump : 1;
    default:
        return 1;
    }
}

double Problem::width(int axis, int index) const {
    const int third = bounds.size(axis) / 3;
    return std::pow(growth, std::max({0, bounds.lower[axis] + third - index,
                                      index + third - bounds.upper[axis]}));
}

// The area of the face between two cells, over their distance.
double Problem::shape_factor(const Index &cell, const Index &offset) const {
    const Index other = beside(cell, offset);
    double factor = 1;
    for (int axis = 0; axis < ndim; ++axis) {
        const double middle = (cell[axis] + other[axis]) / 2.0 - bounds.lower[axis];
        const double mean = std::pow(grading, middle / std::max(1, bounds.size(axis) - 1)) *
                            (width(axis, cell[axis]) + width(axis, other[axis])) / 2;
        factor *= offset[axis] != 0 ? 1 / mean : mean;
    }
    return factor;
}

// The same seen from either end.
double Problem::coupling(const Index &cell, const Index &offset) const {
    const Index other = beside(cell, offset);
    double weight = axes_moved(offset) == 1 ? 1 : 0.1;
    for (int axis = 0; axis < 3; ++axis) {
        weight *= offset[axis] != 0 ? strength[axis] : 1;
    }
    const auto is_entry = [&](const Index &entry) {
        return entry == offset || entry == Index{-offset[0], -offset[1], -offset[2]};
    };
    if ((!stencil.empty() && std::none_of(stencil.begin(), stencil.end(), is_entry)) ||
        axes_moved(offset) > reach || offset == Index{} || (other == cell && !self_coupled) ||
        is_solid(cell) || is_solid(other)) {
        return 0;
    }
    if (std::any_of(rooms.begin(), rooms.end(),
                    [&](const Box &room) { return room.contains(cell) != room.contains(other); })) {
        return 0;
    }
    if (!bounds.contains(other) || !in_grid_[bounds.offset(other)]) {
        return weight * outward;
    }
    if (grading != 1 || growth != 1) {
        weight *= shape_factor(cell, offset);
    }
    if (jumps != Jumps::none) {
        weight *= 2 / (1 / conductivity(cell) + 1 / conductivity(other));
    }
    return weight *
           (uniform ? 1 : 0.5 + scramble(seed, bounds.offset(cell) + bounds.offset(other)));
}

// What the row has on top of the symmetric coupling.
double Problem::one_way_coupling(const Index &cell, const Index &offset) const {
    if ((advection == 0 && !third_order_wall) || offset[1] != 0 || offset[2] != 0) {
        return 0;
    }
    const double flow = advection * std::cos(6.0 * (cell[1] - bounds.lower[1]) / bounds.size(1));
    const bool is_at_wall = third_order_wall && cell[0] == bounds.lower[0] && offset[0] == 1;
    return coupling(cell, offset) *
           (std::max(0.0, -offset[0] * flow) +
            (is_at_wall ? 0.25 + 0.2 * scramble(seed + 8, bounds.offset(cell)) : 0));
}

double Problem::diagonal(const Index &cell) const {
    double centre = shift + one_way_coupling(cell, {-1, 0, 0}) + one_way_coupling(cell, {1, 0, 0});
    if (cell[0] == bounds.lower[0]) {
        centre += penalty + (third_order_wall ? 3 * coupling(cell, {1, 0, 0}) : 0);
    } else if (penalty > 0 && scramble(seed + 9, bounds.offset(cell)) < 0.005) {
        centre += penalty;
    }
    if (constant == ConstantEntries::couplings) {
        centre *= 1 + scramble(seed + 7, bounds.offset(cell));
    }
    neighbourhood(ndim).for_each([&](const Index &towards) { centre += coupling(cell, towards); });
    return centre == 0 || is_solid(cell) ? solid_diagonal : centre;
}

double Problem::coefficient(const Index &cell, const Index &offset) const {
    for (int axis = 0; fixed_walls && axis < ndim; ++axis) {
        if (bounds.size(axis) > 2 &&
            (cell[axis] == bounds.lower[axis] || cell[axis] == bounds.upper[axis])) {
            return axes_moved(offset) > 0 ? 0 : matrix_scale * solid_diagonal;
        }
    }
    const double value = matrix_scale * (axes_moved(offset) > 0 ? -coupling(cell, offset) -
                                                                      one_way_coupling(cell, offset)
                                                                : diagonal(cell));
    switch (row_scale) {
    case RowScale::volume:
        if (growth != 1) {
            return value / width(0, cell[0]) / width(1, cell[1]) / width(2, cell[2]);
        }
        return value / (0.2 + scramble(seed + 5, cell[0])) / (0.2 + scramble(seed + 6, cell[1]));
    case RowScale::diagonal:
        return value / diagonal(cell);
    default:
        return value;
    }
}

double Problem::rhs(const Index &cell) const {
    const auto noise = [&](long long place) { return scramble(seed + 1, place % bounds.cells()); };
    if (rhs_in_range) {
        double product = 0;
        for_each_entry(cell, [&](const Index &other, const Index &, double value) {
            product += value / matrix_scale * noise(bounds.offset(other));
        });
        return rhs_scale * product;
    }
    // A singular system's must sum to zero.
    return rhs_scale * (rhs_offset + noise(bounds.offset(cell)) -
                        (shift > 0 ? 0.4 : noise(bounds.offset(cell) + 1)));
}
double Problem::true_residual(const std::vector<double> &x) const {
    double r_squared = 0;
    double b_squared = 0;
    for (const Box &box : boxes) {
        box.for_each([&](const Index &cell) {
            double r = rhs(cell);
            b_squared += r * r;
            for_each_entry(cell, [&](const Index &other, const Index &, double value) {
                r -= value * x[bounds.offset(other)];
            });
            r_squared += r * r;
        });
    }
    return r_squared == 0 ? 0 : std::sqrt(r_squared / b_squared);
}

double Problem::guess(const Index &cell) const {
    return zero_guess ? 0 : guess_scale * scramble(seed + 2, bounds.offset(cell));
}

std::string Problem::describe() const {
    std::ostringstream text;
    text << "seed " << seed << ": " << ndim << "D, " << bounds.size(0) << "x" << bounds.size(1)
         << "x" << bounds.size(2) << " from " << bounds.lower[0] << "," << bounds.lower[1] << ","
         << bounds.lower[2] << " in " << boxes.size() << " boxes, period " << period[0] << ","
         << period[1] << "," << period[2] << ", reach " << reach << ", symmetric " << symmetric
         << ", constant " << static_cast<int>(constant) << ", solver " << static_cast<int>(solver)
         << " with " << static_cast<int>(preconditioner) << ", relax " << relax_type << ", rap "
         << rap_type << ", skip " << skip << ", V(" << npre << "," << npost << "), zero guess "
         << zero_guess << ", shift " << shift << ", uniform " << uniform << ", strength "
         << strength[0] << "," << strength[1] << "," << strength[2] << ", solids " << solid_one_in
         << ", scale " << matrix_scale << ", iterations " << max_iterations << ", jumps "
         << static_cast<int>(jumps) << " of " << jump << ", grading " << grading << ", growth "
         << growth << ", penalty " << penalty << ", wall " << third_order_wall << ", fixed "
         << fixed_walls << ", advection " << advection << ", in range " << rhs_in_range
         << ", wrapped " << wraps_preconditioner << ", cycles " << preconditioner_cycles
         << ", rows " << static_cast<int>(row_scale) << ", tolerance " << tolerance << ", early "
         << static_cast<int>(early_matrix) << "," << static_cast<int>(early_vectors) << " on "
         << early_ranks << ", twin " << twin_grid << ", by number " << by_box_number
         << ", idle skip " << idle_ranks_skip << ", logging on " << logging_ranks << ", asking on "
         << asking_ranks;
    return text.str();
}

Problem random_grid(unsigned seed, int ndim, int longest_side) {
    Random random(seed);
    Problem problem;
    problem.seed = seed;
    problem.ndim = ndim;
    for (int axis = 0; axis < ndim; ++axis) {
        const bool periodic = random.one_in(4);
        const int side = random.one_in(8) && axis > 0   ? 1
                         : periodic && random.one_in(2) ? random.pick({4, 8, 16})
                                                        : random.between(3, longest_side);
        problem.bounds.lower[axis] = random.between(-12, 6);
        problem.bounds.upper[axis] = problem.bounds.lower[axis] + side - 1;
        problem.period[axis] = periodic ? side : 0;
        // Axes that tie would let rounding pick PFMG's hierarchy.
        problem.strength[axis] = 0.3 + scramble(seed, axis);
    }

    std::vector<Box> pieces;
    cut(random, problem.bounds, random.between(0, 5), ndim, pieces);
    const bool holes = random.one_in(3);
    const bool scattered = random.one_in(3);
    const int busy_ranks = random.between(1, test_ranks);
    const int first_rank = random.between(0, test_ranks - 1);
    for (size_t i = 0; i < pieces.size(); ++i) {
        if (i == 0 || !holes || !random.one_in(4)) {
            const int share = scattered ? random.between(0, busy_ranks - 1)
                                        : static_cast<int>(i * busy_ranks / pieces.size());
            problem.boxes.push_back(pieces[i]);
            problem.owners.push_back((first_rank + share) % test_ranks);
        }
    }
    problem.symmetric = random.one_in(2);
    problem.mark_cells();
    return problem;
}

Problem random_problem(unsigned seed) {
    Random random(~seed);
    const int ndim = random.pick({1, 2, 2, 3, 3, 3});
    Problem problem = random_grid(seed, ndim, ndim == 3 ? 18 : 60);
    problem.zero_guess = random.one_in(2);

    // Multigrid needs two dimensions, and SMG needs periods that are powers of two.
    Method inner =
        random.pick({Method::pfmg, Method::pfmg, Method::pfmg, Method::smg, Method::jacobi});
    const bool periodic = problem.period != Index{};
    if (ndim == 1 || (periodic && inner != Method::pfmg)) {
        inner = Method::jacobi;
    }
    problem.solver = random.pick(
        {inner, inner, Method::pcg, Method::pcg, Method::gmres, Method::bicgstab, Method::hybrid});
    problem.preconditioner = problem.solver == inner ? Method::none
                             : random.one_in(8)      ? Method::diagonal
                                                     : inner;

    if (inner == Method::pfmg) {
        problem.reach = random.between(1, ndim);
        problem.relax_type = random.between(0, problem.reach == 1 ? 3 : 1);
        problem.rap_type = problem.reach == 1 ? random.between(0, 1) : 0;
        problem.skip = random.between(0, 1);
        problem.npre = problem.npost = random.between(1, 2);
    }
    return problem;
}

Problem random_pfmg_problem(unsigned seed) {
    Random random(~seed);
    const int ndim = random.pick({2, 3, 3});
    Problem problem = random_grid(seed, ndim, ndim == 2 ? 90 : random.pick({12, 20, 40}));
    problem.solver =
        random.pick({Method::pfmg, Method::pfmg, Method::pcg, Method::pcg, Method::gmres});
    problem.preconditioner = problem.solver == Method::pfmg ? Method::none : Method::pfmg;
    problem.zero_guess = random.one_in(2);
    problem.tolerance = random.pick({1e-2, 1e-7});
    problem.reach = random.one_in(2) ? 1 : random.between(1, ndim);
    problem.relax_type = random.between(0, problem.reach == 1 ? 3 : 1);
    problem.jacobi_weight = random.one_in(4) ? 0.7 : 0;
    problem.rap_type = problem.reach == 1 ? random.between(0, 1) : 0;
    problem.skip = random.between(0, 1);
    problem.npre = random.between(problem.solver == Method::pcg ? 1 : 0, 3);
    problem.npost =
        problem.solver == Method::pcg ? problem.npre : random.between(problem.npre == 0 ? 1 : 0, 3);
    problem.max_levels = random.one_in(6) ? random.between(2, 4) : 0;
    problem.rel_change = random.one_in(3);
    problem.two_norm = !random.one_in(3);
    problem.recompute_residual = random.one_in(4);
    return problem;
}

Problem cube_problem(int side) {
    Problem problem;
    problem.bounds = {{0, 0, 0}, {side - 1, side - 1, side - 1}};
    problem.strength = {1, 0.8, 0.6};
    Box{{0, 0, 0}, {3, 3, 3}}.for_each([&](const Index &place) {
        Box box;
        for (int axis = 0; axis < 3; ++axis) {
            box.lower[axis] = side * place[axis] / 4;
            box.upper[axis] = side * (place[axis] + 1) / 4 - 1;
        }
        problem.boxes.push_back(box);
        problem.owners.push_back(place[2]);
    });
    problem.mark_cells();
    return problem;
}
