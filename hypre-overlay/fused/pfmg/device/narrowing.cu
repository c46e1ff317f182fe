// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/fused/pfmg/device/narrowing.hpp"

#include "ep/fused/kernels/narrowing.hpp"
#include "ep/fused/pfmg/levels/scaling.hpp"
#include "ep/grid/device_cells.hpp"

namespace hypre_ep {
namespace {

// Zero bits are its zero.
struct Extremes {
    HYPRE_EP_KERNEL void operator+=(const Extremes &other) {
        const bool is_less = other.is_set && (!is_set || other.least < least);
        least = is_less ? other.least : least;
        most = other.most > most ? other.most : most;
        is_set = is_set || other.is_set;
    }

    Real least;
    Real most;
    bool is_set;
};

struct Magnitude {
    using Result = Extremes;

    HYPRE_EP_KERNEL Extremes operator()(const device::Cell &cell) const {
        const Real size = std::fabs(cell.of(values));
        return {size, size, true};
    }

    View<Real> values;
};

struct Narrow {
    using Result = device::Nothing;

    HYPRE_EP_KERNEL void operator()(int index) const {
        to[index] = static_cast<float>(factor * clamped(from[index], limit));
    }

    const Real *from;
    float *to;
    Real factor;
    Real limit;
};

Range diagonal_range(const LevelGeometry &level) {
    device::Batch<device::Cells<Magnitude>> batch;
    for (size_t box = 0; box < level.boxes.size(); ++box) {
        device::Cells<Magnitude>::add(batch, level.boxes[box],
                                      {level.matrix[box].of(level.stencil.centre)});
    }
    const auto found = device::sum_of<Extremes>([&](Extremes *total) { batch.submit(total); });
    return found.is_set ? Range{found.least, found.most} : Range{};
}

// Calls `visit(the matrix, its place on the device, whether it is scaled)`.
template <class Visit>
void for_each_operator(const DeviceLevels &levels, const Visit &visit) {
    for (size_t number = 0; number + 1 < levels.size(); ++number) {
        visit(levels[number].geometry->interpolation, levels[number].interpolation, false);
        visit(levels[number + 1].geometry->matrix, levels[number + 1].matrix, true);
    }
}

} // namespace

const char *NarrowOperators::narrow(const Hierarchy &hierarchy, const DeviceLevels &levels) {
    const Scaling scaling = choose_scaling(hierarchy, diagonal_range);
    if (scaling.obstacle != nullptr) {
        return scaling.obstacle;
    }
    is_narrow = true;
    factor = scaling.factor;
    bool &bottom_smooths = hierarchy.levels.back()->smooths;
    bottom_smooths_ = std::exchange(bottom_smooths, bottom_smooths && !scaling.bottom_is_noise);

    ptrdiff_t count = 0;
    for_each_operator(levels, [&](const Operator &given, DeviceOperator & /*own*/,
                                  bool /*is_scaled*/) { count += given.size(); });
    values_.resize(count);
    float *next = values_.data();
    for_each_operator(levels, [&](const Operator &given, DeviceOperator &own, bool is_scaled) {
        const Real scale = is_scaled ? factor : 1;
        device::for_each_index(given.size(),
                               Narrow{given.data(), next, scale, narrowing_limit(scale)});
        for (const Coefficients<Real> &box : own.wide) {
            own.narrow.push_back(
                {{next, box.layout.shift, box.layout.row, box.layout.plane}, box.starts});
        }
        own.is_narrow = true;
        next += given.size();
    });
    return nullptr;
}

void NarrowOperators::widen(const DeviceLevels &levels) {
    for_each_operator(levels, [](const Operator & /*given*/, DeviceOperator &own,
                                 bool /*is_scaled*/) { own.is_narrow = false; });
    levels[levels.size() - 1].geometry->smooths = bottom_smooths_;
    values_.resize(0);
    is_narrow = false;
    factor = 1;
}

} // namespace hypre_ep
