// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/adapter/watch/description.hpp"

#include "_hypre_struct_ls.h"
#include "ep/adapter/krylov/own_solvers.hpp"
#include "pfmg.h"
#include "smg.h"
#include "sparse_msg.h"

namespace hypre_ep {
namespace {

// Each function adds one method's settings, and returns its name.
class Reader {
public:
    Reader(Description &description, bool is_preconditioner)
        : description_(description), is_preconditioner_(is_preconditioner) {}

    const char *read(hypre_EPMethod method, void *data) {
        switch (method) {
        case hypre_EP_METHOD_JACOBI:
            return jacobi(data);
        case hypre_EP_METHOD_PFMG:
            return pfmg(*static_cast<hypre_PFMGData *>(data));
        case hypre_EP_METHOD_SMG:
            return smg(*static_cast<hypre_SMGData *>(data));
        case hypre_EP_METHOD_SPARSE_MSG:
            return sparse_msg(*static_cast<hypre_SparseMSGData *>(data));
        case hypre_EP_METHOD_HYBRID:
            return hybrid(*static_cast<hypre_HybridData *>(data));
        case hypre_EP_METHOD_PCG:
            return pcg(*static_cast<hypre_PCGData *>(data));
        case hypre_EP_METHOD_GMRES:
            return gmres(*static_cast<hypre_GMRESData *>(data));
        case hypre_EP_METHOD_FLEX_GMRES:
            restarted(*static_cast<hypre_FlexGMRESData *>(data));
            return "flexgmres";
        case hypre_EP_METHOD_LGMRES:
            restarted(*static_cast<hypre_LGMRESData *>(data));
            add("AugDim", static_cast<hypre_LGMRESData *>(data)->aug_dim);
            return "lgmres";
        case hypre_EP_METHOD_BICGSTAB:
            return bicgstab(*static_cast<hypre_BiCGSTABData *>(data));
        case hypre_EP_METHOD_CBCG:
            return cbcg(settings_of_cbcg(data));
        case hypre_EP_METHOD_CYC_RED:
            break;
        }
        return "cycred";
    }

private:
    template <class Value>
    void add(const char *name, Value value) {
        description_.settings.push_back(
            {capture::name_of(name), is_preconditioner_ ? 1 : 0, static_cast<double>(value)});
    }

    void take_iterations(HYPRE_Int count) {
        if (!is_preconditioner_) {
            description_.iterations = count;
        }
    }

    template <class Function>
    void preconditioner(Function *solve, void *data) {
        const auto is = [=](auto *other) { return is_same_function(solve, other); };
        Reader inner(description_, true);
        description_.preconditioner =
            is(HYPRE_StructPFMGSolve)  ? inner.pfmg(*static_cast<hypre_PFMGData *>(data))
            : is(HYPRE_StructSMGSolve) ? inner.smg(*static_cast<hypre_SMGData *>(data))
            : is(HYPRE_StructSparseMSGSolve)
                ? inner.sparse_msg(*static_cast<hypre_SparseMSGData *>(data))
            : is(HYPRE_StructJacobiSolve)                        ? inner.jacobi(data)
            : is(HYPRE_StructBlockILUSolve)                      ? inner.block_ilu(data)
            : is(HYPRE_StructDiagScale)                          ? "diagonal"
            : is(hypre_StructKrylovIdentity) || solve == nullptr ? "none"
                                                                 : "own";
    }

    const char *jacobi(void *data) {
        HYPRE_Real tolerance = 0;
        HYPRE_Int count = 0;
        hypre_JacobiGetTol(data, &tolerance);
        add("Tol", tolerance);
        hypre_JacobiGetMaxIter(data, &count);
        add("MaxIter", count);
        hypre_JacobiGetZeroGuess(data, &count);
        add("ZeroGuess", count);
        hypre_JacobiGetNumIterations(data, &count);
        take_iterations(count);
        return "jacobi";
    }

    template <class Data>
    void iteration(const Data &data) {
        add("Tol", data.tol);
        add("MaxIter", data.max_iter);
        add("Logging", data.logging);
        take_iterations(data.num_iterations);
    }

    template <class Data>
    void multigrid(const Data &data) {
        iteration(data);
        add("RelChange", data.rel_change);
        add("ZeroGuess", data.zero_guess);
        add("NumPreRelax", data.num_pre_relax);
        add("NumPostRelax", data.num_post_relax);
    }

    template <class Data>
    void smoother(const Data &data) {
        add("RelaxType", data.relax_type);
        if (data.usr_jacobi_weight != 0) {
            add("JacobiWeight", data.jacobi_weight);
        }
    }

    const char *pfmg(const hypre_PFMGData &data) {
        multigrid(data);
        smoother(data);
        add("MaxLevels", data.usr_max_levels);
        add("RAPType", data.usr_rap_type);
        add("SkipRelax", data.skip_relax);
        add("Dx", data.dxyz[0]);
        add("Dy", data.dxyz[1]);
        add("Dz", data.dxyz[2]);
        return "pfmg";
    }

    const char *smg(const hypre_SMGData &data) {
        multigrid(data);
        add("MemoryUse", data.memory_use);
        return "smg";
    }

    const char *sparse_msg(const hypre_SparseMSGData &data) {
        multigrid(data);
        smoother(data);
        add("Jump", data.jump);
        add("NumFineRelax", data.num_fine_relax);
        return "sparsemsg";
    }

    const char *hybrid(const hypre_HybridData &data) {
        add("Tol", data.tol);
        add("MaxIter", data.krylov_max_its);
        add("Logging", data.logging);
        add("ConvergenceTol", data.cf_tol);
        add("PCGAbsoluteTolFactor", data.pcg_atolf);
        add("DSCGMaxIter", data.dscg_max_its);
        add("TwoNorm", data.two_norm);
        add("StopCrit", data.stop_crit);
        add("RelChange", data.rel_change);
        add("RecomputeResidual", data.recompute_residual);
        add("RecomputeResidualP", data.recompute_residual_p);
        add("KDim", data.k_dim);
        add("SolverType", data.solver_type);
        take_iterations(data.dscg_num_its + data.krylov_num_its);
        description_.preconditioner = "smg";
        if (data.krylov_default == 0) {
            preconditioner(data.krylov_precond_solve, data.krylov_precond);
        } else {
            default_smg();
        }
        return "hybrid";
    }

    // What Hybrid makes when it is given no preconditioner.
    void default_smg() {
        Reader inner(description_, true);
        inner.add("Tol", 0);
        inner.add("MaxIter", 1);
        inner.add("ZeroGuess", 0);
    }

    template <class Data>
    void krylov(const Data &data) {
        iteration(data);
        add("AbsoluteTol", data.a_tol);
        add("ConvergenceFactorTol", data.cf_tol);
        description_.is_struct = is_same_function(data.functions->Matvec, hypre_StructKrylovMatvec);
        preconditioner(data.functions->precond, data.precond_data);
    }

    const char *pcg(const hypre_PCGData &data) {
        krylov(data);
        add("AbsoluteTolFactor", data.atolf);
        add("ResidualTol", data.rtol);
        add("TwoNorm", data.two_norm);
        add("RelChange", data.rel_change);
        add("RecomputeResidual", data.recompute_residual);
        add("RecomputeResidualP", data.recompute_residual_p);
        add("StopCrit", data.stop_crit);
        add("SkipBreak", data.skip_break);
        add("Flex", data.flex);
        return "cg";
    }

    template <class Data>
    void restarted(const Data &data) {
        krylov(data);
        add("KDim", data.k_dim);
        add("MinIter", data.min_iter);
    }

    const char *gmres(const hypre_GMRESData &data) {
        restarted(data);
        add("RelChange", data.rel_change);
        add("SkipRealResidualCheck", data.skip_real_r_check);
        add("StopCrit", data.stop_crit);
        return "gmres";
    }

    const char *bicgstab(const hypre_BiCGSTABData &data) {
        krylov(data);
        add("MinIter", data.min_iter);
        add("StopCrit", data.stop_crit);
        return "bicgstab";
    }

    const char *cbcg(const PreconditionedCbcg &data) {
        add("Tol", data.tolerance);
        add("MaxIter", data.max_iterations);
        add("Logging", data.logging);
        add("AbsoluteTol", data.absolute_tolerance);
        add("NumSteps", data.steps);
        take_iterations(data.iterations);
        preconditioner(data.precond, data.precond_solver);
        return "cbcg";
    }

    const char *block_ilu(void *data) {
        const HYPRE_Int *tile = tile_of_block_ilu(data);
        add("TileX", tile[0]);
        add("TileY", tile[1]);
        add("TileZ", tile[2]);
        return "ilu";
    }

    Description &description_;
    bool is_preconditioner_;
};

} // namespace

Description::Description(hypre_EPMethod method, void *data) {
    solver = Reader(*this, false).read(method, data);
}

} // namespace hypre_ep
