// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "tests/support/caller.hpp"

namespace CALLER {
namespace {

int rank_in(MPI_Comm comm) {
    HYPRE_Int rank = 0;
    hypre_MPI_Comm_rank(comm, &rank);
    return rank;
}

bool is_among(unsigned ranks, int rank) {
    return (ranks >> rank & 1) != 0;
}

HYPRE_StructGrid make_grid(const System &system, MPI_Comm comm) {
    HYPRE_StructGrid grid = nullptr;
    HYPRE_StructGridCreate(comm, system.problem.ndim, &grid);
    for (Box box : system.own) {
        HYPRE_StructGridSetExtents(grid, box.lower.data(), box.upper.data());
    }
    HYPRE_StructGridSetPeriodic(grid, Index(system.problem.period).data());
    return grid;
}

void write_vector(const System &system, HYPRE_StructVector vector,
                  double (Problem::*value)(const Index &) const) {
    int number = 0;
    for (Box box : system.own) {
        std::vector<double> values;
        box.for_each([&](const Index &cell) { values.push_back((system.problem.*value)(cell)); });
        if (hypre_Box where = internal_box(box, system.problem.ndim);
            system.problem.by_box_number) {
            hypre_StructVectorSetBoxValues(vector, &where, &where, values.data(), 0, number++, 0);
        } else {
            HYPRE_StructVectorSetBoxValues(vector, box.lower.data(), box.upper.data(),
                                           values.data());
        }
    }
}

template <auto Call>
int wrapped(HYPRE_StructSolver data, HYPRE_StructMatrix a, HYPRE_StructVector b,
            HYPRE_StructVector x) {
    const Solver &inner = *reinterpret_cast<const Solver *>(data);
    return (inner.*Call)(inner.handle, a, b, x);
}

#define CREATE(Name)                                                                               \
    solver = {nullptr,                                                                             \
              HYPRE_Struct##Name##Setup,                                                           \
              HYPRE_Struct##Name##Solve,                                                           \
              HYPRE_Struct##Name##GetNumIterations,                                                \
              HYPRE_Struct##Name##GetFinalRelativeResidualNorm,                                    \
              HYPRE_Struct##Name##Destroy,                                                         \
              nullptr};                                                                            \
    HYPRE_Struct##Name##Create(comm, &solver.handle);                                              \
    HYPRE_Struct##Name##SetTol(solver.handle, inner == nullptr ? 0 : problem.tolerance)

#define CREATE_STATIONARY(Name)                                                                    \
    CREATE(Name);                                                                                  \
    solver.set_limit = HYPRE_Struct##Name##SetMaxIter;                                             \
    HYPRE_Struct##Name##SetMaxIter(solver.handle, inner == nullptr ? problem.preconditioner_cycles \
                                                                   : problem.max_iterations);      \
    if (inner == nullptr || problem.zero_guess)                                                    \
    HYPRE_Struct##Name##SetZeroGuess(solver.handle)

#define CREATE_KRYLOV(Name, SetMaxIter)                                                            \
    CREATE(Name);                                                                                  \
    solver.set_limit = HYPRE_Struct##Name##SetMaxIter;                                             \
    HYPRE_Struct##Name##SetMaxIter(solver.handle, problem.max_iterations);                         \
    if (problem.wraps_preconditioner)                                                              \
        HYPRE_Struct##Name##SetPrecond(                                                            \
            solver.handle, wrapped<&Solver::solve>, wrapped<&Solver::set_up>,                      \
            reinterpret_cast<HYPRE_StructSolver>(const_cast<Solver *>(inner)));                    \
    else                                                                                           \
        HYPRE_Struct##Name##SetPrecond(solver.handle, inner->solve, inner->set_up, inner->handle)

// `inner` is null for a preconditioner.
Solver create(Method method, const Problem &problem, MPI_Comm comm, const Solver *inner) {
    Solver solver{nullptr, HYPRE_StructDiagScaleSetup, HYPRE_StructDiagScale};
    const int logging = is_among(problem.logging_ranks, rank_in(comm)) ? 1 : 0;
    if (method == Method::jacobi) {
        CREATE_STATIONARY(Jacobi);
    } else if (method == Method::smg) {
        CREATE_STATIONARY(SMG);
        HYPRE_StructSMGSetLogging(solver.handle, logging);
        HYPRE_StructSMGSetNumPreRelax(solver.handle, problem.npre);
        HYPRE_StructSMGSetNumPostRelax(solver.handle, problem.npost);
        HYPRE_StructSMGSetMemoryUse(solver.handle, problem.memory_use);
#if HYPRE_RELEASE_NUMBER < 30000
    } else if (method == Method::sparse_msg) {
        CREATE_STATIONARY(SparseMSG);
        HYPRE_StructSparseMSGSetLogging(solver.handle, logging);
        if (problem.jacobi_weight > 0) {
            HYPRE_StructSparseMSGSetJacobiWeight(solver.handle, problem.jacobi_weight);
        }
#endif
    } else if (method == Method::pfmg) {
        CREATE_STATIONARY(PFMG);
        HYPRE_StructPFMGSetRelaxType(solver.handle, problem.relax_type);
        HYPRE_StructPFMGSetRAPType(solver.handle, problem.rap_type);
        HYPRE_StructPFMGSetSkipRelax(solver.handle, problem.skip);
        HYPRE_StructPFMGSetNumPreRelax(solver.handle, problem.npre);
        HYPRE_StructPFMGSetNumPostRelax(solver.handle, problem.npost);
        HYPRE_StructPFMGSetMaxLevels(solver.handle, problem.max_levels);
        HYPRE_StructPFMGSetRelChange(solver.handle, inner != nullptr && problem.rel_change ? 1 : 0);
        HYPRE_StructPFMGSetLogging(solver.handle, logging);
        if (problem.jacobi_weight > 0) {
            HYPRE_StructPFMGSetJacobiWeight(solver.handle, problem.jacobi_weight);
        }
#ifndef CALLS_STOCK
    } else if (method == Method::ilu) {
        HYPRE_StructBlockILUCreate(comm, &solver.handle);
        HYPRE_StructBlockILUSetTileSize(solver.handle, 3, Index(problem.tile).data());
        solver.set_up = HYPRE_StructBlockILUSetup;
        solver.solve = HYPRE_StructBlockILUSolve;
        solver.destroy = HYPRE_StructBlockILUDestroy;
    } else if (method == Method::cbcg && inner != nullptr) {
        CREATE_KRYLOV(CBCG, SetMaxIter);
        HYPRE_StructCBCGSetNumSteps(solver.handle, problem.steps);
#endif
    } else if (inner == nullptr) {
        return solver;
    } else if (method == Method::pcg || method == Method::generic_pcg) {
        CREATE_KRYLOV(PCG, SetMaxIter);
        HYPRE_StructPCGSetTwoNorm(solver.handle, problem.two_norm ? 1 : 0);
        HYPRE_StructPCGSetRelChange(solver.handle, problem.rel_change ? 1 : 0);
        HYPRE_PCGSetRecomputeResidual(reinterpret_cast<HYPRE_Solver>(solver.handle),
                                      problem.recompute_residual ? 1 : 0);
        if (method == Method::generic_pcg) {
            solver.solve = reinterpret_cast<HYPRE_PtrToStructSolverFcn>(HYPRE_PCGSolve);
        }
    } else if (method == Method::flex_gmres) {
        CREATE_KRYLOV(FlexGMRES, SetMaxIter);
    } else if (method == Method::lgmres) {
        CREATE_KRYLOV(LGMRES, SetMaxIter);
    } else if (method == Method::cyclic_reduction) {
        HYPRE_StructCycRedCreate(comm, &solver.handle);
        solver.set_up = HYPRE_StructCycRedSetup;
        solver.solve = HYPRE_StructCycRedSolve;
        solver.destroy = HYPRE_StructCycRedDestroy;
    } else if (method == Method::matvec) {
        solver.solve = [](HYPRE_StructSolver, HYPRE_StructMatrix a, HYPRE_StructVector b,
                          HYPRE_StructVector x) { return HYPRE_StructMatrixMatvec(1, a, b, 0, x); };
    } else if (method == Method::gmres) {
        CREATE_KRYLOV(GMRES, SetMaxIter);
    } else if (method == Method::bicgstab) {
        CREATE_KRYLOV(BiCGSTAB, SetMaxIter);
    } else {
        CREATE_KRYLOV(Hybrid, SetPCGMaxIter);
        HYPRE_StructHybridSetDSCGMaxIter(solver.handle, 2);
        HYPRE_StructHybridSetSolverType(solver.handle, problem.hybrid_type);
    }
    return solver;
}

// The stored entries that are constant, or those that are not.
std::vector<int> entries_of(const Problem &problem, bool constant) {
    const std::vector<Index> offsets = problem.offsets();
    std::vector<int> entries;
    for (size_t entry = 0; entry < offsets.size(); ++entry) {
        const bool is_constant =
            problem.constant == ConstantEntries::all ||
            (problem.constant == ConstantEntries::couplings && offsets[entry] != Index{});
        if (is_constant == constant) {
            entries.push_back(static_cast<int>(entry));
        }
    }
    return entries;
}

void build_matrix(System &system, MPI_Comm comm, Early step) {
    const Problem &problem = system.problem;
    if (step == Early::created) {
        std::vector<Index> offsets = problem.offsets();
        HYPRE_StructStencil stencil = nullptr;
        HYPRE_StructStencilCreate(problem.ndim, static_cast<int>(offsets.size()), &stencil);
        for (size_t entry = 0; entry < offsets.size(); ++entry) {
            HYPRE_StructStencilSetElement(stencil, static_cast<int>(entry), offsets[entry].data());
        }
        HYPRE_StructMatrixCreate(comm, system.grid, stencil, &system.a);
        HYPRE_StructStencilDestroy(stencil);
        HYPRE_StructMatrixSetSymmetric(system.a, problem.symmetric ? 1 : 0);
        if (std::vector<int> constant = entries_of(problem, true); !constant.empty()) {
            HYPRE_StructMatrixSetConstantEntries(system.a, static_cast<int>(constant.size()),
                                                 constant.data());
        }
    } else if (step == Early::initialized) {
        HYPRE_StructMatrixInitialize(system.a);
    } else if (!problem.idle_ranks_skip || !system.own.empty()) {
        system.write_matrix(1);
    }
}

void build_vectors(System &system, MPI_Comm comm, Early step) {
    for (HYPRE_StructVector *vector : {&system.b, &system.x}) {
        if (step == Early::created) {
            HYPRE_StructVectorCreate(comm, system.problem.twin_grid ? system.twin : system.grid,
                                     vector);
        } else if (step == Early::initialized) {
            HYPRE_StructVectorInitialize(*vector);
        } else {
            write_vector(system, *vector, vector == &system.b ? &Problem::rhs : &Problem::guess);
        }
    }
}

// The steps that come before the grids are assembled, or the others.
void build(System &system, MPI_Comm comm, bool before) {
    const Problem &problem = system.problem;
    const bool may_be_early = is_among(problem.early_ranks, system.rank);
    for (const Early step : {Early::created, Early::initialized, Early::written}) {
        if ((may_be_early && step <= problem.early_matrix) == before) {
            build_matrix(system, comm, step);
        }
        if ((may_be_early && step <= problem.early_vectors) == before) {
            build_vectors(system, comm, step);
        }
    }
}

void rewrite(const System &system) {
    if (is_among(system.problem.writers, system.rank)) {
        system.write_matrix(0.8);
    }
    if (system.problem.reassemble) {
        HYPRE_StructMatrixAssemble(system.a);
    }
}

} // namespace

System::System(const Problem &problem, MPI_Comm comm) : problem(problem), rank(rank_in(comm)) {
    HYPRE_Init();
    HYPRE_Int size = 0;
    hypre_MPI_Comm_size(comm, &size);
    for (size_t i = 0; i < problem.boxes.size(); ++i) {
        if (problem.owners[i] % size == rank) {
            own.push_back(problem.boxes[i]);
        }
    }
    grid = make_grid(*this, comm);
    twin = problem.twin_grid ? make_grid(*this, comm) : nullptr;
    build(*this, comm, true);
    HYPRE_StructGridAssemble(grid);
    if (problem.twin_grid) {
        HYPRE_StructGridAssemble(twin);
    }
    build(*this, comm, false);
    if (!problem.idle_ranks_skip || !own.empty()) {
        HYPRE_StructMatrixAssemble(a);
        HYPRE_StructVectorAssemble(b);
        HYPRE_StructVectorAssemble(x);
    }
}

System::~System() {
    HYPRE_StructVectorDestroy(x);
    HYPRE_StructVectorDestroy(b);
    HYPRE_StructMatrixDestroy(a);
    HYPRE_StructGridDestroy(twin);
    HYPRE_StructGridDestroy(grid);
}

void System::write_matrix(double coupling_factor) const {
    const std::vector<Index> offsets = problem.offsets();
    const auto value_of = [&](const Index &cell, int entry) {
        return problem.coefficient(cell, offsets[entry]) *
               (offsets[entry] == Index{} ? 1 : coupling_factor);
    };
    for (int entry : entries_of(problem, true)) {
        double value = value_of(problem.bounds.lower, entry);
        HYPRE_StructMatrixSetConstantValues(a, 1, &entry, &value);
    }
    std::vector<int> entries = entries_of(problem, false);
    int number = 0;
    for (Box box : entries.empty() ? std::vector<Box>() : own) {
        std::vector<double> values;
        box.for_each([&](const Index &cell) {
            for (const int entry : entries) {
                values.push_back(value_of(cell, entry));
            }
        });
        const auto count = static_cast<int>(entries.size());
        if (hypre_Box where = internal_box(box, problem.ndim); problem.by_box_number) {
            hypre_StructMatrixSetBoxValues(a, &where, &where, count, entries.data(), values.data(),
                                           0, number++, 0);
        } else {
            HYPRE_StructMatrixSetBoxValues(a, box.lower.data(), box.upper.data(), count,
                                           entries.data(), values.data());
        }
    }
}

std::vector<double> System::values_of(HYPRE_StructVector vector) const {
    std::vector<double> all(problem.bounds.cells());
    for (int number = 0; number < static_cast<int>(own.size()); ++number) {
        Box box = own[number];
        std::vector<double> values(box.cells());
        HYPRE_StructVectorGetBoxValues(vector, box.lower.data(), box.upper.data(), values.data());
        box.for_each([&](Index cell) {
            all[problem.bounds.offset(cell)] =
                problem.by_box_number ? *hypre_StructVectorBoxDataValue(vector, number, cell.data())
                                      : values[box.offset(cell)];
        });
    }
    return all;
}

Solvers::Solvers(const Problem &problem, MPI_Comm comm)
    : inner(create(problem.preconditioner, problem, comm, nullptr)),
      outer(create(problem.solver, problem, comm, &inner)) {}

Solvers::~Solvers() {
    outer.destroy(outer.handle);
    inner.destroy(inner.handle);
    HYPRE_ClearAllErrors();
}

int Solvers::set_up(const System &system) const {
    return outer.set_up(outer.handle, system.a, system.b, system.x);
}

Outcome Solvers::solve(const System &system) const {
    Outcome outcome;
    outcome.error = outer.solve(outer.handle, system.a, system.b, system.x);
    if (is_among(system.problem.asking_ranks, system.rank)) {
        outer.iterations(outer.handle, &outcome.iterations);
        outer.residual(outer.handle, &outcome.residual);
    }
#ifdef CALLS_STOCK
    // Its Hybrid keeps the error of the first solver, even if the second converges.
    if (system.problem.solver == Method::hybrid && outcome.residual < system.problem.tolerance) {
        outcome.error &= ~HYPRE_ERROR_CONV;
    }
#endif
    outcome.values = system.values_of(system.x);
    return outcome;
}

Outcome solve(const Problem &problem, MPI_Comm comm) {
    const System system(problem, comm);
    const Solvers solvers(problem, comm);
    if (problem.rewrite == Rewrite::before_setup) {
        rewrite(system);
    }
    solvers.set_up(system);
    if (problem.rewrite == Rewrite::between_solves) {
        solvers.solve(system);
        rewrite(system);
    }
    return solvers.solve(system);
}

Outcome fill_at_random(const Problem &problem, MPI_Comm comm) {
    const System system(problem, comm);
    return {0, hypre_StructVectorSetRandomValues(system.x, 42), 0, system.values_of(system.x)};
}

void print(const Problem &problem, MPI_Comm comm, const std::string &prefix, int ghosts) {
    const System system(problem, comm);
    HYPRE_StructMatrixPrint((prefix + ".a").c_str(), system.a, ghosts);
    HYPRE_StructVectorPrint((prefix + ".b").c_str(), system.b, ghosts);
}

Outcome read_and_multiply(const Problem &problem, MPI_Comm comm, const std::string &prefix) {
    const System system(problem, comm);
    std::array<int, 6> ghosts{1, 1, 1, 1, 1, 1};
    HYPRE_StructMatrix a = nullptr;
    HYPRE_StructVector b = nullptr;
    HYPRE_StructMatrixRead(comm, (prefix + ".a").c_str(), ghosts.data(), &a);
    HYPRE_StructVectorRead(comm, (prefix + ".b").c_str(), ghosts.data(), &b);
    Outcome outcome{0, HYPRE_StructMatrixMatvec(1, a, b, 0, system.x), 0,
                    system.values_of(system.x)};
    HYPRE_StructVectorDestroy(b);
    HYPRE_StructMatrixDestroy(a);
    return outcome;
}

} // namespace CALLER
