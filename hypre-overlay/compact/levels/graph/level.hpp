// SPDX-License-Identifier: Apache-2.0 OR MIT
// A graph level as the cycle reads it. Nodes that can be swept at once form a group, and each
// group's rows are kept in slices of eight, side by side. After the own nodes' places come those of
// the copies, and last one that stays zero.
#pragma once

#include "ep/compact/levels/graph/graph.hpp"
#include "ep/compact/levels/graph/parents.hpp"

namespace hypre_ep::compact {

constexpr int slice_nodes = 8;

// One link of each node in a slice.
struct SliceColumn {
    int other[slice_nodes];
    float conductance[slice_nodes];
};

template <class T>
struct GraphArrays {
    const int *first_column; // of each slice
    const SliceColumn *columns;
    const float *excess;
    const float *inverse; // of the diagonal, or 0
    T *b;
    T *x;
    T *residual;
};

struct Group {
    int first; // these two are places
    int end;
    int colour; // no link between ranks joins two nodes of one colour
};

// Between the owners of some nodes and the ranks that have copies.
struct NodeExchange {
    Parents owned; // of the values in the buffer
    CycleValues buffer;
    Transfer to_copies;
    Transfer to_owners;
};

// A level's aggregates in the graph below it.
struct GraphAggregates {
    Parents of_first; // a graph's nodes, or each block's first aggregate
    Parents of_split; // cells
    NodeExchange exchange;
};

class GraphLevel {
public:
    // Collective. Once the graph has all its copies.
    void arrange(const Graph &graph);
    // By the graph's numbers.
    int place_of(Int node) const {
        return node < static_cast<Int>(places.size()) ? places[node]
                                                      : static_cast<int>(node) + to_copies_;
    }
    // With the nodes' `colours`, only for those of one.
    void plan(const Domain &domain, const NodeCopies &copies, NodeExchange &exchange,
              const Array<int> *colours = nullptr, int colour = 0) const;

    void allocate_doubles();
    template <class T>
    GraphArrays<T> arrays_of() const {
        const float *excess = diagonals_.data();
        const float *inverse = is_bottom ? nullptr : excess + own_places;
        T *b = vectors_.data<T>();
        const ptrdiff_t size = zero_place + 1;
        return {first_column_.data(), columns_.data(), excess, inverse, b, b + size, b + 2 * size};
    }

    Array<Group> groups; // in the order of the way down
    int own_places = 0;
    int zero_place = 0;
    Array<int> places; // of the own nodes and their neighbours; only the set-up needs them
    OwnedList<NodeExchange> ghosts; // by colour
    GraphAggregates restricted;
    // A structured level corrects its ghosts too. Below a graph, `restricted` serves both ways.
    Owned<GraphAggregates> interpolated;
    double nodes = 0; // these three on all ranks
    double links = 0;
    double extra_nodes = 0; // beyond the first of each cell
    bool is_bottom = false; // one rank then has all nodes
    int sweeps = 2;
    int visits = 1; // for each one of the level above
    // The bottom level has no groups, and this in their place.
    device::Values<double> dense_inverse;

private:
    void sort_into_groups(const Graph &graph, const Array<int> &colour_of, int colours);
    void fill_slices(const Graph &graph, bool on_device);

    int to_copies_ = 0; // from their numbers to their places
    device::Values<int> first_column_;
    device::Values<SliceColumn> columns_;
    device::Values<float> diagonals_;
    CycleValues vectors_;
};

} // namespace hypre_ep::compact
