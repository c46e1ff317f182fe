// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/device/buffer.hpp"

#include "ep/runtime/context.hpp"
#include "ep/runtime/memory.hpp"
#include "ep/runtime/threads.hpp"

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
    // pool never holds more blocks than were once on loan together.
    Allocation lend(Space space, size_t bytes) {
        const Lock lock(&mutex_);
        Allocation *best = nullptr;
        for (Allocation &block : idle_) {
            if (block.space == space) {
                best = &block;
                if (block.bytes >= bytes) {
                    return remove(best);
                }
            }
        }
        if (best != nullptr) {
            free_block(remove(best));
        }
        return {space, bytes,
                space == Space::host ? hypre_MAlloc(bytes, HYPRE_MEMORY_HOST)
                                     : allocate(space, bytes)};
    }

    void take_back(const Allocation &block) {
        const Lock lock(&mutex_);
        idle_.push_back(block);
        std::sort(idle_.begin(), idle_.end(),
                  [](const Allocation &a, const Allocation &b) { return a.bytes < b.bytes; });
    }

private:
    static void free_block(const Allocation &block) {
        block.space == Space::host ? hypre_Free(block.data, HYPRE_MEMORY_HOST)
                                   : release(block.space, block.data);
    }

    Allocation remove(Allocation *block) {
        std::rotate(block, block + 1, idle_.end());
        return idle_.pop_back();
    }

    Array<Allocation> idle_;                            // by size
    pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER; // threads outside any endpoint share a pool
};

Buffer::Buffer(Space space, size_t bytes) : block_{space, 0, nullptr} {
    if (bytes > 0) {
        auto &pool = current_context().buffers;
        pool_ = pool.get() != nullptr ? pool.get() : &pool.set(make<BufferPool>());
        block_ = pool_->lend(space, bytes);
    }
}

Buffer::~Buffer() {
    if (pool_ != nullptr) {
        pool_->take_back(block_);
    }
}

} // namespace hypre_ep::device
