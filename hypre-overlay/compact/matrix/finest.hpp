// SPDX-License-Identifier: Apache-2.0 OR MIT
// The caller's matrix as the hierarchy's first level.
#pragma once

#include "ep/compact/levels/hierarchy.hpp"
#include "ep/compact/matrix/conductances.hpp"

namespace hypre_ep::compact {

// All calls are collective.
struct Finest {
    // Gives the hierarchy its first level, on the caller's boxes or on fewer and larger ones.
    void allocate(Owned<Level> on_callers_boxes, Hierarchy &hierarchy);
    // Sets that level's faces and excess. Returns why it cannot, or null.
    const char *read(const Matrix &a, bool may_share_rows);

    // Between the two levels, without ghosts. If they are one, nothing moves.
    template <class T>
    void move_b_to_first() {
        if (apart_ != nullptr) {
            to_first_.run(given->arrays_of<T>().b, first->arrays_of<T>().b);
        }
    }
    template <class T>
    const T *on_given(const T *values) {
        if (apart_ == nullptr) {
            return values;
        }
        from_first_.run(values, given->arrays_of<T>().x);
        return given->arrays_of<T>().x;
    }
    // `load()` sets the given level's b. This sends its values to the first level's x instead.
    template <class Load>
    void load_into_x(const Load &load) {
        std::swap(given->arrays.b, given->arrays.x);
        load();
        std::swap(given->arrays.b, given->arrays.x);
        if (apart_ != nullptr) {
            to_first_.run(given->arrays.x, first->arrays.x);
        }
    }

    Level *given = nullptr; // on the caller's boxes
    Level *first = nullptr;
    CallerBoxes boxes;
    RowFactors factors;
    Transfer near_ghosts; // of the first level, one cell deep

private:
    Owned<Level> apart_; // owns the given level, if the first has other boxes
    Transfer to_first_;
    Transfer from_first_;
};

} // namespace hypre_ep::compact
