// SPDX-License-Identifier: Apache-2.0 OR MIT
// The few thread primitives that the overlay needs, on pthreads alone.
#pragma once

#include <atomic>
#include <csignal>
#include <ctime>
#include <initializer_list>
#include <pthread.h>
#include <sched.h>

// Before glibc 2.34 these are not in libc, and stock's link line has no -pthread.
#if defined(__GLIBC__) && __GLIBC__ == 2 && __GLIBC_MINOR__ < 34
#pragma weak pthread_create
#pragma weak pthread_join
#pragma weak pthread_sigmask
#define HYPRE_EP_WEAK_THREADS
#endif

namespace hypre_ep {

// The new thread leaves the process's signals to the application's threads. It keeps those that
// its own faults raise, and a profiler's.
inline bool start_thread(pthread_t &thread, void *(*run)(void *), void *argument) {
#ifdef HYPRE_EP_WEAK_THREADS
    if (&pthread_create == nullptr) {
        return false;
    }
#endif
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    for (const int own : {SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP, SIGPROF}) {
        sigdelset(&blocked, own);
    }
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    const bool has_started = pthread_create(&thread, nullptr, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    return has_started;
}

inline double seconds_now() {
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

// For a list that many threads add to, linked by `next`.
template <class T>
void push_atomically(std::atomic<T *> &first, T &item) {
    item.next = first.load(std::memory_order_relaxed);
    while (!first.compare_exchange_weak(item.next, &item)) {
    }
}

// Holds a mutex for a scope.
class Lock {
public:
    explicit Lock(pthread_mutex_t *mutex) : mutex_(mutex) { pthread_mutex_lock(mutex_); }
    Lock(const Lock &) = delete;
    Lock &operator=(const Lock &) = delete;
    ~Lock() { pthread_mutex_unlock(mutex_); }

private:
    pthread_mutex_t *mutex_;
};

class Once {
public:
    void run(void (*action)()) {
        if (!done_.load(std::memory_order_acquire)) {
            const Lock lock(&mutex_);
            if (!done_.load(std::memory_order_relaxed)) {
                action();
                done_.store(true, std::memory_order_release);
            }
        }
    }

private:
    std::atomic<bool> done_{false};
    pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
};

// Spins briefly, then yields, so that more threads than cores still make progress.
class Backoff {
public:
    void pause() {
        if (yielding()) {
            sched_yield();
            return;
        }
        ++spins_;
#if defined(__x86_64__) || defined(__i386__)
        __builtin_ia32_pause();
#elif defined(__aarch64__)
        __asm__ volatile("yield");
#endif
    }

    bool yielding() const {
        return spins_ >= spin_limit;
    }
    void reset() {
        spins_ = 0;
    }

private:
    static constexpr int spin_limit = 200;
    int spins_ = 0;
};

// Lets helper threads spin while hypre works and sleep when it does not. What `idle` reads must be
// sequentially consistent, as the count of sleepers is, so that a sleeper or a notifier sees the
// other.
class WakeSignal {
public:
    template <class Idle>
    void wait_while(const Idle &idle) {
        Backoff backoff;
        double sleep_at = seconds_now() + seconds_before_sleep;
        while (idle()) {
            backoff.pause();
            if (backoff.yielding() && seconds_now() > sleep_at) {
                const Lock lock(&mutex_);
                ++sleepers_;
                if (idle()) {
                    pthread_cond_wait(&wake_, &mutex_);
                }
                --sleepers_;
                // The work that woke this thread may be gone, but more is likely to follow.
                sleep_at = seconds_now() + seconds_before_sleep;
            }
        }
    }

    void notify() {
        if (sleepers_.load() > 0) {
            const Lock lock(&mutex_);
            pthread_cond_broadcast(&wake_);
        }
    }

private:
    // Longer than the serial stretches of a solve, and short beside an application's timestep.
    static constexpr double seconds_before_sleep = 2e-3;

    std::atomic<int> sleepers_{0};
    pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_t wake_ = PTHREAD_COND_INITIALIZER;
};

} // namespace hypre_ep
