// SPDX-License-Identifier: Apache-2.0 OR MIT
// The rule that forms a block's aggregates. Its inner faces are taken from the strongest down. Each
// joins two clusters, unless it is weak beside the strongest face of both.
#pragma once

#include "ep/grid/region.hpp"

#include <cstdint>
#include <cstring>

namespace hypre_ep::compact {

// Just off a fifth, which ordinary ratios of coefficients would meet exactly.
constexpr float weak_share = 0.199F;

struct InnerFace {
    float conductance;
    int first, second; // its nodes

    // Sums differ in their last bits from one layout to another, which must not decide a tie.
    HYPRE_EP_SHARED bool precedes(const InnerFace &other) const {
        const auto rounded = [](float value) {
            uint32_t bits = 0;
            memcpy(&bits, &value, sizeof bits);
            return (bits + 0x5a7) >> 12;
        };
        const uint32_t own = rounded(conductance);
        const uint32_t others = rounded(other.conductance);
        return own != others          ? own > others
               : first != other.first ? first < other.first
                                      : second < other.second;
    }
};

// Shell's sort, since a kernel has none from the library.
HYPRE_EP_SHARED inline void sort_faces(InnerFace *faces, int count) {
    for (int gap = count / 4 + 1; gap > 0; gap = gap == 2 ? 1 : gap / 3) {
        for (int next = gap; next < count; ++next) {
            const InnerFace face = faces[next];
            int at = next;
            for (; at >= gap && face.precedes(faces[at - gap]); at -= gap) {
                faces[at] = faces[at - gap];
            }
            faces[at] = face;
        }
    }
}

// Sets each node's `slot`, the number of its aggregate in the block, or -1 if it has no face.
// Returns the number of aggregates. `strongest` holds each node's strongest face; it and `faces`
// are overwritten.
HYPRE_EP_SHARED inline int join_nodes(int nodes, float *strongest, InnerFace *faces, int count,
                                      int *slot) {
    int *leader = slot; // an earlier node of the cluster, or the node itself
    float most = 0;
    for (int node = 0; node < nodes; ++node) {
        leader[node] = node;
        most = std::max(most, strongest[node]);
    }
    const auto root_of = [=](int node) {
        while (leader[node] != node) {
            node = leader[node] = leader[leader[node]];
        }
        return node;
    };
    const auto join = [=](const InnerFace &face) {
        const int a = root_of(face.first);
        const int b = root_of(face.second);
        if (face.conductance >= weak_share * std::min(strongest[a], strongest[b])) {
            leader[std::max(a, b)] = std::min(a, b);
            strongest[std::min(a, b)] = std::max(strongest[a], strongest[b]);
        }
    };
    // Those that join in any order need no sorting, nor do those that they enclose.
    int weak = 0;
    for (int face = 0; face < count; ++face) {
        faces[face].conductance >= weak_share *most ? join(faces[face])
                                                    : void(faces[weak++] = faces[face]);
    }
    count = 0;
    for (int face = 0; face < weak; ++face) {
        faces[count] = faces[face];
        count += root_of(faces[face].first) != root_of(faces[face].second) ? 1 : 0;
    }
    sort_faces(faces, count);
    for (int face = 0; face < count; ++face) {
        join(faces[face]);
    }
    int aggregates = 0;
    for (int node = 0; node < nodes; ++node) {
        slot[node] = leader[node] != node  ? slot[leader[node]]
                     : strongest[node] > 0 ? aggregates++
                                           : -1;
    }
    return aggregates;
}

} // namespace hypre_ep::compact
