// SPDX-License-Identifier: Apache-2.0 OR MIT
// The totals behind HYPRE_profile.h.
#pragma once

namespace hypre_ep {

struct Profile {
    struct Place {
        int level = -1;
        const char *operation = nullptr; // a literal; null outside any
    };

    struct Entry {
        Place place;
        double seconds = 0;
    };

    // Charges the time since the last move to the place that it leaves.
    void move_to(const Place &next);

    // Enough for the deepest hierarchy. Time that finds no room is charged to nothing.
    static constexpr int capacity = 512;

    bool times_waits = false;
    bool times_operations = false;
    double waiting = 0;
    Place place;
    double since = 0;
    int count = 0;
    Entry entries[capacity];
};

} // namespace hypre_ep
