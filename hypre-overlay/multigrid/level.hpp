// SPDX-License-Identifier: Apache-2.0 OR MIT
// One level of hypre's hierarchy, as the fused cycle needs it.
#pragma once

#include "ep/multigrid/ghosts.hpp"
#include "ep/multigrid/operator.hpp"
#include "ep/multigrid/stencil.hpp"

namespace hypre_ep {

// What does not depend on who holds the cells.
struct Method {
    hypre_StructGrid *grid = nullptr;
    int axis = -1; // of coarsening; negative on the bottom level
    bool smooths = true;
    bool has_odd_period = false;
    Real weight = 1;
};

// What does not depend on the precision.
struct Geometry : Method {
    Array<Region> boxes;
    Array<HYPRE_Int> finer_box; // the same box's number on the level above
    Shape shape;
    Operator matrix;
    Operator interpolation;

    GhostPlan for_stencil;
    GhostPlan for_restriction;
    GhostPlan for_interpolation;

    // If fewer ranks hold this level than the one above, b comes down to them and x goes back.
    bool is_gathered = false;
    GhostPlan for_gathering;
    GhostPlan for_scattering;
};

// Values on each of a level's boxes. It may own them, or view another's.
template <class T>
class Field {
public:
    bool exists() const { return exists_; }
    const View<T> &operator[](HYPRE_Int box) const { return views_[box]; }

    // Zeros on `region_of(box)` for each box.
    template <class RegionOf>
    void allocate(size_t boxes, const RegionOf &region_of) {
        ptrdiff_t cells = 0;
        for (size_t box = 0; box < boxes; ++box) {
            cells += region_of(box).cells();
        }
        storage_.assign_zeros(cells);
        advise_huge_pages(storage_.data(), cells * sizeof(T));
        T *next = storage_.data();
        view(boxes, [&](size_t box) {
            return packed_view(std::exchange(next, next + region_of(box).cells()), region_of(box));
        });
    }

    template <class ViewOf>
    void view(size_t boxes, const ViewOf &view_of) {
        views_.resize(boxes);
        for (size_t box = 0; box < boxes; ++box) {
            views_[box] = view_of(box);
        }
        exists_ = true;
    }

private:
    Array<T> storage_;
    Array<View<T>> views_;
    bool exists_ = false;
};

// A source, two half sweeps and a residual.
constexpr int max_stages = 4;

template <class T>
struct Level {
    Geometry *geometry = nullptr;
    Array<Coefficients<T>> matrix;
    Array<Coefficients<T>> interpolation;

    Field<T> b;
    Field<T> x;
    Field<T> between_passes[2];

    // The next level's b and x lie here, by this level's boxes: a box that coarsening removes
    // still has to interpolate from its neighbours.
    Field<T> coarse_b;
    Field<T> coarse_x;

    Array<T> ghost_values[max_stages];
    Array<T> moved_values;
};

} // namespace hypre_ep
