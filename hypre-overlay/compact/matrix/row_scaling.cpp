// SPDX-License-Identifier: Apache-2.0 OR MIT
// Cells form trees along their lower couplings. The trees are joined within each rank, and the sets
// that result are joined on all ranks alike.
#include "ep/compact/matrix/row_scaling.hpp"

#include "ep/compact/levels/transfer.hpp"

#include <cmath>

namespace hypre_ep::compact {
namespace {

// Beyond this, a weight may only grow from a convection term.
constexpr double most_weight = 0x1p40;
// A float holds a set's number exactly.
constexpr Int most_sets = 1 << 24;

struct Agreement {
    bool operator()(double a, double b) const {
        return std::abs(a - b) <= tolerance * std::max(a, b);
    }

    double tolerance;
};

// factor(first) first_face = factor(second) second_face
struct Link {
    Int first;
    Int second;
    double first_face;
    double second_face;
};

// A union-find structure in which each node has a factor.
class Sets {
public:
    Int add() {
        nodes_.push_back({size(), 1});
        return size() - 1;
    }
    Int size() const { return static_cast<Int>(nodes_.size()); }

    struct Node {
        Int parent;
        double factor; // over the parent's
    };

    Node root_of(Int node) {
        Node root = nodes_[node];
        while (nodes_[root.parent].parent != root.parent) {
            root = {nodes_[root.parent].parent, root.factor * nodes_[root.parent].factor};
        }
        return nodes_[node] = root;
    }

    // Returns whether the link is consistent with the earlier ones.
    bool join(const Link &link, const Agreement &agree) {
        const Node first = root_of(link.first);
        const Node second = root_of(link.second);
        const double faces[] = {first.factor * link.first_face, second.factor * link.second_face};
        if (first.parent == second.parent || !(faces[0] > 0 && faces[1] > 0)) {
            return agree(faces[0], faces[1]);
        }
        if (first.parent < second.parent) {
            nodes_[second.parent] = {first.parent, faces[0] / faces[1]};
        } else {
            nodes_[first.parent] = {second.parent, faces[1] / faces[0]};
        }
        return faces[0] < most_weight * faces[1] && faces[1] < most_weight * faces[0];
    }

private:
    Array<Node> nodes_;
};

class RowScaling {
public:
    RowScaling(const MatrixRows &rows, Real scale, double tolerance, Field<Real> &weights)
        : rows_(rows), layout_(rows.layout), scale_(-scale), agree_{tolerance}, weights_(weights) {
        const auto with_lower_ghosts = [](const Region &cells) {
            return cells.hull(cells.moved({1, 1, 1}, -1));
        };
        const auto same = [](const Region &cells) { return cells; };
        storage_.allocate(layout_, same, with_lower_ghosts, 4, false, false);
        storage_.advise_huge_pages(0, 4);
        ghosts_.plan(layout_, {layout_, storage_, same}, {layout_, storage_, with_lower_ghosts});
        weights.allocate(rows.boxes.size(), [&](size_t box) { return rows.boxes[box].cells; });
    }

    bool find() {
        for (size_t box = 0; box < storage_.boxes.size(); ++box) {
            rows_.for_each_part(box, storage_.boxes[box].cells,
                                [&](const RowPart &part) { grow_trees(box, part); });
        }
        Array<Int> own;
        Array<Int> counts;
        Array<Int> numbers(trees_.size());
        own.push_back(0);
        for (Int tree = 1; tree < trees_.size(); ++tree) {
            numbers[tree] = trees_.root_of(tree).parent == tree ? ++own[0] : 0;
        }
        own[0] = is_consistent_ ? own[0] : most_sets;
        gather_from_all(own, layout_.comm, counts);
        Sets sets;
        Int before = 0;
        long long total = 1;
        for (Int rank = 0; rank < static_cast<Int>(counts.size()); ++rank) {
            before = rank == layout_.self ? static_cast<Int>(total - 1) : before;
            total += counts[rank];
            if (total >= most_sets) {
                return false;
            }
        }
        while (sets.size() < total) {
            sets.add();
        }
        move_to_roots(trees_, [&](Int root) { return root == 0 ? 0 : before + numbers[root]; });

        Array<Link> links;
        Array<Link> all;
        find_links(links);
        gather_from_all(links, layout_.comm, all);
        if (!std::all_of(all.begin(), all.end(),
                         [&](const Link &link) { return sets.join(link, agree_); })) {
            return false;
        }
        move_to_roots(sets, [](Int root) { return root; });
        return true;
    }

private:
    // Each cell's tree or set, which is 0 if it has no neighbours, and its weighted upper faces.
    float *set_of() const { return storage_.array(3); }
    float *upper_face(int axis) const { return storage_.array(axis); }

    void grow_trees(size_t box, const RowPart &part) {
        const StoredBox &stored = storage_.boxes[box];
        const auto [i, j, k] = part.first;
        const View<Real> &view = weights_[box];
        const ptrdiff_t weight_stride[] = {1, view.row, view.plane};
        if (trees_.size() == 0) {
            trees_.add();
        }
        for (Int m = 0; m < part.length && is_consistent_; ++m) {
            const ptrdiff_t at = stored.number(i + m, j, k);
            Real *weight = view.at(i + m, j, k);
            Int tree = 0;
            double faces = 0;
            *weight = 1;
            for (int axis = 0; axis < 3; ++axis) {
                const double own = scale_ * part.coupling[axis][0][m];
                faces += own + scale_ * part.coupling[axis][1][m];
                if (part.first[axis] + (axis == 0 ? m : 0) == stored.cells.lo[axis]) {
                    continue;
                }
                const ptrdiff_t below = at - stored.stride[axis];
                const double other = double{upper_face(axis)[below]} * weight[-weight_stride[axis]];
                const auto other_tree = static_cast<Int>(set_of()[below]);
                if (tree == 0 && own > 0 && other > 0) {
                    tree = other_tree;
                    is_consistent_ &= other < most_weight * own && own < most_weight * other;
                    *weight = is_consistent_ ? static_cast<Real>(other / own) : 1;
                } else if (tree == other_tree || tree == 0 || other_tree == 0) {
                    is_consistent_ &= agree_(*weight * own, other);
                } else {
                    is_consistent_ &= trees_.join({tree, other_tree, *weight * own, other}, agree_);
                }
            }
            tree = tree == 0 && faces > 0 ? trees_.add() : tree;
            is_consistent_ &= tree < most_sets;
            set_of()[at] = static_cast<float>(tree);
            for (int axis = 0; axis < 3; ++axis) {
                upper_face(axis)[at] = static_cast<float>(scale_ * part.coupling[axis][1][m]);
            }
        }
    }

    // Makes each weight relative to the root of its set, and gives the cell `name(that root)`.
    template <class Name>
    void move_to_roots(Sets &sets, const Name &name) {
        for (size_t box = 0; box < storage_.boxes.size(); ++box) {
            const StoredBox &stored = storage_.boxes[box];
            const View<float> names{set_of(), stored.shift, stored.stride[1], stored.stride[2]};
            for_each_row(
                stored.cells,
                [&](Int length, Real *weight, float *set) {
                    for (Int i = 0, end = 0; i < length;) {
                        const Sets::Node root = sets.root_of(static_cast<Int>(set[i]));
                        const auto renamed = static_cast<float>(name(root.parent));
                        while (end < length && set[end] == set[i]) {
                            ++end;
                        }
                        for (; i < end; ++i) {
                            weight[i] *= static_cast<Real>(root.factor);
                            set[i] = renamed;
                        }
                    }
                },
                weights_[box], names);
        }
    }

    // Across the boxes' lower sides. A link that repeats the one before is left out.
    void find_links(Array<Link> &links) {
        ghosts_.run(set_of(), set_of());
        for (int axis = 0; axis < 3; ++axis) {
            const auto for_each_cell = [&](bool upper, const auto &visit) {
                for (size_t box = 0; box < storage_.boxes.size(); ++box) {
                    const StoredBox &stored = storage_.boxes[box];
                    const Int side = upper ? stored.cells.hi[axis] : stored.cells.lo[axis];
                    rows_.for_each_part(
                        box, stored.cells.with(axis, side, side), [&](const RowPart &part) {
                            const auto [i, j, k] = part.first;
                            for (Int m = 0; m < part.length; ++m) {
                                visit(stored.number(i + m, j, k), stored.stride[axis],
                                      scale_ * part.coupling[axis][upper][m] *
                                          *weights_[box].at(i + m, j, k));
                            }
                        });
                }
            };
            for_each_cell(true, [&](ptrdiff_t at, ptrdiff_t /*stride*/, double face) {
                upper_face(axis)[at] = static_cast<float>(face);
            });
            ghosts_.run(upper_face(axis), upper_face(axis));
            for_each_cell(false, [&](ptrdiff_t at, ptrdiff_t stride, double face) {
                const Link link{static_cast<Int>(set_of()[at]),
                                static_cast<Int>(set_of()[at - stride]), face,
                                upper_face(axis)[at - stride]};
                const bool repeats = !links.empty() && links.back().first == link.first &&
                                     links.back().second == link.second &&
                                     agree_(links.back().first_face * link.second_face,
                                            links.back().second_face * link.first_face);
                if (!repeats && (link.first_face != 0 || link.second_face != 0)) {
                    links.push_back(link);
                }
            });
        }
    }

    const MatrixRows &rows_;
    const Layout &layout_;
    Real scale_;
    Agreement agree_;
    Field<Real> &weights_;
    Storage storage_;
    Transfer ghosts_;
    Sets trees_;
    bool is_consistent_ = true;
};

} // namespace

bool find_row_scaling(const MatrixRows &rows, Real scale, double tolerance, Field<Real> &weights) {
    return RowScaling(rows, scale, tolerance, weights).find();
}

} // namespace hypre_ep::compact
