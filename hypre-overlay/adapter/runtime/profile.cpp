// SPDX-License-Identifier: Apache-2.0 OR MIT
// The calls of HYPRE_profile.h.
#include "_hypre_utilities.h"
#include "ep/include/HYPRE_profile.h"
#include "ep/runtime/context.hpp"

using namespace hypre_ep;

HYPRE_Int HYPRE_ProfileStart(HYPRE_Int operations) {
    Profile &profile = current_context().profile;
    profile.times_waits = true;
    profile.times_operations = operations != 0;
    return hypre_error_flag;
}

HYPRE_Int HYPRE_ProfileStop() {
    Profile &profile = current_context().profile;
    profile.times_waits = profile.times_operations = false;
    return hypre_error_flag;
}

HYPRE_Int HYPRE_ProfileGetWaiting(double *seconds) {
    *seconds = current_context().profile.waiting;
    return hypre_error_flag;
}

HYPRE_Int HYPRE_ProfileGetNumEntries(HYPRE_Int *count) {
    *count = current_context().profile.count;
    return hypre_error_flag;
}

HYPRE_Int HYPRE_ProfileGetEntry(HYPRE_Int index, HYPRE_Int *level, const char **operation,
                                double *seconds) {
    const Profile &profile = current_context().profile;
    if (index < 0 || index >= profile.count) {
        return raise_argument_error(1, "%s: index %lld is out of range; there are %d entries",
                                    __func__, wide(index), profile.count);
    }
    const Profile::Entry &entry = profile.entries[index];
    *level = entry.place.level;
    *operation = entry.place.operation;
    *seconds = entry.seconds;
    return hypre_error_flag;
}
