// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/run/captured_settings.hpp"

#include "miniapp/run/patched.hpp"

namespace miniapp {
namespace {

class Setter {
public:
    Setter(const std::map<std::string, double> &values, HYPRE_StructSolver solver)
        : values_(values), solver_(solver) {}

    // The Krylov solvers' rarer setters take a generic handle.
    template <class Handle, class Value>
    void operator()(const char *name, HYPRE_Int (*set)(Handle, Value)) const {
        if (const auto found = values_.find(name); found != values_.end()) {
            set(reinterpret_cast<Handle>(solver_), static_cast<Value>(found->second));
        }
    }

    void guess(HYPRE_Int (*zero)(HYPRE_StructSolver),
               HYPRE_Int (*given)(HYPRE_StructSolver)) const {
        (value("ZeroGuess") != 0 ? zero : given)(solver_);
    }

    void spacing() const {
        std::array<HYPRE_Real, 3> lengths{value("Dx"), value("Dy"), value("Dz")};
        HYPRE_StructPFMGSetDxyz(solver_, lengths.data());
    }

private:
    double value(const char *name) const {
        const auto found = values_.find(name);
        return found != values_.end() ? found->second : 0;
    }

    const std::map<std::string, double> &values_;
    HYPRE_StructSolver solver_;
};

#define SET(Method, Name) set(#Name, HYPRE_##Method##Set##Name)
#define SET_GUESS(Method) set.guess(HYPRE_##Method##SetZeroGuess, HYPRE_##Method##SetNonZeroGuess)
#define SET_KRYLOV(Method)                                                                         \
    SET(Method, AbsoluteTol);                                                                      \
    SET(Method, ConvergenceFactorTol)

void set_stationary(const std::string &method, const Setter &set) {
    if (method == "jacobi") {
        SET_GUESS(StructJacobi);
    } else if (method == "pfmg") {
        SET_GUESS(StructPFMG);
        SET(StructPFMG, Logging);
        SET(StructPFMG, RelChange);
        SET(StructPFMG, JacobiWeight);
        SET(StructPFMG, MaxLevels);
        SET(StructPFMG, RAPType);
        set.spacing();
    } else if (method == "smg") {
        SET_GUESS(StructSMG);
        SET(StructSMG, Logging);
        SET(StructSMG, RelChange);
        SET(StructSMG, MemoryUse);
    }
#if HYPRE_RELEASE_NUMBER < 30000
    if (method == "sparsemsg") {
        SET_GUESS(StructSparseMSG);
        SET(StructSparseMSG, Logging);
        SET(StructSparseMSG, RelChange);
        SET(StructSparseMSG, JacobiWeight);
        SET(StructSparseMSG, NumFineRelax);
    }
#endif
}

void set_pcg(const Setter &set) {
    SET_KRYLOV(PCG);
    SET(PCG, AbsoluteTolFactor);
    SET(PCG, ResidualTol);
    SET(PCG, TwoNorm);
    SET(PCG, RelChange);
    SET(PCG, RecomputeResidual);
    SET(PCG, RecomputeResidualP);
    SET(PCG, StopCrit);
#if HYPRE_RELEASE_NUMBER >= 23200
    SET(PCG, SkipBreak);
    SET(PCG, Flex);
#endif
}

void set_hybrid(const Setter &set) {
    SET(StructHybrid, ConvergenceTol);
    SET(StructHybrid, PCGAbsoluteTolFactor);
    SET(StructHybrid, DSCGMaxIter);
    SET(StructHybrid, TwoNorm);
    SET(StructHybrid, StopCrit);
    SET(StructHybrid, RelChange);
    SET(StructHybrid, RecomputeResidual);
    SET(StructHybrid, RecomputeResidualP);
    SET(StructHybrid, KDim);
    SET(StructHybrid, SolverType);
}

void set_nonsymmetric(const std::string &method, const Setter &set) {
    if (method == "gmres") {
        SET_KRYLOV(GMRES);
        SET(GMRES, KDim);
        SET(GMRES, MinIter);
        SET(GMRES, RelChange);
        SET(GMRES, SkipRealResidualCheck);
        SET(GMRES, StopCrit);
    } else if (method == "flexgmres") {
        SET_KRYLOV(FlexGMRES);
        SET(FlexGMRES, KDim);
        SET(FlexGMRES, MinIter);
    } else if (method == "lgmres") {
        SET_KRYLOV(LGMRES);
        SET(LGMRES, KDim);
        SET(LGMRES, MinIter);
        SET(LGMRES, AugDim);
    } else if (method == "bicgstab") {
        SET_KRYLOV(BiCGSTAB);
        SET(BiCGSTAB, MinIter);
        SET(BiCGSTAB, StopCrit);
    }
}

} // namespace

void apply_captured(const CapturedSettings &captured, const std::string &method,
                    HYPRE_StructSolver solver) {
    const auto found = captured.find(method);
    if (found == captured.end()) {
        return;
    }
    const Setter set(found->second, solver);
    if (method == "cg") {
        set_pcg(set);
#ifdef MINIAPP_PATCHED
    } else if (method == "cbcg") {
        SET(StructCBCG, AbsoluteTol);
#endif
    } else if (method == "hybrid") {
        set_hybrid(set);
    } else {
        set_stationary(method, set);
        set_nonsymmetric(method, set);
    }
}

} // namespace miniapp
