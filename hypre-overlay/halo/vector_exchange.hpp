// SPDX-License-Identifier: Apache-2.0 OR MIT
// Fills a vector's ghosts for a product with one matrix. The adapter implements it.
#pragma once

#include "ep/grid/vector.hpp"
#include "ep/halo/interior.hpp"

namespace hypre_ep {

class VectorExchange : public Interface {
public:
    // The ghosts that come from this rank's own boxes are filled at once.
    virtual void start(const Vector &x) = 0;
    virtual void poll() = 0;
    virtual void finish() = 0;

    // Takes the cells beside the other ghosts out of `interior`. Returns false if nothing is gained
    // by that. The answer is the same from one start to the next.
    virtual bool avoid_messages(const Vector &x, Int box, Interior &interior) const = 0;

    void run(const Vector &x) {
        start(x);
        finish();
    }
};

} // namespace hypre_ep
