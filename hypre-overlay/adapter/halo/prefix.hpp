// SPDX-License-Identifier: Apache-2.0 OR MIT
// A package's first messages open with a prefix that tells the receiver its entries: their count,
// their box numbers and their boxes. These write and read it as stock does, on the host.
#pragma once

#include "_hypre_struct_mv.h"

#include <cstddef>

namespace hypre_ep {

// In values.
ptrdiff_t prefix_size(ptrdiff_t entries);

void write_prefix(const hypre_CommType &type, HYPRE_Complex *prefix);

// Call when the prefixes have been written. It gives the local copies their targets, and takes
// the prefixes out of the package's sizes.
void retire_prefixes(hypre_CommPkg &package);

// Call when they have come, with one prefix for each receive. This ends the first exchange.
void adopt_prefixes(hypre_CommPkg &package, HYPRE_Complex *const *prefixes);

} // namespace hypre_ep
