// SPDX-License-Identifier: Apache-2.0 OR MIT
// Between the endpoints of a process, copies from box to box with no buffer. That happens at any
// time between start and finish, so it is done only if the order of the copies cannot matter.
#pragma once

#include "ep/halo/transports/host.hpp"

namespace hypre_ep {

// The copies that would pack or unpack the message, which starts at `start` in their buffer. Both
// ends list the same entries in the same order.
template <class T>
struct DirectEnd : Scatter {
    DirectEnd(const Copy *copies, size_t number, ptrdiff_t offset)
        : Scatter(run), first(copies), count(number), start(offset) {}

    const Copy *first;
    size_t count;
    ptrdiff_t start;

private:
    static void run(const Scatter *from, const void *source, const Scatter *to, void *target) {
        const auto *sender = static_cast<const DirectEnd *>(from);
        const auto *receiver = static_cast<const DirectEnd *>(to);
        const DirectEnd &known = sender != nullptr ? *sender : *receiver;
        ++counters.loops;
        ++counters.halo_loops;
        counters.copies += static_cast<long long>(known.count);
        for (size_t index = 0; index < known.count; ++index) {
            Copy copy = known.first[index];
            if (sender == nullptr || receiver == nullptr) {
                (sender == nullptr ? copy.from : copy.to).start -= static_cast<Int>(known.start);
            } else if (receiver->count == known.count &&
                       std::equal(copy.size, copy.size + 3, receiver->first[index].size)) {
                copy.to = receiver->first[index].to;
            } else {
                abort_job("two endpoints disagree on the entries of a halo message");
            }
            run_copy<false>(copy, static_cast<const T *>(source), static_cast<T *>(target));
        }
    }
};

template <class T>
class EndpointTransport : public HostTransport<T> {
public:
    explicit EndpointTransport(CopyPlan &plan) : HostTransport<T>(plan) {
        find_ends(plan.sends, plan.packing, &Copy::to, sends_);
        find_ends(plan.receives, plan.unpacking, &Copy::from, receives_);
    }

    void bind(const T *from, T *to, bool accumulate) override {
        if (!accumulate && !copies_are_independent_) {
            copies_are_independent_ = check_independence();
        }
        const bool direct = !accumulate && copies_are_independent_.value_or(false);
        if (std::exchange(direct_, direct) != direct) {
            list_buffered(this->plan_.sends, sends_, this->packing_);
            list_buffered(this->plan_.receives, receives_, this->unpacking_);
        }
        HostTransport<T>::bind(from, to, accumulate);
    }

    Payload payload(const Message &message, bool is_sent) const override {
        if (!is_direct(message)) {
            return Transport::payload(message, is_sent);
        }
        return is_sent ? Payload{const_cast<T *>(this->from_),
                                 &sends_[&message - this->plan_.sends.data()]}
                       : Payload{this->to_, &receives_[&message - this->plan_.receives.data()]};
    }

protected:
    ptrdiff_t buffered_values() const override {
        return direct_ == true && !this->plan_.crosses_processes ? 0 : this->plan_.buffer_size;
    }

private:
    // A copy belongs to the message in which its `buffered` side starts.
    static void find_ends(const Array<Message> &messages, Array<Copy> &copies,
                          Strided Copy::*buffered, Array<DirectEnd<T>> &ends) {
        const auto is_empty = [](const Copy &copy) { return copy.cells() == 0; };
        copies.resize(std::remove_if(copies.begin(), copies.end(), is_empty) - copies.begin());
        std::transform(copies.begin(), copies.end(), copies.begin(), with_long_rows);
        copies.shrink_to_fit();
        Copy *first = copies.begin();
        for (const Message &message : messages) {
            Copy *end = std::find_if(first, copies.end(), [&](const Copy &copy) {
                return (copy.*buffered).start >= message.start + message.values;
            });
            ends.push_back({first, static_cast<size_t>(end - first), message.start});
            first = end;
        }
    }

    bool is_direct(const Message &message) const { return direct_ == true && message.in_process; }

    bool check_independence() const {
        const Array<Copy> &local = this->local_.copies();
        Array<Copy> writing;
        Array<Copy> reading;
        writing.append(local.data(), local.size());
        writing.append(this->plan_.unpacking.data(), this->plan_.unpacking.size());
        if (this->plan_.in_place) {
            reading.append(local.data(), local.size());
            reading.append(this->plan_.packing.data(), this->plan_.packing.size());
        }
        return independent(writing, reading);
    }

    void list_buffered(const Array<Message> &messages, const Array<DirectEnd<T>> &ends,
                       CopyList &list) const {
        Array<Copy> copies;
        for (size_t i = 0; i < messages.size(); ++i) {
            if (!is_direct(messages[i])) {
                copies.append(ends[i].first, ends[i].count);
            }
        }
        list.assign(copies, false);
    }

    Array<DirectEnd<T>> sends_;
    Array<DirectEnd<T>> receives_;
    std::optional<bool> copies_are_independent_;
    std::optional<bool> direct_;
};

} // namespace hypre_ep
