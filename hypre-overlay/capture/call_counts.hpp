// SPDX-License-Identifier: Apache-2.0 OR MIT
// A preconditioner's cost depends on its cycles for each Setup, which only the whole run shows. So
// its captures get a file with the run's counts. Any thread may call these.
#pragma once

namespace hypre_ep::capture {

// `solver` is a literal.
void count_call(const char *solver, bool is_solve);
void keep_counts_in(const char *folder, const char *solver);

} // namespace hypre_ep::capture
