// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/device/buffer.hpp"

#include "ep/device/table.hpp"
#include "ep/runtime/context.hpp"
#include "ep/runtime/counters.hpp"
#include "ep/runtime/threads.hpp"

#include <cstring>

namespace hypre_ep::device {

class BufferPool : public Interface {
public:
    using Allocation = Buffer::Allocation;

    ~BufferPool() override {
        for (const Allocation &block : idle_) {
            free_block(block);
        }
    }

    // The smallest block that will do. If none will, the largest makes way for a new one, so the
    // pool never holds more blocks than were once in use together.
    Allocation lend(Space space, size_t bytes, bool for_host) {
        if (for_host && has_many_busy()) {
            device::wait();
        }
        const Lock lock(&mutex_);
        Allocation *best = nullptr;
        for (Allocation &block : idle_) {
            if (block.space == space && !(for_host && is_busy(block))) {
                best = &block;
                if (block.bytes >= bytes) {
                    return remove(best);
                }
            }
        }
        if (best != nullptr) {
            free_block(remove(best));
        }
        if (space == Space::host) {
            return {space, bytes, reallocate(nullptr, 0, bytes), 0};
        }
        constexpr size_t least_bytes = size_t{1} << 16; // so that few blocks have to grow
        bytes = std::max(bytes, least_bytes);
        return {space, bytes, allocate(space, bytes), 0};
    }

    void take_back(Allocation block) {
        const Lock lock(&mutex_);
        block.returned = ++returns_;
        idle_.push_back(block);
        std::sort(idle_.begin(), idle_.end(),
                  [](const Allocation &a, const Allocation &b) { return a.bytes < b.bytes; });
    }

    void wait() {
        const long long before = returns_;
        synchronise();
        const Lock lock(&mutex_);
        returns_before_wait_ = std::max(returns_before_wait_, before);
    }

    void *sum_scratch() {
        const Lock lock(&mutex_);
        if (sum_scratch_.size() == 0) {
            sum_scratch_.assign_zeros(sum_scratch_bytes);
        }
        return sum_scratch_.data();
    }

private:
    static void free_block(const Allocation &block) {
        block.space == Space::host ? deallocate(block.data) : release(block.space, block.data);
    }

    Allocation remove(Allocation *block) {
        std::rotate(block, block + 1, idle_.end());
        return idle_.pop_back();
    }

    bool is_busy(const Allocation &block) const {
        return block.space != Space::host && block.returned > returns_before_wait_;
    }

    bool has_many_busy() {
        constexpr ptrdiff_t most = 12;
        const Lock lock(&mutex_);
        return std::count_if(idle_.begin(), idle_.end(),
                             [&](const Allocation &block) { return is_busy(block); }) >= most;
    }

    Array<Allocation> idle_; // by size
    std::atomic<long long> returns_{0};
    long long returns_before_wait_ = 0;
    Table<char> sum_scratch_;
    pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER; // threads outside any endpoint share a pool
};

namespace {

// Longer copies are not worth pinned memory of their own.
constexpr size_t most_staged_bytes = size_t{1} << 20;

BufferPool &pool() {
    auto &own = current_context().buffers;
    return own.get() != nullptr ? *own.get() : *own.set(make<BufferPool>());
}

} // namespace

Buffer::Buffer(Space space, size_t bytes, bool for_host) : block_{space, 0, nullptr, 0} {
    if (bytes > 0) {
        pool_ = &pool();
        block_ = pool_->lend(space, bytes, for_host);
    }
}

Buffer::~Buffer() {
    if (pool_ != nullptr) {
        pool_->take_back(block_);
    }
}

void wait() {
    ++counters.waits;
    pool().wait();
}

void upload(const void *from, size_t bytes, void *to) {
    if (bytes > most_staged_bytes) {
        copy(from, bytes, to);
        wait();
    } else if (bytes > 0) {
        const Buffer staged(Space::pinned, bytes, true);
        copy(memcpy(staged.as<char>(), from, bytes), bytes, to);
    }
}

void download(const void *from, size_t bytes, void *to) {
    const Buffer staged(Space::pinned, bytes > most_staged_bytes ? 0 : bytes);
    void *target = staged.as<void>() != nullptr ? staged.as<void>() : to;
    copy(from, bytes, target);
    wait();
    if (target != to) {
        memcpy(to, target, bytes);
    }
}

void *sum_scratch() {
    return pool().sum_scratch();
}

} // namespace hypre_ep::device
