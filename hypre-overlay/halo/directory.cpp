// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/halo/directory.hpp"

#include "ep/grid/box_tree.hpp"
#include "ep/halo/routing.hpp"

namespace hypre_ep {

bool precedes(const RankBox &a, const RankBox &b) {
    return std::tie(a.rank, a.number, a.cells.lo[2], a.cells.lo[1], a.cells.lo[0]) <
           std::tie(b.rank, b.number, b.cells.lo[2], b.cells.lo[1], b.cells.lo[0]);
}

void sort_boxes(Array<RankBox> &boxes) {
    std::sort(boxes.begin(), boxes.end(), precedes);
    const auto is_repeat = [](const RankBox &a, const RankBox &b) { return !precedes(a, b); };
    boxes.resize(std::unique(boxes.begin(), boxes.end(), is_repeat) - boxes.begin());
}

void find_boxes(const Bisection &directory, Comm comm, const Array<RankBox> &own,
                const Array<Region> &wanted, Array<RankBox> &known) {
    using Mail = Addressed<RankBox>;
    constexpr Int question = -1; // in place of a box's number
    Array<Mail> mail;
    const auto post = [&](const RankBox &box) {
        directory.for_each_block(box.cells, [&](Int rank, const Region & /*block*/) {
            mail.push_back({rank, box});
        });
    };
    if (directory.ranks > 1) {
        std::for_each(own.begin(), own.end(), post);
        const Int self = mpi::rank(comm);
        for (const Region &region : wanted) {
            post({self, question, region});
        }
    }
    route(mail, comm);

    Mail *questions = std::partition(mail.begin(), mail.end(),
                                     [](const Mail &one) { return one.item.number != question; });
    std::sort(questions, mail.end(),
              [](const Mail &a, const Mail &b) { return a.item.rank < b.item.rank; });
    const BoxTree tree(questions - mail.begin(), [&](size_t box) { return mail[box].item.cells; });
    Array<Int> last_asker(questions - mail.begin()); // plus 1
    Array<Mail> answers;
    for (const Mail &asked : Span<Mail>{questions, mail.end()}) {
        const Int asker = asked.item.rank;
        tree.find_any(asked.item.cells, [&](Int box) {
            if (std::exchange(last_asker[box], asker + 1) != asker + 1 &&
                mail[box].item.rank != asker) {
                answers.push_back({asker, mail[box].item});
            }
            return false;
        });
    }
    route(answers, comm);
    for (const Mail &answer : answers) {
        known.push_back(answer.item);
    }
    sort_boxes(known);
}

} // namespace hypre_ep
