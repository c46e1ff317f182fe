// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/runtime/profile.hpp"

#include "ep/runtime/threads.hpp"

#include <algorithm>
#include <cstring>

namespace hypre_ep {

void Profile::move_to(const Place &next) {
    const double now = seconds_now();
    if (place.operation != nullptr) {
        Entry *entry = std::find_if(entries, entries + count, [&](const Entry &known) {
            return known.place.level == place.level &&
                   strcmp(known.place.operation, place.operation) == 0;
        });
        if (entry < entries + capacity) {
            count += entry == entries + count ? 1 : 0;
            *entry = {place, entry->seconds + (now - since)};
        }
    }
    place = next;
    since = now;
}

} // namespace hypre_ep
