// SPDX-License-Identifier: Apache-2.0 OR MIT
// For each of some values, the place of its parent in another array.
#pragma once

#include "ep/device/table.hpp"

namespace hypre_ep::compact {

class Parents {
public:
    // Takes the array. A parent of `last`, the largest, stands for none.
    void assign(Array<int> &parents, int last, bool on_device) {
        count = static_cast<int>(parents.size());
        if (on_device) {
            list_children(parents, last);
        }
        parent_of.take(parents, on_device);
    }

    int count = 0;
    device::Values<int> parent_of;
    device::Values<int> places; // of the values, unless they are an array's first ones

    // A device's threads cannot add to one place, so each takes a parent that has children.
    int families = 0;
    device::Values<int> first_child;
    device::Values<int> children;

private:
    void list_children(const Array<int> &parents, int last) {
        Array<int> next(last + 1);
        for (const int parent : parents) {
            ++next[parent];
        }
        Array<int> firsts(1);
        for (int parent = 0; parent < last; ++parent) {
            if (const int size = std::exchange(next[parent], firsts.back()); size > 0) {
                firsts.push_back(firsts.back() + size);
            }
        }
        Array<int> all(firsts.back());
        for (int child = 0; child < count; ++child) {
            if (parents[child] < last) {
                all[next[parents[child]]++] = child;
            }
        }
        families = static_cast<int>(firsts.size()) - 1;
        first_child.take(firsts, true);
        children.take(all, true);
    }
};

} // namespace hypre_ep::compact
