// SPDX-License-Identifier: Apache-2.0 OR MIT
// The messages of one collective. Every rank makes its collectives in the same order and names each
// source, so one tag serves them all.
#pragma once

#include "ep/endpoints/endpoint.hpp"
#include "ep/runtime/messages.hpp"

namespace hypre_ep {

class CollectiveMessages {
public:
    explicit CollectiveMessages(Communicator &comm)
        : comm_(comm), mailbox_(comm.endpoint->mailbox), sends_(comm.endpoint->collective_sends) {}
    CollectiveMessages(const CollectiveMessages &) = delete;
    CollectiveMessages &operator=(const CollectiveMessages &) = delete;
    ~CollectiveMessages() { finish_sends(); }

    // The bytes must stay as they are until finish_sends.
    void start_send(const char *bytes, size_t size, int to) {
        sends_.push_back(
            &mailbox_.send(bytes, {comm_.context + 1, comm_.rank, 0, checked_size(wide(size))},
                           comm_.rank_in_set(to)));
    }

    void finish_sends() {
        while (!sends_.empty()) {
            mailbox_.wait_and_release(*sends_.pop_back());
        }
    }

    void send(const Array<char> &bytes, int to) {
        start_send(bytes.data(), bytes.size(), to);
        finish_sends();
    }

    // Appends a message of any size.
    void receive_more(Array<char> &bytes, int from) {
        const Envelope *next = nullptr;
        mailbox_.wait_until(comm_.rank_in_set(from), [&] {
            return (next = mailbox_.probe({comm_.context + 1, from, 0, 0})) != nullptr;
        });
        const int size = next->bytes;
        bytes.resize(bytes.size() + size);
        receive(bytes.end() - size, size, from);
    }

    void receive(Array<char> &bytes, size_t size, int from) {
        bytes.resize(size);
        receive(bytes.data(), checked_size(wide(size)), from);
    }

    // On a binomial tree, rank r gets the bytes of ranks r + 1, r + 2, r + 4 and so on through
    // `take(rank)`, and then hands its own on. They end at rank 0, and go from there to `root`.
    template <class Take>
    void combine_up_tree(Array<char> &bytes, int root, const Take &take) {
        int step = 1;
        for (; step < comm_.size && (comm_.rank & step) == 0; step *= 2) {
            if (comm_.rank + step < comm_.size) {
                take(comm_.rank + step);
            }
        }
        if (comm_.rank != 0 || root != 0) {
            send(bytes, comm_.rank != 0 ? comm_.rank - step : root);
        }
        if (comm_.rank == root && root != 0) {
            bytes.resize(0);
            receive_more(bytes, 0);
        }
    }

    // Gives every rank the root's bytes, down such a tree.
    void broadcast_down_tree(Array<char> &bytes, int root) {
        const int place = (comm_.rank - root + comm_.size) % comm_.size;
        int step = 1;
        while (step < comm_.size && (place & step) == 0) {
            step *= 2;
        }
        if (place != 0) {
            bytes.resize(0);
            receive_more(bytes, (place - step + root) % comm_.size);
        }
        while ((step /= 2) > 0) {
            if (place + step < comm_.size) {
                start_send(bytes.data(), bytes.size(), (place + step + root) % comm_.size);
            }
        }
        finish_sends();
    }

    static void check_size(size_t received, size_t expected) {
        if (received != expected) {
            abort_job("the endpoints of a collective disagree: %zu bytes came where %zu were due",
                      received, expected);
        }
    }

private:
    void receive(char *bytes, int size, int from) {
        Request &request =
            mailbox_.receive(bytes, {comm_.context + 1, from, 0, size}, comm_.rank_in_set(from));
        mailbox_.wait_and_release(request);
        check_size(request.envelope.bytes, size);
    }

    Communicator &comm_;
    Mailbox &mailbox_;
    Array<Request *> &sends_;
};

} // namespace hypre_ep
