// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/halo/ghost_exchange.hpp"

namespace hypre_ep {

bool GhostExchange::is_planned_for(const Vector &x) const {
    for (Int box = 0; plan_ != nullptr && box < x.stored.size(); ++box) {
        if (!(x.stored[box] == stored_[box])) {
            return false;
        }
    }
    return plan_ != nullptr && (transport_ == nullptr) == device::in_use();
}

void GhostExchange::plan_for(const Vector &x) {
    stored_.resize(0);
    for (Int box = 0; box < x.stored.size(); ++box) {
        stored_.push_back(x.stored[box]);
    }
    transport_ = nullptr;
    plan_ = make<DevicePlan>();
    DevicePlan &plan = *plan_;
    plan.comm = comm_;
    plan.in_place = true;
    const Int self = mpi::rank(comm_);
    const auto is_ghost = [&](const HaloPiece &piece) {
        return x.stored[piece.receiver_box].intersection(piece.as_received) == piece.as_received &&
               !x.boxes[piece.receiver_box].meets(piece.as_received);
    };
    for (const HaloPiece &piece : pattern.sends) {
        Copy copy = copy_of(piece.own, place_in(x, piece.own_box, piece.own), {});
        if (piece.rank != self) {
            copy.to = packed(plan.add_send(piece.rank, copy.cells()), copy.size);
            plan.packing.push_back(copy);
        } else if (is_ghost(piece)) {
            copy.to = place_in(x, piece.receiver_box, piece.as_received);
            plan.local.push_back(copy);
        }
    }
    for (const HaloPiece &piece : pattern.receives) {
        const ptrdiff_t start =
            piece.rank != self ? plan.add_receive(piece.rank, piece.own.cells()) : 0;
        if (piece.rank != self && is_ghost(piece)) {
            Copy copy = copy_of(piece.own, {}, place_in(x, piece.own_box, piece.own));
            copy.from = packed(start, copy.size);
            plan.unpacking.push_back(copy);
        }
    }
    if (device::in_use()) {
        plan.upload_in_rounds({}, {});
    } else {
        plan.has_endpoint_peers = false;
        transport_ = make<HostTransport<Real>>(plan);
    }
}

void GhostExchange::run(const Vector &x) {
    if (!is_planned_for(x)) {
        plan_for(x);
    }
    if (transport_ == nullptr) {
        DeviceExchange<Real>().run(*plan_, x.data, x.data);
        return;
    }
    transport_->bind(x.data, x.data, false);
    Exchange exchange;
    exchange.start(*plan_, *transport_, 0);
    exchange.finish();
}

} // namespace hypre_ep
