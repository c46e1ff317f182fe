// SPDX-License-Identifier: Apache-2.0 OR MIT
// Launches and graphs.
#include "mock.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <cuda_runtime_api.h>
#include <map>
#include <vector>

namespace {

// Kernels are registered before any constructor here has run.
std::map<const void *, std::string> &kernel_names() {
    static std::map<const void *, std::string> names;
    return names;
}

thread_local cudaStream_t configured_stream = nullptr;

class Launch {
public:
    Launch(const void *kernel, dim3 grid, void **arguments)
        : name_(kernel_names().at(kernel)), blocks_(grid.x) {
        if (name_.rfind("_ZN8hypre_ep6device6kernel", 0) == 0) {
            const bool has_two_ends = has("CopyCells");
            memcpy(words_.data(), arguments[0], (has_two_ends ? 4 : 2) * sizeof(double *));
            total_ = *static_cast<double **>(arguments[2]);
        }
    }

    void run(const char *event, cudaStream_t stream) const {
        int gpu = 0;
        cudaGetDevice(&gpu);
        mock::trace(event + (" " + std::to_string(gpu)) + " " + mock::name_of_stream(stream) + " " +
                    std::to_string(std::hash<std::string>()(name_) + blocks_));
        std::for_each(words_.begin(), words_.end(), mock::use);
        pretend();
    }

private:
    bool has(const char *part) const { return name_.find(part) != std::string::npos; }

    // Sums that stayed zero would end a solve at once.
    void pretend() const {
        const auto set_ones = [](double *place, int count) {
            std::fill_n(static_cast<double *>(mock::reachable(place)), count, 1.0);
        };
        thread_local int levels = 0;
        if (has("FindAlpha")) {
            set_ones(words_[1], 3);
        } else if (has("FindStep")) { // the compact solver's Scalars: seven doubles, and alpha
            set_ones(words_[1], 7);
            *static_cast<float *>(mock::reachable(words_[1] + 7)) = 1;
        } else if (total_ != nullptr && (has("TilePass") || (has("compact") && has("3Dot")))) {
            *static_cast<float *>(mock::reachable(total_)) = 1;
        } else if (has("Invert")) {
            set_ones(total_, ++levels < 3 ? 3 : 0);
        } else if (total_ != nullptr &&
                   (has("4Load") || has("Square") || has("Multiply") || has("NewResidual") ||
                    (!has("compact") && !has("CountNonzeros")))) {
            set_ones(total_, 1);
        }
    }

    std::string name_;
    unsigned blocks_;
    std::array<double *, 4> words_{}; // the overlay's work begins with its pointers
    double *total_ = nullptr;
};

using Graph = std::vector<Launch>;

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's.
extern "C" {

void __cudaRegisterFunction(void ** /*binary*/, const char *kernel, char * /*on_device*/,
                            const char *name, ...) {
    kernel_names()[kernel] = name;
}

cudaError_t __cudaGetKernel(const void **handle, const void *kernel) {
    *handle = kernel;
    return cudaSuccess;
}

unsigned __cudaPushCallConfiguration(dim3 /*grid*/, dim3 /*block*/, size_t /*shared*/,
                                     cudaStream_t stream) {
    configured_stream = stream;
    return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 * /*grid*/, dim3 * /*block*/, size_t * /*shared*/,
                                       cudaStream_t *stream) {
    *stream = configured_stream;
    return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 /*block*/, void **arguments,
                             size_t /*shared*/, cudaStream_t stream) {
    Launch(kernel, grid, arguments).run("launch", stream);
    return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                               size_t shared, cudaStream_t stream) {
    return cudaLaunchKernel(kernel, grid, block, arguments, shared, stream);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void * /*kernel*/,
                                                          int /*threads*/, size_t /*shared*/) {
    *blocks = 2;
    return cudaSuccess;
}

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned /*flags*/) {
    mock::trace("allocate graph");
    *graph = reinterpret_cast<cudaGraph_t>(new Graph);
    return cudaSuccess;
}

// A node that does not follow the last could run beside it.
cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *after, size_t count,
                                   const cudaKernelNodeParams *kernel) {
    Graph &nodes = *reinterpret_cast<Graph *>(graph);
    const auto last = [&] { return reinterpret_cast<cudaGraphNode_t>(&nodes.back()); };
    if (nodes.empty() ? count != 0 : count != 1 || *after != last()) {
        return cudaErrorInvalidValue;
    }
    nodes.emplace_back(kernel->func, kernel->gridDim, kernel->kernelParams);
    *node = last();
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *ready, cudaGraph_t graph,
                                          unsigned long long /*flags*/) {
    mock::trace("allocate graph");
    *ready = reinterpret_cast<cudaGraphExec_t>(new Graph(*reinterpret_cast<Graph *>(graph)));
    return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t ready, cudaStream_t stream) {
    mock::trace("graph");
    for (const Launch &node : *reinterpret_cast<Graph *>(ready)) {
        node.run("replay", stream);
    }
    return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    mock::trace("free graph");
    delete reinterpret_cast<Graph *>(graph);
    return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t ready) {
    return cudaGraphDestroy(reinterpret_cast<cudaGraph_t>(ready));
}
}
// NOLINTEND(bugprone-reserved-identifier)
