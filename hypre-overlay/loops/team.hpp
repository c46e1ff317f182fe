// SPDX-License-Identifier: Apache-2.0 OR MIT
// The built-in team: threads that spin while hypre works and sleep when it does not.
#pragma once

#include "ep/runtime/owned.hpp"
#include "ep/runtime/switches/settings.hpp"
#include "ep/runtime/threads.hpp"

namespace hypre_ep {

class Team : public Interface {
public:
    ~Team() override { stop_workers(); }

    // `size` counts the caller. Returns the size reached, which is less if threads cannot start.
    int resize(int size);

    // Gives each member the same share of [0, count) every time, so that it finds its data in its
    // own cache. The caller does the shares that nobody has begun, so a late worker delays nothing.
    // While another thread has the team, the caller works alone.
    void run(Int count, LoopBody body, void *data);

private:
    enum class Share { done, offered, taken };

    struct Worker {
        std::atomic<Share> share{Share::done};
        LoopBody body = nullptr;
        void *data = nullptr;
        Int begin = 0;
        Int end = 0;
        Team *team = nullptr;
        pthread_t thread{};
        char padding[cache_line]{};
    };

    static void *work(void *argument);
    static void take_share(Worker &worker);
    bool wait_for_offer(const Worker &worker);
    void stop_workers();

    OwnedList<Worker> workers_;
    std::atomic<bool> in_use_{false};
    [[maybe_unused]] char padding_[cache_line]{};
    std::atomic<bool> stopping_{false};
    WakeSignal wake_signal_;
};

} // namespace hypre_ep
