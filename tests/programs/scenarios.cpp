// SPDX-License-Identifier: Apache-2.0 OR MIT
// scenarios NAME: ways to use and misuse endpoints that need a process of their own. It exits with
// 0 if all that it solved is right.
#include "../../examples/poisson.h"

#include <HYPRE_endpoints.h>
#include <HYPRE_parallel_for.h>
#include <HYPRE_parcsr_ls.h>
#include <HYPRE_sstruct_ls.h>
#include <_hypre_utilities.h>
#include <atomic>
#include <chrono>
#include <functional>
#include <map>
#include <string>
#include <thread>
#include <vector>

namespace {

std::atomic<int> faults{0};

void expect(bool holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "expected: %s\n", what);
        ++faults;
    }
}

void in_threads(int count, const std::function<void(int)> &work) {
    std::vector<std::thread> threads(count);
    for (int index = 0; index < count; ++index) {
        threads[index] = std::thread(work, index);
    }
    for (std::thread &thread : threads) {
        thread.join();
    }
}

class Set {
public:
    explicit Set(int count) : count_(count) {
        expect(HYPRE_EndpointsCreate(hypre_MPI_COMM_WORLD, count, &endpoints_) == 0, "Create");
    }
    ~Set() { expect(HYPRE_EndpointsDestroy(endpoints_) == 0, "Destroy"); }

    void as(int index, const std::function<void(MPI_Comm)> &work) const {
        MPI_Comm comm{};
        const HYPRE_Int error = HYPRE_EndpointsAttach(endpoints_, index, &comm);
        work(comm);
        if (error == 0) {
            HYPRE_EndpointsDetach(endpoints_);
        }
    }

    void on_all(const std::function<void(MPI_Comm)> &work) const {
        in_threads(count_, [&](int index) { as(index, work); });
    }

private:
    int count_;
    HYPRE_Endpoints endpoints_ = nullptr;
};

HYPRE_Int rank_in(MPI_Comm comm) {
    HYPRE_Int rank = 0;
    hypre_MPI_Comm_rank(comm, &rank);
    return rank;
}

HYPRE_Int size_of(MPI_Comm comm) {
    HYPRE_Int size = 0;
    hypre_MPI_Comm_size(comm, &size);
    return size;
}

void solve_struct(MPI_Comm comm) {
    expect(solve_poisson(comm, rank_in(comm), size_of(comm)) == 0, "the right answer");
}

struct Laplacian {
    explicit Laplacian(MPI_Comm comm) {
        HYPRE_Real stencil[] = {6, -1, -1, -1};
        a = GenerateLaplacian(comm, 12, 12, 12, 1, 1, size_of(comm), 0, 0, rank_in(comm), stencil);
        HYPRE_BigInt *rows = nullptr;
        HYPRE_ParCSRMatrixGetRowPartitioning(a, &rows);
        for (HYPRE_ParVector *vector : {&b, &x}) {
            HYPRE_ParVectorCreate(comm, 12 * 12 * 12, rows, vector);
            HYPRE_ParVectorInitialize(*vector);
        }
        hypre_TFree(rows, HYPRE_MEMORY_HOST);
        HYPRE_ParVectorSetRandomValues(b, 5);
    }
    ~Laplacian() {
        HYPRE_ParVectorDestroy(x);
        HYPRE_ParVectorDestroy(b);
        HYPRE_ParCSRMatrixDestroy(a);
    }

    HYPRE_ParCSRMatrix a = nullptr;
    HYPRE_ParVector b = nullptr;
    HYPRE_ParVector x = nullptr;
};

// Its coarsening draws random numbers.
HYPRE_Real residual_of_amg(MPI_Comm comm) {
    const Laplacian system(comm);
    HYPRE_Solver amg = nullptr;
    HYPRE_Real residual = 1;
    HYPRE_BoomerAMGCreate(&amg);
    HYPRE_BoomerAMGSetCoarsenType(amg, 8);
    HYPRE_BoomerAMGSetMaxIter(amg, 100);
    HYPRE_BoomerAMGSetup(amg, system.a, system.b, system.x);
    HYPRE_BoomerAMGSolve(amg, system.a, system.b, system.x);
    HYPRE_BoomerAMGGetFinalRelativeResidualNorm(amg, &residual);
    HYPRE_BoomerAMGDestroy(amg);
    return residual;
}

void several_sets() {
    const Set sets[] = {Set(2), Set(3), Set(1 + rank_in(hypre_MPI_COMM_WORLD))};
    in_threads(3, [&](int which) {
        sets[which].on_all([](MPI_Comm comm) {
            HYPRE_SetTeamSize(2);
            solve_struct(comm);
            expect(residual_of_amg(comm) < 1e-6, "BoomerAMG converges");
        });
    });
}

void independent_solves() {
    HYPRE_Initialize();
    HYPRE_SetTeamSize(2);
    MPI_Comm comms[3];
    for (MPI_Comm &comm : comms) {
        hypre_MPI_Comm_dup(hypre_MPI_COMM_WORLD, &comm);
    }
    const HYPRE_Real alone = residual_of_amg(hypre_MPI_COMM_WORLD);
    in_threads(3, [&](int index) {
        for (int repeat = 0; repeat < 3; ++repeat) {
            solve_struct(comms[index]);
            expect(residual_of_amg(comms[index]) == alone, "the same bits as alone");
        }
        hypre_MPI_Comm_free(&comms[index]);
    });
}

// The last endpoint of the last process comes late.
void late_endpoint() {
    const Set set(2);
    const bool is_last = rank_in(hypre_MPI_COMM_WORLD) == size_of(hypre_MPI_COMM_WORLD) - 1;
    in_threads(2, [&](int index) {
        std::this_thread::sleep_for(std::chrono::seconds(is_last && index == 1 ? 4 : 0));
        set.as(index, solve_struct);
    });
}

void expect_refusal(HYPRE_Int error) {
    expect(error != 0, "a refusal");
    HYPRE_ClearAllErrors();
}

void refusals() {
    Set(2).on_all([](MPI_Comm comm) {
        const Laplacian system(comm);
        HYPRE_Solver solver = nullptr;
        expect_refusal(HYPRE_EuclidCreate(comm, &solver));
        expect_refusal(HYPRE_EuclidSetLevel(solver, 1));
        expect_refusal(HYPRE_EuclidSetup(solver, system.a, system.b, system.x));
        expect_refusal(HYPRE_EuclidDestroy(solver));

        HYPRE_BoomerAMGDDCreate(&solver);
        expect_refusal(HYPRE_BoomerAMGDDSetup(solver, system.a, system.b, system.x));
        expect_refusal(HYPRE_BoomerAMGDDSolve(solver, system.a, system.b, system.x));
        HYPRE_BoomerAMGDDDestroy(solver);

        HYPRE_SStructSolver fac = nullptr;
        HYPRE_SStructFACCreate(comm, &fac);
        expect_refusal(HYPRE_SStructFACSetup2(fac, nullptr, nullptr, nullptr));
        expect_refusal(HYPRE_SStructFACSolve3(fac, nullptr, nullptr, nullptr));
        HYPRE_SStructFACDestroy2(fac);

        MPI_Comm copy = comm;
        expect_refusal(hypre_MPI_Comm_free(&copy));
        solve_struct(comm);
    });
}

void reused_patterns() {
    Set(2).on_all([](MPI_Comm comm) {
        const Laplacian system(comm);
        HYPRE_Real squares[2] = {};
        for (HYPRE_Real &square : squares) {
            HYPRE_Solver solver = nullptr;
            HYPRE_ParaSailsCreate(comm, &solver);
            HYPRE_ParaSailsSetReuse(solver, 1);
            HYPRE_ParaSailsSetup(solver, system.a, system.b, system.x);
            HYPRE_ParaSailsSolve(solver, system.a, system.b, system.x);
            HYPRE_ParVectorInnerProd(system.x, system.x, &square);
            HYPRE_ParaSailsDestroy(solver);
        }
        expect(squares[0] > 0 && squares[0] == squares[1], "a second ParaSails like the first");
    });
}

// These solvers hold a sub-communicator and persistent requests.
void after_detach() {
    const Laplacian *systems[2] = {};
    HYPRE_Solver amg[2] = {};
    HYPRE_Solver sails[2] = {};
    {
        const Set set(2);
        in_threads(2, [&](int i) {
            set.as(i, [&](MPI_Comm comm) {
                const Laplacian &system = *(systems[i] = new Laplacian(comm));
                HYPRE_BoomerAMGCreate(&amg[i]);
                HYPRE_BoomerAMGSetup(amg[i], system.a, system.b, system.x);
                HYPRE_ParaSailsCreate(comm, &sails[i]);
                HYPRE_ParaSailsSetup(sails[i], system.a, system.b, system.x);
            });
        });
        expect_refusal(HYPRE_ParaSailsSolve(sails[0], systems[0]->a, systems[0]->b, systems[0]->x));
        HYPRE_BoomerAMGDestroy(amg[0]);
        HYPRE_ParaSailsDestroy(sails[0]);
    }
    HYPRE_BoomerAMGDestroy(amg[1]);
    HYPRE_ParaSailsDestroy(sails[1]);
    delete systems[0];
    delete systems[1];
}

void attach_below_serialized() {
    Set(1).on_all([](MPI_Comm) { expect_refusal(HYPRE_GetError()); });
}

void freed_communicator() {
    Set(1).on_all([](MPI_Comm comm) {
        MPI_Comm child{};
        hypre_MPI_Comm_dup(comm, &child);
        const MPI_Comm stale = child;
        hypre_MPI_Comm_free(&child);
        hypre_MPI_Barrier(stale);
    });
}

} // namespace

int main(int argc, char **argv) {
#ifndef HYPRE_SEQUENTIAL
    int provided = 0;
    const int level = getenv("SERIALIZED") != nullptr ? MPI_THREAD_SERIALIZED : MPI_THREAD_MULTIPLE;
    MPI_Init_thread(&argc, &argv, getenv("FUNNELED") != nullptr ? MPI_THREAD_FUNNELED : level,
                    &provided);
#endif
    const std::map<std::string, void (*)()> scenarios{
        {"after-detach", after_detach},
        {"several-sets", several_sets},
        {"independent-solves", independent_solves},
        {"late-endpoint", late_endpoint},
        {"refusals", refusals},
        {"attach-below-serialized", attach_below_serialized},
        {"reused-patterns", reused_patterns},
        {"freed-communicator", freed_communicator}};
    scenarios.at(argv[argc - 1])();
    HYPRE_Finalize();
    hypre_MPI_Finalize();
    return faults == 0 ? 0 : 1;
}
