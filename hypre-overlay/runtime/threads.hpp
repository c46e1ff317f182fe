// SPDX-License-Identifier: Apache-2.0 OR MIT
// The few thread primitives that the overlay needs, on pthreads alone.
#pragma once

#include <atomic>
#include <pthread.h>
#include <sched.h>

// Before glibc 2.34 these two are not in libc, and stock's link line has no -pthread.
#if defined(__GLIBC__) && __GLIBC__ == 2 && __GLIBC_MINOR__ < 34
#pragma weak pthread_create
#pragma weak pthread_join
#define HYPRE_EP_WEAK_THREADS
#endif

namespace hypre_ep {

inline bool start_thread(pthread_t &thread, void *(*run)(void *), void *argument) {
#ifdef HYPRE_EP_WEAK_THREADS
    if (&pthread_create == nullptr) {
        return false;
    }
#endif
    return pthread_create(&thread, nullptr, run, argument) == 0;
}

// Holds a mutex for a scope. A null mutex is no lock.
class Lock {
public:
    explicit Lock(pthread_mutex_t *mutex) : mutex_(mutex) {
        if (mutex_ != nullptr) {
            pthread_mutex_lock(mutex_);
        }
    }
    Lock(const Lock &) = delete;
    Lock &operator=(const Lock &) = delete;
    ~Lock() {
        if (mutex_ != nullptr) {
            pthread_mutex_unlock(mutex_);
        }
    }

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

} // namespace hypre_ep
