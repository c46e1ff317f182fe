// SPDX-License-Identifier: Apache-2.0 OR MIT
// The part of the platform that serves endpoints, for a program that has none.
#include "ep/halo/scatter.hpp"
#include "ep/runtime/context.hpp"

#include <cstdlib>

namespace hypre_ep {

Context *attached_context() {
    return nullptr;
}
bool shares_process(Comm /*comm*/, Int /*rank*/) {
    return false;
}
void send_scattered(const Scatter &, void *, Int, Int, Int, Comm, MpiRequest *) {
    abort();
}
void receive_scattered(const Scatter &, void *, Int, Int, Int, Comm, MpiRequest *) {
    abort();
}

} // namespace hypre_ep
