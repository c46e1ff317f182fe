// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/problem/singular_parts.hpp"

#include <map>
#include <mpi.h>
#include <numeric>
#include <set>

namespace miniapp {
namespace {

using Pattern = ModelEquation::Pattern;

// Two pieces that are coupled. A piece is a connected set of one patch's cells.
using Edge = std::array<int, 2>;

// All pieces with a dominant row are taken as this one, since none of them can be singular.
constexpr int regular = 0;

template <class Visit>
void for_each_coupled(const Pattern &pattern, const Index &cell, const Visit &visit) {
    for (int axis = 0; axis < 3; ++axis) {
        for (int side = 0; side < 2; ++side) {
            if (pattern.coupled[axis][side]) {
                Index neighbour = cell;
                neighbour[axis] += 2 * side - 1;
                visit(neighbour);
            }
        }
    }
}

// Returns each cell's piece. Those that are not `regular` take the numbers after `last`.
std::vector<int> find_pieces(const Box &box, const std::vector<Pattern> &patterns, int &last) {
    std::vector<int> pieces(box.cells(), -1);
    std::vector<Index> pending;
    const auto flood = [&](const Index &start, int piece) {
        const auto reach = [&](const Index &cell) {
            if (box.contains(cell) && pieces[box.offset(cell)] < 0) {
                pieces[box.offset(cell)] = piece;
                pending.push_back(cell);
            }
        };
        for (reach(start); !pending.empty();) {
            const Index cell = pending.back();
            pending.pop_back();
            for_each_coupled(patterns[box.offset(cell)], cell, reach);
        }
    };
    box.for_each([&](const Index &cell) {
        if (patterns[box.offset(cell)].is_dominant) {
            flood(cell, regular);
        }
    });
    box.for_each([&](const Index &cell) {
        if (pieces[box.offset(cell)] < 0) {
            flood(cell, ++last);
        }
    });
    return pieces;
}

std::vector<Edge> edges_between_patches(const std::vector<Patch> &patches,
                                        const std::vector<std::vector<Pattern>> &patterns,
                                        const std::vector<std::vector<int>> &pieces,
                                        const HaloExchange &halo) {
    std::vector<std::vector<double>> with_ghosts;
    for (size_t patch = 0; patch < patches.size(); ++patch) {
        const Box stored = patches[patch].with_ghosts();
        std::vector<double> &values = with_ghosts.emplace_back(stored.cells());
        auto piece = pieces[patch].begin();
        patches[patch].box.for_each(
            [&](const Index &cell) { values[stored.offset(cell)] = *piece++; });
    }
    halo.fill([&](size_t patch) { return with_ghosts[patch].data(); });

    std::set<Edge> edges;
    for (size_t patch = 0; patch < patches.size(); ++patch) {
        const Box &box = patches[patch].box;
        const Box stored = patches[patch].with_ghosts();
        box.for_each([&](const Index &cell) {
            const int piece = pieces[patch][box.offset(cell)];
            for_each_coupled(patterns[patch][box.offset(cell)], cell, [&](const Index &neighbour) {
                const auto other = static_cast<int>(with_ghosts[patch][stored.offset(neighbour)]);
                if (other < piece) {
                    edges.insert({other, piece});
                }
            });
        });
    }
    return {edges.begin(), edges.end()};
}

std::vector<Edge> gather_from_all(const std::vector<Edge> &own) {
    int processes = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &processes);
    const auto count = static_cast<int>(own.size());
    std::vector<int> counts(processes);
    MPI_Allgather(&count, 1, MPI_INT, counts.data(), 1, MPI_INT, MPI_COMM_WORLD);
    std::vector<int> starts(processes + 1);
    std::partial_sum(counts.begin(), counts.end(), starts.begin() + 1);
    std::vector<Edge> all(starts.back());
    MPI_Allgatherv(own.data(), count, MPI_2INT, all.data(), counts.data(), starts.data(), MPI_2INT,
                   MPI_COMM_WORLD);
    return all;
}

// For each piece up to `last`, its singular part, counted from 0, or else -1.
std::vector<int> join_pieces(int last, const std::vector<Edge> &edges) {
    std::vector<int> parent(last + 1);
    std::iota(parent.begin(), parent.end(), 0);
    const auto root_of = [&](int piece) {
        while (parent[piece] != piece) {
            piece = parent[piece] = parent[parent[piece]];
        }
        return piece;
    };
    for (const Edge &edge : edges) {
        const int first = root_of(edge[0]);
        const int second = root_of(edge[1]);
        parent[std::max(first, second)] = std::min(first, second);
    }
    std::vector<int> parts(last + 1, -1);
    for (int piece = regular + 1, count = 0; piece <= last; ++piece) {
        parts[piece] = root_of(piece) == piece ? count++ : parts[root_of(piece)];
    }
    return parts;
}

} // namespace

template <class Value>
std::vector<double> SingularParts::sums(const std::vector<Patch> &patches,
                                        const Value &value) const {
    std::vector<double> totals(count());
    for (size_t patch = 0; patch < part_of_.size(); ++patch) {
        std::map<int, long double> own;
        auto part = part_of_[patch].begin();
        patches[patch].box.for_each([&](const Index &cell) {
            if (*part >= 0) {
                own[*part] += value(patches[patch], cell);
            }
            ++part;
        });
        for (const auto &[number, sum] : own) {
            totals[number] += static_cast<double>(sum);
        }
    }
    MPI_Allreduce(MPI_IN_PLACE, totals.data(), static_cast<int>(totals.size()), MPI_DOUBLE, MPI_SUM,
                  MPI_COMM_WORLD);
    return totals;
}

SingularParts::SingularParts(const ModelEquation &equation, const std::vector<Patch> &patches,
                             const HaloExchange &halo) {
    std::vector<std::vector<Pattern>> patterns;
    std::vector<std::vector<int>> pieces;
    pieces.reserve(patches.size());
    int own = 0;
    for (const Patch &patch : patches) {
        pieces.push_back(
            find_pieces(patch.box, patterns.emplace_back(equation.patterns(patch.box)), own));
    }
    int up_to_own = 0;
    int total = 0;
    MPI_Scan(&own, &up_to_own, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    MPI_Allreduce(&own, &total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    const auto renumber = [&](const auto &number_of) {
        for (std::vector<int> &numbers : pieces) {
            std::transform(numbers.begin(), numbers.end(), numbers.begin(), number_of);
        }
    };
    renumber([&](int piece) { return piece == regular ? regular : piece + up_to_own - own; });

    const std::vector<int> parts =
        join_pieces(total, gather_from_all(edges_between_patches(patches, patterns, pieces, halo)));
    cells_.resize(*std::max_element(parts.begin(), parts.end()) + 1);
    if (!cells_.empty()) {
        renumber([&](int piece) { return parts[piece]; });
        part_of_ = std::move(pieces);
        cells_ = sums(patches, [](const Patch &, const Index &) { return 1; });
    }
}

void SingularParts::remove_means(std::vector<Patch> &patches) const {
    const std::vector<double> totals = sums(patches, [](const Patch &patch, const Index &cell) {
        return patch.rhs[patch.box.offset(cell)];
    });
    for (size_t patch = 0; patch < part_of_.size(); ++patch) {
        auto value = patches[patch].rhs.begin();
        for (const int part : part_of_[patch]) {
            *value++ -= part < 0 ? 0 : totals[part] / cells_[part];
        }
    }
}

double SingularParts::squares_of_means(const std::vector<Patch> &patches) const {
    const std::vector<double> totals = sums(patches, [](const Patch &patch, const Index &cell) {
        return patch.solution[patch.with_ghosts().offset(cell)];
    });
    return std::inner_product(totals.begin(), totals.end(), cells_.begin(), 0.0, std::plus(),
                              [](double total, double cells) { return total * total / cells; });
}

} // namespace miniapp
