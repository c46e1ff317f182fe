// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/device/buffer.hpp"

#include "ep/runtime/context.hpp"
#include "ep/runtime/memory.hpp"
#include "ep/runtime/threads.hpp"

namespace hypre_ep::device {

class BufferPool {
public:
    using Block = Buffer::Block;

    ~BufferPool() {
        for (const Block &block : idle_) {
            free_block(block);
        }
    }

    // The smallest block that will do. If none will, the largest makes way for a new one, so the
    // pool never holds more blocks than were once on loan together.
    Block lend(Space space, size_t bytes) {
        const Lock lock(&mutex_);
        Block *best = nullptr;
        for (Block &block : idle_) {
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

    void take_back(const Block &block) {
        const Lock lock(&mutex_);
        idle_.push_back(block);
        std::sort(idle_.begin(), idle_.end(),
                  [](const Block &a, const Block &b) { return a.bytes < b.bytes; });
    }

private:
    static void free_block(const Block &block) {
        block.space == Space::host ? hypre_Free(block.data, HYPRE_MEMORY_HOST)
                                   : release(block.space, block.data);
    }

    Block remove(Block *block) {
        std::rotate(block, block + 1, idle_.end());
        return idle_.pop_back();
    }

    Array<Block> idle_;                                 // by size
    pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER; // threads outside any endpoint share a pool
};

namespace {

BufferPool &pool_of(Context &context) {
    BufferPool *pool = __atomic_load_n(&context.buffers, __ATOMIC_ACQUIRE);
    if (pool != nullptr) {
        return *pool;
    }
    auto *made = create<BufferPool>();
    if (__atomic_compare_exchange_n(&context.buffers, &pool, made, false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_ACQUIRE)) {
        context.destroy_buffers = destroy<BufferPool>;
        return *made;
    }
    destroy(made);
    return *pool;
}

} // namespace

Buffer::Buffer(Space space, size_t bytes) : block_{space, 0, nullptr} {
    if (bytes > 0) {
        pool_ = &pool_of(current_context());
        block_ = pool_->lend(space, bytes);
    }
}

Buffer::~Buffer() {
    if (pool_ != nullptr) {
        pool_->take_back(block_);
    }
}

} // namespace hypre_ep::device
