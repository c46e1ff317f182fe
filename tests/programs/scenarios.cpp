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

extern "C" void hypre_endpointsattach_(HYPRE_Endpoints *endpoints, const HYPRE_Int *index,
                                       hypre_int *comm, HYPRE_Int *error);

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
    explicit Set(int count, MPI_Comm parent = hypre_MPI_COMM_WORLD) : count_(count) {
        expect(HYPRE_EndpointsCreate(parent, count, &endpoints_) == 0, "Create");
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

    HYPRE_Endpoints handle() const { return endpoints_; }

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

void after_destroy() {
    const Laplacian *systems[2] = {};
    HYPRE_Solver amg[2] = {};
    HYPRE_Solver sails[2] = {};
    Set(2).on_all([&](MPI_Comm comm) {
        const HYPRE_Int i = rank_in(comm) % 2;
        const Laplacian &system = *(systems[i] = new Laplacian(comm));
        HYPRE_BoomerAMGCreate(&amg[i]);
        HYPRE_BoomerAMGSetup(amg[i], system.a, system.b, system.x);
        HYPRE_ParaSailsCreate(comm, &sails[i]);
        HYPRE_ParaSailsSetup(sails[i], system.a, system.b, system.x);
    });
    const auto solve_and_destroy = [&](int i) {
        const Laplacian &system = *systems[i];
        expect_refusal(HYPRE_BoomerAMGSolve(amg[i], system.a, system.b, system.x));
        expect_refusal(HYPRE_BoomerAMGSetup(amg[i], system.a, system.b, system.x));
        HYPRE_ParCSRMatrixMatvec(1, system.a, system.b, 0, system.x);
        expect_refusal(HYPRE_GetError());
        expect_refusal(HYPRE_ParaSailsSolve(sails[i], system.a, system.b, system.x));
        HYPRE_BoomerAMGDestroy(amg[i]);
        HYPRE_ParaSailsDestroy(sails[i]);
        delete systems[i];
    };
    solve_and_destroy(0);
    Set(2).as(1, [&](MPI_Comm) { solve_and_destroy(1); });
}

// An endpoint's part of the problem, on the wrong communicator.
void solve_part_on(MPI_Comm wrong, MPI_Comm comm) {
    solve_poisson(wrong, rank_in(comm), size_of(comm));
}

void share(MPI_Comm plain) {
    Set(3).on_all([&](MPI_Comm comm) {
        solve_part_on(plain, comm);
        hypre_MPI_Barrier(comm);
        HYPRE_ClearAllErrors();
        solve_part_on(plain, comm);
        expect_refusal(HYPRE_GetError());
        solve_struct(comm);
        expect(HYPRE_GetError() == 0, "no error on the right communicator");
    });
}

void shared_world() {
    share(hypre_MPI_COMM_WORLD);
}

void shared_duplicate() {
    MPI_Comm plain{};
    hypre_MPI_Comm_dup(hypre_MPI_COMM_WORLD, &plain);
    share(plain);
    hypre_MPI_Comm_free(&plain);
}

// The first endpoint has detached before the second starts.
void shared_in_turn() {
    const Set set(2);
    set.as(0, [](MPI_Comm comm) { solve_part_on(hypre_MPI_COMM_WORLD, comm); });
    set.as(1, [](MPI_Comm comm) {
        solve_part_on(hypre_MPI_COMM_WORLD, comm);
        expect_refusal(HYPRE_GetError());
    });
    MPI_Comm comm{};
    expect_refusal(HYPRE_EndpointsAttach(set.handle(), 0, &comm));
    HYPRE_EndpointsDetach(set.handle());
}

void shared_for_rows() {
    Set(2).on_all([](MPI_Comm comm) {
        const HYPRE_Int first = 10 * rank_in(comm);
        HYPRE_IJMatrix matrix = nullptr;
        HYPRE_IJMatrixCreate(hypre_MPI_COMM_WORLD, first, first + 9, first, first + 9, &matrix);
        HYPRE_IJMatrixDestroy(matrix);
    });
}

// As when only the vectors are on the wrong communicator, so that one endpoint iterates on.
void shared_for_sums() {
    Set(2).on_all([](MPI_Comm comm) {
        HYPRE_Int mine = rank_in(comm);
        HYPRE_Int sum = 0;
        hypre_MPI_Allreduce(&mine, &sum, 1, HYPRE_MPI_INT, hypre_MPI_SUM, hypre_MPI_COMM_WORLD);
        if (sum > 0) {
            hypre_MPI_Barrier(comm);
        }
    });
}

// As when only the grid is on the right communicator.
void endpoint_ranks_on_world() {
    Set(2).as(0, [](MPI_Comm) {
        hypre_MPI_Send(nullptr, 0, hypre_MPI_BYTE, 1, 0, hypre_MPI_COMM_WORLD);
    });
}

void solve_cleanly(MPI_Comm comm) {
    solve_struct(comm);
    expect(HYPRE_GetError() == 0, "no error");
}

void separate_communicators() {
    const Set set(2);
    MPI_Comm comms[2];
    for (MPI_Comm &comm : comms) {
        hypre_MPI_Comm_dup(hypre_MPI_COMM_WORLD, &comm);
    }
    // A thread keeps its communicator, and is another endpoint in the next step.
    for (int step = 0; step < 2; ++step) {
        in_threads(2, [&](int thread) {
            set.as((thread + step) % 2, [&](MPI_Comm) {
                expect(rank_in(hypre_MPI_COMM_WORLD) == rank_in(comms[thread]), "a plain rank");
                solve_cleanly(comms[thread]);
                solve_cleanly(hypre_MPI_COMM_SELF);
            });
        });
    }
    for (MPI_Comm &comm : comms) {
        hypre_MPI_Comm_free(&comm);
    }
    // MPI gives the same handle each time.
    for (int index = 0; index < 2; ++index) {
        set.as(index, [](MPI_Comm) {
            MPI_Comm comm{};
            hypre_MPI_Comm_dup(hypre_MPI_COMM_WORLD, &comm);
            solve_cleanly(comm);
            hypre_MPI_Comm_free(&comm);
        });
    }
    set.as(1, [](MPI_Comm) { solve_cleanly(hypre_MPI_COMM_WORLD); });
    for (int index = 0; index < 2; ++index) {
        Set(2).as(index, [](MPI_Comm) { solve_cleanly(hypre_MPI_COMM_WORLD); });
    }
}

// Each process has a set to itself.
void within_one_process() {
    const HYPRE_Int process = rank_in(hypre_MPI_COMM_WORLD);
    const Set set(3, hypre_MPI_COMM_SELF);
    const HYPRE_Real start = hypre_MPI_Wtime();
    const auto work = [&](HYPRE_Int index) {
        HYPRE_Endpoints endpoints = set.handle();
        hypre_int in_fortran = 0;
        HYPRE_Int error = 0;
        hypre_endpointsattach_(&endpoints, &index, &in_fortran, &error);
        MPI_Comm comm = hypre_MPI_Comm_f2c(in_fortran);
        expect(rank_in(comm) == index && rank_in(hypre_MPI_COMM_WORLD) == process, "both ranks");
        expect(residual_of_amg(comm) < 1e-6, "BoomerAMG converges");
        solve_cleanly(comm);
        const HYPRE_Real seconds = hypre_MPI_Wtime() - start;
        expect(seconds > 0 && seconds < 600, "MPI's time");
        HYPRE_EndpointsDetach(endpoints);
    };
    std::thread others([&] { in_threads(2, work); });
    work(2);
    others.join();
}

void calls_that_need_the_main_thread() {
    const auto create = [](int) {
        HYPRE_Endpoints endpoints = nullptr;
        expect_refusal(HYPRE_EndpointsCreate(hypre_MPI_COMM_WORLD, 2, &endpoints));
    };
    const Set set(2);
    in_threads(1, create);
    in_threads(1, [&](int) { expect_refusal(HYPRE_EndpointsDestroy(set.handle())); });
    set.on_all([](MPI_Comm comm) {
        solve_part_on(hypre_MPI_COMM_WORLD, comm);
        expect_refusal(HYPRE_GetError());
    });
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

#ifndef HYPRE_SEQUENTIAL
int thread_level() {
    if (getenv("THREAD_SINGLE") != nullptr) {
        return MPI_THREAD_SINGLE;
    }
    if (getenv("FUNNELED") != nullptr) {
        return MPI_THREAD_FUNNELED;
    }
    return getenv("SERIALIZED") != nullptr ? MPI_THREAD_SERIALIZED : MPI_THREAD_MULTIPLE;
}
#endif

} // namespace

int main(int argc, char **argv) {
#ifndef HYPRE_SEQUENTIAL
    int provided = 0;
    MPI_Init_thread(&argc, &argv, thread_level(), &provided);
#endif
    const std::map<std::string, void (*)()> scenarios{
        {"after-detach", after_detach},
        {"after-destroy", after_destroy},
        {"shared-world", shared_world},
        {"shared-duplicate", shared_duplicate},
        {"shared-in-turn", shared_in_turn},
        {"shared-for-rows", shared_for_rows},
        {"shared-for-sums", shared_for_sums},
        {"endpoint-ranks-on-world", endpoint_ranks_on_world},
        {"separate-communicators", separate_communicators},
        {"within-one-process", within_one_process},
        {"calls-that-need-the-main-thread", calls_that_need_the_main_thread},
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
