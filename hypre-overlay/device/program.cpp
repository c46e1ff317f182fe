// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/device/program.hpp"

#include "ep/device/buffer.hpp"
#include "ep/runtime/counters.hpp"
#include "ep/runtime/messages.hpp"

#include <climits>
#include <cstring>

namespace hypre_ep::device {
namespace {

void count(const Operation &operation) {
    counters.loops += operation.is_on_host ? 0 : 1;
    counters.halo_loops += operation.copies > 0 && operation.indices > 0 ? 1 : 0;
    counters.copies += operation.copies;
}

} // namespace

int as_indices(long long count) {
    if (count > INT_MAX) {
        abort_job(
            "a launch on the device would take %lld cells, and the most is %d; use more ranks",
            count, INT_MAX);
    }
    return static_cast<int>(count);
}

void Program::drop_graph() {
    if (graph_ != nullptr) {
        destroy_graph(std::exchange(graph_, nullptr));
    }
}

void Program::forget() {
    drop_graph();
    operations.resize(0);
    arguments.resize(0);
    is_recorded_ = false;
}

void Program::add(Operation operation, const void *values) {
    operation.start = arguments.size();
    arguments.resize(operation.start + padded(operation.bytes));
    memcpy(&arguments[operation.start], values, operation.bytes);
    operations.push_back(operation);
}

void Program::upload_arguments() {
    if (std::any_of(operations.begin(), operations.end(),
                    [](const Operation &operation) { return operation.needs_upload; })) {
        uploaded_.upload(arguments);
    }
}

void Program::run_operations() const {
    for (const Operation &operation : operations) {
        operation.run(operation, &arguments[operation.start],
                      operation.needs_upload ? uploaded_.data() + operation.start : nullptr);
    }
}

void Program::replay() {
    std::for_each(operations.begin(), operations.end(), count);
    // HYPRE_Finalize frees the scratch that a graph's sums point to.
    if (const void *scratch = sum_scratch(); std::exchange(scratch_, scratch) != scratch) {
        drop_graph();
    }
    if (graph_ != nullptr) {
        ++counters.graphs;
        launch_graph(graph_);
        return;
    }
    run_operations();
    // The device is busy with those launches meanwhile.
    if (operations.size() > 1 &&
        std::none_of(operations.begin(), operations.end(),
                     [](const Operation &operation) { return operation.is_on_host; })) {
        graph_ = make_graph(
            [](const void *self) { static_cast<const Program *>(self)->run_operations(); }, this);
    }
}

void submit(const Operation &operation, const void *arguments) {
    if (Program::recording != nullptr) {
        Program::recording->add(operation, arguments);
        return;
    }
    count(operation);
    const size_t bytes = operation.needs_upload ? operation.bytes : 0;
    const Buffer uploaded(Space::device, bytes);
    upload(arguments, bytes, uploaded.as<char>());
    operation.run(operation, static_cast<const char *>(arguments), uploaded.as<char>());
}

} // namespace hypre_ep::device
