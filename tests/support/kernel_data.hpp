// SPDX-License-Identifier: Apache-2.0 OR MIT
// Random fields and stencil matrices in plain arrays, to test kernels without any of hypre's
// objects.
#pragma once

#include "tests/support/catch.hpp"
#include "tests/support/problem.hpp"

#include "ep/grid/matrix.hpp"
#include "ep/grid/vector.hpp"

#include <cmath>
#include <limits>

using hypre_ep::Region;
using hypre_ep::View;

template <class Visit>
void for_each_index(const Region &region, const Visit &visit) {
    for (int k = region.lo[2]; k <= region.hi[2]; ++k) {
        for (int j = region.lo[1]; j <= region.hi[1]; ++j) {
            for (int i = region.lo[0]; i <= region.hi[0]; ++i) {
                visit(Index{i, j, k});
            }
        }
    }
}

inline Index moved(Index cell, int axis, int to) {
    cell[axis] = to;
    return cell;
}

// With any corner. Rows of 1 to 150 cells take every SIMD width and remainder.
inline Region random_region(Random &random, int most_planes) {
    const int sizes[] = {random.between(1, random.pick({5, 20, 150})), random.between(1, 4),
                         random.between(1, most_planes)};
    Region region{};
    for (int axis = 0; axis < 3; ++axis) {
        region.lo[axis] = random.between(-7, 7);
        region.hi[axis] = region.lo[axis] + sizes[axis] - 1;
    }
    return region;
}

inline size_t place_in(const Region &stored, const Index &cell) {
    size_t place = 0;
    for (int axis = 2; axis >= 0; --axis) {
        place = place * stored.size(axis) + (cell[axis] - stored.lo[axis]);
    }
    return place;
}

// Random values between -1 and 1 on a box and its ghosts.
template <class T>
struct Values {
    Values(Random &random, const Region &cells, int ghosts = 1)
        : box(cells), stored(cells.grown(ghosts)), data(stored.cells()) {
        for (T &value : data) {
            value = static_cast<T>(random.between(-1000, 1000) / 1001.0);
        }
    }

    T &operator[](const Index &cell) { return data.at(place_in(stored, cell)); }
    View<T> view() { return hypre_ep::packed_view(data.data(), stored); }
    hypre_ep::Vector vector() {
        return {{&box, 1}, {&stored, 1}, data.data(), stored.cells(), &start};
    }

    // A copy, with `formula(cell)` in the box.
    template <class Formula>
    Values with(const Formula &formula) const {
        Values copy = *this;
        for_each_index(box, [&](const Index &cell) { copy[cell] = static_cast<T>(formula(cell)); });
        return copy;
    }

    Region box;
    Region stored;
    std::vector<T> data;
    hypre_ep::Int start = 0;
};

// Ghosts are compared too, so a kernel that writes outside its region fails.
template <class T>
void check_equal(const Values<T> &expected, const Values<T> &actual) {
    size_t wrong = 0;
    for (size_t at = 0; at < expected.data.size(); ++at) {
        const T limit = 200 * std::numeric_limits<T>::epsilon();
        wrong += std::abs(expected.data[at] - actual.data[at]) <= limit ? 0 : 1;
    }
    CHECK(wrong == 0);
}

template <class T>
void check_dot(double actual, Values<T> &x, Values<T> &y) {
    double sum = 0;
    double size = 0;
    for_each_index(x.box, [&](const Index &cell) {
        sum += static_cast<double>(x[cell]) * y[cell];
        size += std::abs(x[cell] * y[cell]);
    });
    CHECK(std::abs(actual - sum) <= 200 * std::numeric_limits<T>::epsilon() * size);
}

// The centre and 1 to 26 neighbours, in any order.
template <class T>
struct StencilMatrix {
    StencilMatrix(Random &random, const Region &cells) : box(cells), stored(cells.grown(1)) {
        for_each_index(Region{{-1, -1, -1}, {1, 1, 1}}, [&](const Index &offset) {
            offsets.insert(offsets.begin() + random.between(0, static_cast<int>(offsets.size())),
                           offset);
        });
        for (int drop = random.between(0, 25); drop > 0; --drop) {
            offsets.erase(offsets.begin() + (offsets[0] == Index{} ? 1 : 0));
        }
        for (const Index &offset : offsets) {
            stencil.add({offset[0], offset[1], offset[2]});
            starts.push_back(static_cast<hypre_ep::Int>(data.size()));
            for (const T value : Values<T>(random, cells).data) {
                data.push_back(offset == Index{} ? 3 + value : value);
            }
        }
    }

    double entry(size_t number, const Index &cell) const {
        return data.at(starts[number] + place_in(stored, cell));
    }
    double diagonal(const Index &cell) const {
        return entry(std::find(offsets.begin(), offsets.end(), Index{}) - offsets.begin(), cell);
    }
    double times(Values<T> &x, const Index &cell) const {
        double sum = 0;
        for (size_t number = 0; number < offsets.size(); ++number) {
            const Index &step = offsets[number];
            sum +=
                entry(number, cell) * x[{cell[0] + step[0], cell[1] + step[1], cell[2] + step[2]}];
        }
        return sum;
    }

    hypre_ep::Coefficients<T> coefficients() {
        return {hypre_ep::packed_view(data.data(), stored), starts.data()};
    }
    hypre_ep::Matrix matrix() {
        starts_of_box = starts.data();
        hypre_ep::Matrix view;
        view.grid.boxes = {&box, 1};
        view.stored = {&stored, 1};
        view.stencil = stencil;
        view.data = data.data();
        view.starts = &starts_of_box;
        return view;
    }

    Region box;
    Region stored;
    std::vector<Index> offsets;
    hypre_ep::Stencil stencil;
    std::vector<hypre_ep::Int> starts;
    const hypre_ep::Int *starts_of_box = nullptr;
    std::vector<T> data;
};

// (P coarse)[cell], where an odd cell's weights lie at the coarse index below it.
template <class T>
double interpolated(int axis, Values<T> &below, Values<T> &above, Values<T> &coarse,
                    const Index &cell) {
    const Index low = moved(cell, axis, static_cast<int>(std::floor(cell[axis] / 2.0)));
    if (cell[axis] % 2 == 0) {
        return coarse[low];
    }
    return below[low] * coarse[low] + above[low] * coarse[moved(low, axis, low[axis] + 1)];
}

template <class Test>
void for_each_seed(const Test &test) {
    for (unsigned seed = 0; seed < sample(200); ++seed) {
        CAPTURE(seed);
        Random random(seed);
        test(random);
    }
}
