// SPDX-License-Identifier: Apache-2.0 OR MIT
// Reads each Krylov solver's settings, and leaves the results and the log that it would have.
#include "ep/adapter/compact/krylov.h"

#include "ep/adapter/compact/stand_in.hpp"
#include "ep/adapter/grid/grid_state.hpp"

using namespace hypre_ep;
using compact::KrylovSettings;

namespace {

template <class Data>
KrylovSettings settings_of(KrylovSettings::Method method, const Data &data) {
    KrylovSettings krylov{method,
                          static_cast<double>(data.tol),
                          static_cast<double>(data.a_tol),
                          static_cast<double>(data.cf_tol),
                          data.max_iter,
                          data.print_level};
    krylov.stop_crit = data.stop_crit != 0;
    if constexpr (std::is_same_v<Data, hypre_PCGData>) {
        krylov.atolf = static_cast<double>(data.atolf);
        krylov.rtol = static_cast<double>(data.rtol);
        krylov.two_norm = data.two_norm != 0;
        krylov.recompute_residual = data.recompute_residual != 0;
    } else {
        krylov.min_iter = data.min_iter;
    }
    if constexpr (!std::is_same_v<Data, hypre_BiCGSTABData>) {
        krylov.rel_change = data.rel_change != 0;
    }
    if constexpr (std::is_same_v<Data, hypre_FlexGMRESData>) {
        krylov.modify_pc = data.functions->modify_pc != hypre_FlexGMRESModifyPCDefault;
    }
    return krylov;
}

template <class Data>
class KrylovCall final : public StructCall {
public:
    KrylovCall(Data &data, const OwnSolver &solver, const StructSystem &given)
        : StructCall(solver, given, static_cast<hypre_StructVector *>(data.r)), data_(data) {}

    void note_norm(Int iterations, double norm, [[maybe_unused]] double relative) override {
        if (data_.logging > 0 || data_.print_level > 0) {
            data_.norms[iterations] = static_cast<HYPRE_Real>(norm);
            if constexpr (std::is_same_v<Data, hypre_PCGData>) {
                data_.rel_norms[iterations] = static_cast<HYPRE_Real>(relative);
            }
        }
    }

private:
    Data &data_;
};

// Hybrid's first solver may run out of iterations. It uses only those that have this field.
template <class Data>
auto may_run_out(const Data *data) -> decltype(data->hybrid == -1) {
    return data->hybrid == -1;
}
bool may_run_out(const void * /*data*/) {
    return false;
}

template <class Data>
HYPRE_Int solve(KrylovSettings::Method method, void *untyped, const StructSystem &given) {
    Data &data = *static_cast<Data *>(untyped);
    if (data.functions->Matvec != hypre_StructKrylovMatvec) {
        return 0;
    }
    const std::optional<OwnSolver> own = StandIn::behind(
        reinterpret_cast<HYPRE_PtrToStructSolverFcn>(data.functions->precond), data.precond_data);
    if (!own || !have_same_boxes(StandIn::of(*own)->matrix.matrix(), given.a)) {
        return 0;
    }
    KrylovCall<Data> call(data, *own, given);
    const compact::Result result = StandIn::of(*own)->solve(call, settings_of(method, data));
    if (!result.is_final()) {
        return 0;
    }
    own->num_iterations = 1;
    data.num_iterations = result.iterations;
    data.rel_residual_norm = static_cast<HYPRE_Real>(result.relative_norm);
    data.converged = result.converged ? 1 : 0;
    if (result.misses_tolerance && !may_run_out(&data)) {
        hypre_error_w_msg(HYPRE_ERROR_CONV, "Reached max iterations before convergence");
    }
    return 1;
}

} // namespace

HYPRE_Int hypre_EPCompactKrylov(hypre_EPKrylovMethod method, void *data, void *A, void *b,
                                void *x) {
    const StructSystem system{static_cast<hypre_StructMatrix *>(A),
                              static_cast<hypre_StructVector *>(b),
                              static_cast<hypre_StructVector *>(x)};
    switch (method) {
    case hypre_EP_PCG:
        return solve<hypre_PCGData>(KrylovSettings::pcg, data, system);
    case hypre_EP_GMRES:
        return solve<hypre_GMRESData>(KrylovSettings::gmres, data, system);
    case hypre_EP_FLEXGMRES:
        return solve<hypre_FlexGMRESData>(KrylovSettings::flex_gmres, data, system);
    case hypre_EP_LGMRES:
        return solve<hypre_LGMRESData>(KrylovSettings::lgmres, data, system);
    default:
        return solve<hypre_BiCGSTABData>(KrylovSettings::bicgstab, data, system);
    }
}
