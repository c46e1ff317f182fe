// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/loops/team.hpp"

namespace hypre_ep {

int Team::resize(int size) {
    const size_t wanted = size - 1;
    if (wanted < workers_.size()) {
        stop_workers();
    }
    while (workers_.size() < wanted) {
        Worker *worker = &workers_.add();
        worker->team = this;
        if (!start_thread(worker->thread, work, worker)) {
            workers_.remove(worker);
            break;
        }
    }
    return static_cast<int>(workers_.size()) + 1;
}

void Team::run(Int count, LoopBody body, void *data) {
    if (in_use_.exchange(true, std::memory_order_acquire)) {
        body(0, count, data);
        return;
    }
    const long long members =
        std::min<long long>(count, static_cast<long long>(workers_.size()) + 1);
    const auto first_of = [=](long long member) {
        return static_cast<Int>(count * member / members);
    };

    for (long long member = 1; member < members; ++member) {
        Worker &worker = *workers_[member - 1];
        worker.body = body;
        worker.data = data;
        worker.begin = first_of(member);
        worker.end = first_of(member + 1);
        worker.share.store(Share::offered);
    }
    wake_signal_.notify();

    body(0, first_of(1), data);
    for (long long member = 1; member < members; ++member) {
        take_share(*workers_[member - 1]);
    }
    Backoff backoff;
    for (long long member = 1; member < members; ++member) {
        while (workers_[member - 1]->share.load(std::memory_order_acquire) != Share::done) {
            backoff.pause();
        }
    }
    in_use_.store(false, std::memory_order_release);
}

void *Team::work(void *argument) {
    Worker &worker = *static_cast<Worker *>(argument);
    while (worker.team->wait_for_offer(worker)) {
        take_share(worker);
    }
    return nullptr;
}

void Team::take_share(Worker &worker) {
    Share expected = Share::offered;
    if (worker.share.compare_exchange_strong(expected, Share::taken, std::memory_order_acquire)) {
        worker.body(worker.begin, worker.end, worker.data);
        worker.share.store(Share::done, std::memory_order_release);
    }
}

// Returns false when the team stops.
bool Team::wait_for_offer(const Worker &worker) {
    wake_signal_.wait_while(
        [&] { return worker.share.load() != Share::offered && !stopping_.load(); });
    return !stopping_.load();
}

void Team::stop_workers() {
    stopping_.store(true);
    wake_signal_.notify();
    for (Worker *worker : workers_) {
        pthread_join(worker->thread, nullptr);
    }
    workers_.clear();
    stopping_.store(false);
}

} // namespace hypre_ep
