// SPDX-License-Identifier: Apache-2.0 OR MIT
// The way up is the mirror image of the way down, so the cycle is a symmetric operator. It ends
// with a Gauss-Seidel sweep, which a second visit need not repeat.
#include "ep/compact/cycle/cycle.hpp"

namespace hypre_ep::compact {
namespace {

template <class T>
class Cycle {
public:
    Cycle(const Hierarchy &hierarchy, Operators<T> &operators)
        : levels_(hierarchy.levels), graphs_(hierarchy.graphs), operators_(operators) {}

    void visit(size_t number, bool from_zero) const {
        const Phase phase(number);
        Level &level = *levels_[number];
        const bool has_deep_ghosts = level.layout.has_deep_ghosts;
        T *x = level.arrays_of<T>().x;
        if (has_deep_ghosts && !from_zero) {
            level.ghosts.run(x, x);
        }
        T *smoothed = operators_.descend(level, from_zero);
        // They travel while the coarser levels work.
        if (has_deep_ghosts) {
            level.ghosts.start(smoothed, smoothed, false);
        }
        if (level.split_cells != nullptr) {
            T *values = level.aggregates->values<T>();
            solve_graph(0, values, level.split_cells->residuals.data<T>());
            correct(graphs_[0]->interpolated->of_first, *graphs_[0], values, false);
        } else if (level.aggregates != nullptr) {
            const Level &coarse = *levels_[number + 1];
            level.send_aggregates(coarse, coarse.arrays_of<T>().b);
            for (int done = 0; done < coarse.visits; ++done) {
                visit(number + 1, done == 0);
            }
            level.aggregates->from_coarse.run(coarse.arrays_of<T>().x,
                                              level.aggregates->values<T>());
        }
        if (has_deep_ghosts) {
            level.ghosts.finish<T>();
        }
        if (level.split_cells != nullptr) {
            correct(graphs_[0]->interpolated->of_split, *graphs_[0], smoothed, true);
        }
        operators_.ascend(level, number == 0 && std::is_same_v<T, float>);
    }

private:
    void correct(const Parents &parents, const GraphLevel &coarse, T *x, bool adds) const {
        operators_.interpolate(
            {parents, coarse.arrays_of<T>().x, x, correction_weight(coarse.visits), adds});
    }

    void copy_out(NodeExchange &exchange, T *x) const {
        operators_.interpolate({exchange.owned, x, exchange.buffer.data<T>(), 1, false});
        exchange.to_copies.run(exchange.buffer.data<T>(), x);
    }

    // From the residuals of the level above to its corrections, which it then has in x.
    void solve_graph(size_t number, const T *residuals, const T *of_split) const {
        const Phase phase(levels_.size() + number);
        GraphLevel &level = *graphs_[number];
        GraphAggregates &above = level.restricted;
        const GraphArrays<T> arrays = level.arrays_of<T>();
        operators_.clear(arrays.b, 2 * (level.zero_place + 1)); // and x
        operators_.add_to_parents(above.of_first, residuals, arrays.b);
        operators_.add_to_parents(above.of_split, of_split, arrays.b);
        above.exchange.to_owners.run(arrays.b, above.exchange.buffer.data<T>());
        operators_.add_to_parents(above.exchange.owned, above.exchange.buffer.data<T>(), arrays.b);
        if (number + 1 == graphs_.size()) {
            operators_.solve_bottom(level);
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
        const GraphArrays<T> arrays = level.arrays_of<T>();
        smooth(level, true, from_zero);
        copy_out(*level.ghosts.back(), arrays.x);
        operators_.find_residual(arrays, level.groups.back().first);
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
        const GraphArrays<T> arrays = level.arrays_of<T>();
        const size_t groups = level.groups.size();
        const size_t steps = level.sweeps * groups;
        const auto group_of = [&](size_t step) -> const Group & {
            return level.groups[descends ? step % groups : groups - 1 - step % groups];
        };
        for (size_t step = descends && !from_zero ? 1 : 0; step < steps; ++step) {
            const Group &group = group_of(step);
            if (step > 0 && group.colour != group_of(step - 1).colour) {
                copy_out(*level.ghosts[group_of(step - 1).colour], arrays.x);
            }
            operators_.relax(arrays, group, step == 0 || step + 1 == steps ? 1 : weight,
                             from_zero && step == 0);
        }
    }

    const OwnedList<Level> &levels_;
    const OwnedList<GraphLevel> &graphs_;
    Operators<T> &operators_;
};

} // namespace

template <class T>
void apply_cycle(const Hierarchy &hierarchy, Operators<T> &operators) {
    operators.run_cycle([&] {
        Level &first = *hierarchy.levels[0];
        if (first.layout.has_deep_ghosts) {
            first.ghosts.run(first.arrays_of<T>().b, first.arrays_of<T>().b);
        }
        Cycle<T>(hierarchy, operators).visit(0, true);
    });
}

template void apply_cycle(const Hierarchy &, Operators<float> &);
template void apply_cycle(const Hierarchy &, Operators<double> &);

} // namespace hypre_ep::compact
