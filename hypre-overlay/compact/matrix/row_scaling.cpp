// SPDX-License-Identifier: Apache-2.0 OR MIT
// Cells form trees along their lower couplings. The trees are joined within each box into sets.
// Across the boxes' sides, the least set's name and weights then spread from neighbour to
// neighbour.
#include "ep/compact/matrix/row_scaling.hpp"

#include "ep/compact/levels/transfer.hpp"
#include "ep/halo/routing.hpp"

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

// A link from one of this rank's sets to a set of `rank`.
struct RankLink : Link {
    Int rank;
};

// A set's weights times `factor` fit those of the least set that it has heard of.
struct Label {
    long long least;
    double factor;
};

class RowScaling {
public:
    RowScaling(const MatrixRows &rows, Real scale, double tolerance, Field<Real> &weights)
        : rows_(rows), layout_(rows.layout), scale_(-scale), agree_{tolerance}, weights_(weights) {
        const auto with_lower_ghosts = [](const Region &cells) {
            return cells.hull(cells.moved({1, 1, 1}, -1));
        };
        const auto same = [](const Region &cells) { return cells; };
        storage_.allocate(layout_, same, with_lower_ghosts, 5, false, false);
        storage_.advise_huge_pages(0, 4);
        ghosts_.plan(layout_, {layout_, storage_, same}, {layout_, storage_, with_lower_ghosts});
        weights.allocate(rows.boxes.size(), [&](size_t box) { return rows.boxes[box].cells; });
    }

    bool find() {
        trees_.add();
        for (size_t box = 0; box < storage_.boxes.size(); ++box) {
            rows_.for_each_part(box, storage_.boxes[box].cells,
                                [&](const RowPart &part) { grow_trees(box, part); });
        }
        const double is_broken = is_consistent_ ? 0 : 1;
        double anywhere = 0;
        mpi::max(&is_broken, &anywhere, 1, layout_.comm);
        if (anywhere != 0) {
            return false;
        }
        rescale([&](Int tree) { return trees_.root_of(tree); });
        Array<Label> labels;
        for (Int set = 0; set < trees_.size(); ++set) {
            labels.push_back({wide(layout_.self) * most_sets + set, 1});
        }
        Array<RankLink> links;
        find_links(links);
        if (!spread(links, labels)) {
            return false;
        }
        rescale([&](Int set) { return Sets::Node{set, labels[set].factor}; });
        return true;
    }

private:
    // Each cell's tree or set, which is 0 if it has no neighbours, and its weighted upper faces.
    float *set_of() const { return storage_.array(3); }
    float *rank_of() const { return storage_.array(4); } // only at the boxes' sides
    float *upper_face(int axis) const { return storage_.array(axis); }

    void grow_trees(size_t box, const RowPart &part) {
        const StoredBox &stored = storage_.boxes[box];
        const auto [i, j, k] = part.first;
        const View<Real> &view = weights_[box];
        const ptrdiff_t weight_stride[] = {1, view.row, view.plane};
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

    // `change(a cell's set)` gives its new one, and the factor for its weight.
    template <class Change>
    void rescale(const Change &change) {
        for (size_t box = 0; box < storage_.boxes.size(); ++box) {
            const StoredBox &stored = storage_.boxes[box];
            const View<float> names{set_of(), stored.shift, stored.stride[1], stored.stride[2]};
            for_each_row(
                stored.cells,
                [&](Int length, Real *weight, float *set) {
                    for (Int i = 0, end = 0; i < length;) {
                        const Sets::Node root = change(static_cast<Int>(set[i]));
                        const auto renamed = static_cast<float>(root.parent);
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

    // Across the boxes' lower sides. A link that repeats the one before is left out. Both ranks
    // get each.
    void find_links(Array<RankLink> &links) {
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
                rank_of()[at] = static_cast<float>(layout_.self);
            });
            ghosts_.run(rank_of(), rank_of());
            ghosts_.run(upper_face(axis), upper_face(axis));
            for_each_cell(false, [&](ptrdiff_t at, ptrdiff_t stride, double face) {
                const RankLink link{{static_cast<Int>(set_of()[at]),
                                     static_cast<Int>(set_of()[at - stride]), face,
                                     upper_face(axis)[at - stride]},
                                    static_cast<Int>(rank_of()[at - stride])};
                const bool repeats = !links.empty() && links.back().rank == link.rank &&
                                     links.back().first == link.first &&
                                     links.back().second == link.second &&
                                     agree_(links.back().first_face * link.second_face,
                                            links.back().second_face * link.first_face);
                if (!repeats && (link.first_face != 0 || link.second_face != 0)) {
                    links.push_back(link);
                }
            });
        }
        Array<Addressed<RankLink>> mirrored;
        for (const RankLink &link : links) {
            mirrored.push_back(
                {link.rank,
                 {{link.second, link.first, link.second_face, link.first_face}, layout_.self}});
        }
        route(mirrored, layout_.comm);
        for (const Addressed<RankLink> &arrived : mirrored) {
            links.push_back(arrived.item);
        }
        std::sort(links.begin(), links.end(),
                  [](const RankLink &a, const RankLink &b) { return a.rank < b.rank; });
    }

    // Until no label changes. Returns whether all links then fit.
    bool spread(const Array<RankLink> &links, Array<Label> &labels) const {
        struct Offer {
            Int set;
            double face;
            Label weighted_face; // of the other side
        };
        const auto offer_of = [&](const RankLink &link) {
            const Label &label = labels[link.first];
            return Offer{
                link.second, link.second_face, {label.least, label.factor * link.first_face}};
        };
        enum { changes, misfits };
        double here[2]{};
        const auto take = [&](const Offer &offer) {
            Label &label = labels[offer.set];
            const auto [least, face] = offer.weighted_face;
            if (least < label.least && face < most_weight * offer.face &&
                offer.face < most_weight * face) {
                label = {least, face / offer.face};
                ++here[changes];
            } else if (!agree_(face, label.factor * offer.face) || least != label.least) {
                ++here[misfits];
            }
        };
        Array<RankLink> remote;
        Array<RankLink> local;
        for (const RankLink &link : links) {
            (link.rank == layout_.self ? local : remote).push_back(link);
        }
        double anywhere[2] = {1, 0};
        while (anywhere[changes] > 0) {
            Array<Offer> offers;
            exchange_arrays(layout_, remote, remote, offers,
                            [&](const RankLink &link, Array<Offer> &message) {
                                message.push_back(offer_of(link));
                            });
            here[changes] = here[misfits] = 0;
            std::for_each(offers.begin(), offers.end(), take);
            for (double before = -1; std::exchange(before, here[changes]) != here[changes];) {
                for (const RankLink &link : local) {
                    take(offer_of(link));
                }
            }
            mpi::max(here, anywhere, 2, layout_.comm);
        }
        return anywhere[misfits] == 0;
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
