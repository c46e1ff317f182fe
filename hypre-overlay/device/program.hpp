// SPDX-License-Identifier: Apache-2.0 OR MIT
// Work for the device, recorded once and run many times. A program of kernels alone is replayed as
// a graph.
#pragma once

#include "ep/device/table.hpp"

#include <new>

namespace hypre_ep::device {

// A launch, or a call on the host. Its arguments are plain bytes.
struct Operation {
    // It also tells the kinds of operation apart.
    void (*run)(const Operation &operation, const char *arguments, const char *uploaded);
    size_t bytes = 0;
    bool needs_upload = false;
    bool is_on_host = false;
    int parts = 0;
    int indices = 0; // none if it joins other operations
    void *total = nullptr;
    long long copies = 0; // for a halo
    size_t start = 0;     // of its arguments, in a program
};

// Ends the job if one launch cannot take so many.
int as_indices(long long count);

constexpr size_t padded(size_t bytes) {
    return (bytes + 15) / 16 * 16;
}

class Program {
public:
    Program() = default;
    Program(const Program &) = delete;
    Program &operator=(const Program &) = delete;
    ~Program() { forget(); }

    // Runs what `record()` submitted at the first call since `forget`. Inside another recording, it
    // adds to that one.
    template <class Record>
    void run(const Record &record) {
        if (recording != nullptr) {
            record();
            return;
        }
        if (!std::exchange(is_recorded_, true)) {
            recording = this;
            record();
            recording = nullptr;
            upload_arguments();
        }
        replay();
    }

    void forget();
    void add(Operation operation, const void *values);

    static inline __thread Program *recording = nullptr;

    Array<Operation> operations;
    Array<char> arguments;

private:
    void upload_arguments();
    void drop_graph();
    void replay();
    void run_operations() const;

    bool is_recorded_ = false;
    Table<char> uploaded_;
    Graph *graph_ = nullptr;
    const void *scratch_ = nullptr;
};

// Adds to the recording, or runs at once if there is none.
void submit(const Operation &operation, const void *arguments);

// Calls `work()` in its turn. What it refers to must last as long as the recording.
template <class Work>
void on_host(const Work &work) {
    static_assert(std::is_trivially_copyable_v<Work>);
    Operation operation{
        [](const Operation & /*operation*/, const char *arguments, const char * /*uploaded*/) {
            (*reinterpret_cast<const Work *>(arguments))();
        },
        sizeof work};
    operation.is_on_host = true;
    submit(operation, &work);
}

} // namespace hypre_ep::device
