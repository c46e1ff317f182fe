// SPDX-License-Identifier: Apache-2.0 OR MIT
// The way up is the mirror image of the way down, so the cycle is a symmetric operator. It ends
// with a Gauss-Seidel sweep, which a second visit need not repeat.
#include "ep/compact/cycle/cycle.hpp"

namespace hypre_ep::compact {
namespace {

class Cycle {
public:
    Cycle(const Hierarchy &hierarchy, Backend &backend)
        : levels_(hierarchy.levels), graphs_(hierarchy.graphs), backend_(backend) {}

    void visit(size_t number, bool from_zero) const {
        const Phase phase(number);
        Level &level = *levels_[number];
        const bool has_deep_ghosts = level.layout.has_deep_ghosts;
        if (has_deep_ghosts && !from_zero) {
            level.ghosts.run(level.arrays.x, level.arrays.x);
        }
        float *smoothed = backend_.descend(level, from_zero);
        // They travel while the coarser levels work.
        if (has_deep_ghosts) {
            level.ghosts.start(smoothed, smoothed, false);
        }
        if (level.split_cells != nullptr) {
            float *values = level.aggregates->values();
            solve_graph(0, values, level.split_cells->residuals.data());
            correct(graphs_[0]->interpolated->of_first, *graphs_[0], values, false);
        } else if (level.aggregates != nullptr) {
            const Level &coarse = *levels_[number + 1];
            level.send_aggregates(coarse, coarse.arrays.b);
            for (int done = 0; done < coarse.visits; ++done) {
                visit(number + 1, done == 0);
            }
            level.aggregates->from_coarse.run(coarse.arrays.x, level.aggregates->values());
        }
        if (has_deep_ghosts) {
            level.ghosts.finish();
        }
        if (level.split_cells != nullptr) {
            correct(graphs_[0]->interpolated->of_split, *graphs_[0], smoothed, true);
        }
        backend_.ascend(level);
    }

private:
    void correct(const Parents &parents, const GraphLevel &coarse, float *x, bool adds) const {
        backend_.interpolate({parents, coarse.arrays.x, x, correction_weight(coarse.visits), adds});
    }

    void copy_out(NodeExchange &exchange, float *x) const {
        backend_.interpolate({exchange.owned, x, exchange.buffer.data(), 1, false});
        exchange.to_copies.run(exchange.buffer.data(), x);
    }

    // From the residuals of the level above to its corrections, which it then has in x.
    void solve_graph(size_t number, const float *residuals, const float *of_split) const {
        const Phase phase(levels_.size() + number);
        GraphLevel &level = *graphs_[number];
        GraphAggregates &above = level.restricted;
        const GraphArrays &arrays = level.arrays;
        backend_.clear(arrays.b, 2 * (level.zero_place + 1)); // and x
        backend_.add_to_parents(above.of_first, residuals, arrays.b);
        backend_.add_to_parents(above.of_split, of_split, arrays.b);
        above.exchange.to_owners.run(arrays.b, above.exchange.buffer.data());
        backend_.add_to_parents(above.exchange.owned, above.exchange.buffer.data(), arrays.b);
        if (number + 1 == graphs_.size()) {
            backend_.solve_bottom(level);
        } else {
            for (int done = 0; done < level.visits; ++done) {
                visit_graph(number, done == 0);
            }
        }
        copy_out(number == 0 ? level.interpolated->exchange : above.exchange, arrays.x);
    }

    void visit_graph(size_t number, bool from_zero) const {
        const GraphLevel &level = *graphs_[number];
        const GraphLevel &coarse = *graphs_[number + 1];
        const GraphArrays &arrays = level.arrays;
        smooth(level, true, from_zero);
        copy_out(*level.ghosts.back(), arrays.x);
        backend_.find_residual(arrays, level.groups.back().first);
        solve_graph(number + 1, arrays.residual, nullptr);
        correct(coarse.restricted.of_first, coarse, arrays.x, true);
        for (size_t colour = 0; colour + 1 < level.ghosts.size(); ++colour) {
            copy_out(*level.ghosts[colour], arrays.x);
        }
        smooth(level, false, false);
    }

    // Sweeps of SOR, with Gauss-Seidel for the first group and the last.
    void smooth(const GraphLevel &level, bool descends, bool from_zero) const {
        const Phase phase(descends ? "Smoothing and restriction" : "Interpolation and smoothing");
        constexpr float weight = 1.2F;
        const size_t groups = level.groups.size();
        const size_t steps = level.sweeps * groups;
        const auto group_of = [&](size_t step) -> const Group & {
            return level.groups[descends ? step % groups : groups - 1 - step % groups];
        };
        for (size_t step = descends && !from_zero ? 1 : 0; step < steps; ++step) {
            const Group &group = group_of(step);
            if (step > 0 && group.colour != group_of(step - 1).colour) {
                copy_out(*level.ghosts[group_of(step - 1).colour], level.arrays.x);
            }
            backend_.relax(level.arrays, group, step == 0 || step + 1 == steps ? 1 : weight,
                           from_zero && step == 0);
        }
    }

    const OwnedList<Level> &levels_;
    const OwnedList<GraphLevel> &graphs_;
    Backend &backend_;
};

} // namespace

void apply_cycle(const Hierarchy &hierarchy, Backend &backend) {
    backend.run_cycle([&] {
        Level &first = *hierarchy.levels[0];
        if (first.layout.has_deep_ghosts) {
            first.ghosts.run(first.arrays.b, first.arrays.b);
        }
        Cycle(hierarchy, backend).visit(0, true);
    });
}

} // namespace hypre_ep::compact
