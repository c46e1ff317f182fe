// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "shim/multigrid.hpp"

#include "ep/runtime/context.hpp"
#include "ep/runtime/messages.hpp"

namespace hypre_ep::shim {

using compact::Result;

class Multigrid::Call final : public compact::Call {
public:
    // `r` is a Krylov solver's, or null.
    Call(Multigrid &solver, const Arguments &given, Array<Real> *r = nullptr)
        : arguments(given), solver_(solver), r_(r) {
        comm = solver.matrix_->comm;
        own = {solver.title_,
               solver.get("Tol"),
               solver.count("MaxIter"),
               solver.get("RelChange") != 0,
               solver.get("ZeroGuess") != 0,
               solver.count("Logging"),
               solver.count("PrintLevel")};
        is_nested = Solver::is_nested();
        has_idle_ranks = solver.matrix_->grid->has_idle_ranks;
    }

    bool matrix_has_changed() override {
        if (std::exchange(solver_.has_read_matrix_, solver_.is_in_loop)) {
            return false;
        }
        const long long version = solver_.copy_->update(*solver_.matrix_);
        return std::exchange(solver_.version_, version) != version;
    }

    Matrix matrix() override {
        Matrix none;
        none.grid.comm = comm;
        return solver_.copy_ != nullptr ? solver_.copy_->with_ghosts() : none;
    }

    // The copy is made only if all ranks want it.
    const char *obstacle(bool sets_up) override {
        if (!sets_up || solver_.copy_ != nullptr) {
            return nullptr;
        }
        MatrixRecord &matrix = *solver_.matrix_;
        const char *found = Copy::obstacle_in(matrix);
        const double here = found != nullptr || !settings().compact_cycle ? 1 : 0;
        double anywhere = 0;
        mpi::max(&here, &anywhere, 1, comm);
        if (anywhere == 0) {
            if (matrix.copy == nullptr) {
                matrix.copy.reset(make<Copy>(matrix).release());
            }
            solver_.copy_ = share(static_cast<Copy *>(matrix.copy.get()));
            solver_.version_ = solver_.copy_->update(matrix);
        }
        return found;
    }

    compact::System &system() override {
        const bool needs_guess = r_ != nullptr || !own.zero_guess;
        return copied.emplace(*solver_.copy_, arguments.b, needs_guess ? arguments.x : nullptr, r_);
    }

    void set_up_own_solver() override {
        assemble();
        solver_.set_up_late({solver_.real_set_up_, static_cast<HYPRE_StructSolver>(solver_.handle),
                             arguments.a, arguments.b, arguments.x});
    }

    // hypre's own solvers need the ghosts of values that were rewritten with no Assemble.
    void assemble() const {
        const long long changes = solver_.stand_in_->changes();
        if (std::exchange(solver_.assembled_changes_, changes) != changes) {
            LOADED(HYPRE_StructMatrixAssemble)(arguments.a);
        }
    }

    const Arguments &arguments;
    std::optional<CopiedSystem> copied;

private:
    Multigrid &solver_;
    Array<Real> *r_;
};

HYPRE_Int Multigrid::set_up(const Arguments &call) {
    real_set_up_ = call.real;
    stand_in_ = nullptr;
    copy_ = nullptr;
    assembled_changes_ = 0;
    matrix_ = share(MatrixRecord::of(call.a));
    if (matrix_ == nullptr) {
        if (settings().compact_cycle) {
            report_once(comm, "%s: not the compact cycle: %s", title_, MatrixRecord::unseen);
        }
        return call.run();
    }
    stand_in_ = make<compact::StandIn>();
    if (Call own(*this, call); stand_in_->set_up(own)) {
        result = Result{Result::nothing};
        return LOADED(HYPRE_GetError)();
    }
    stand_in_ = nullptr;
    matrix_->copy = nullptr;
    copy_ = nullptr;
    matrix_ = nullptr;
    return call.run();
}

void Multigrid::finish(Call &call, const Result &outcome) {
    if (outcome.rest == Result::clear_x) {
        LOADED(HYPRE_StructVectorSetConstantValues)(call.arguments.x, 0);
    } else if (call.copied && outcome.rest != Result::own_solve) {
        Copy::write(call.copied->x, call.arguments.x);
    }
    if (!outcome.is_final()) {
        call.assemble();
    }
}

HYPRE_Int Multigrid::solve(const Arguments &call) {
    if (stand_in_ != nullptr && MatrixRecord::of(call.a) != matrix_.get()) {
        if (stand_in_->has_set_up_own_solver()) {
            stand_in_ = nullptr;
        } else {
            set_up({real_set_up_, call.solver, call.a, call.b, call.x});
            result.reset();
        }
    }
    if (stand_in_ == nullptr) {
        return call.run();
    }
    Call own(*this, call);
    const Result outcome = stand_in_->solve(own);
    finish(own, outcome);
    if (outcome.is_final()) {
        result = outcome;
        return LOADED(HYPRE_GetError)();
    }
    if (outcome.rest == Result::own_solve || !own.own.zero_guess) {
        return call.run();
    }
    given_guess_(call.solver);
    call.run();
    return zero_guess_(call.solver);
}

Result Multigrid::solve_for(const Arguments &call, const compact::KrylovSettings &krylov,
                            Array<Real> &r, Shared<Copy> &layout) {
    if (stand_in_ == nullptr || MatrixRecord::of(call.a) != matrix_.get()) {
        return {Result::own_solve};
    }
    layout = share(copy_.get());
    Call own(*this, call, &r);
    const Result outcome = stand_in_->solve(own, krylov);
    finish(own, outcome);
    if (outcome.is_final()) {
        result = Result{Result::nothing, 1};
    }
    return outcome;
}

} // namespace hypre_ep::shim
