// SPDX-License-Identifier: Apache-2.0 OR MIT
// Traces NVTX's ranges, when $NVTX_INJECTION64_PATH names this library.
#include "mock.hpp"

#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>

namespace {

int push_named(const char *name) {
    mock::trace(std::string("push ") + name);
    return 0;
}

int push(const nvtxEventAttributes_t *range) {
    return push_named(range->message.ascii);
}

int pop() {
    mock::trace("pop");
    return 0;
}

} // namespace

extern "C" int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t table_of) {
    NvtxFunctionTable calls = nullptr;
    unsigned count = 0;
    static_cast<const NvtxExportTableCallbacks *>(table_of(NVTX_ETID_CALLBACKS))
        ->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &calls, &count);
    *calls[NVTX_CBID_CORE_RangePushEx] = reinterpret_cast<NvtxFunctionPointer>(push);
    *calls[NVTX_CBID_CORE_RangePushA] = reinterpret_cast<NvtxFunctionPointer>(push_named);
    *calls[NVTX_CBID_CORE_RangePop] = reinterpret_cast<NvtxFunctionPointer>(pop);
    return 1;
}
