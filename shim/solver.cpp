// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "shim/solver.hpp"

#include "ep/capture/watch.hpp"

namespace hypre_ep::shim {
namespace {

__thread int depth = 0;

class PublicSource final : public capture::Source {
public:
    explicit PublicSource(const Arguments &call) : call_(call), matrix_(MatrixRecord::of(call.a)) {}

    capture::GridSolves *grid_solves() override {
        return matrix_ != nullptr && matrix_->comm == matrix_->grid->comm ? &matrix_->grid->solves
                                                                          : nullptr;
    }

    const char *describe(capture::Shape &shape) override {
        if (matrix_ == nullptr) {
            return MatrixRecord::unseen;
        }
        const GridRecord &grid = *matrix_->grid;
        shape.dimensions = grid.dimensions;
        shape.bounds = grid.bounds;
        std::copy_n(grid.periods, 3, shape.periods);
        shape.is_symmetric = matrix_->is_symmetric;
        shape.is_constant = !matrix_->constant_entries.empty();
        shape.boxes.append(grid.boxes.data(), grid.boxes.size());
        for (Int entry = 0; entry < static_cast<Int>(matrix_->stencil->offsets.size()); ++entry) {
            if (matrix_->stored_for(entry) == entry) {
                entries_.push_back(entry);
                shape.entries.push_back(matrix_->stencil->offsets[entry]);
            }
        }
        return nullptr;
    }

    void read(Int box, size_t array, Real *values) override {
        const Region &cells = matrix_->grid->boxes[box];
        array < entries_.size()
            ? matrix_->read(entries_[array], cells, cells, values)
            : read_vector(array == entries_.size() ? call_.b : call_.x, cells, cells, values);
    }

private:
    const Arguments &call_;
    const MatrixRecord *matrix_;
    Array<Int> entries_;
};

} // namespace

void Solver::set(const char *setting, double value, Setter real) {
    const auto is_same = [=](const Lowered &one) { return strcmp(one.setting, setting) == 0; };
    if (real != nullptr && value < get(setting) &&
        std::none_of(lowered_.begin(), lowered_.end(), is_same)) {
        lowered_.push_back({setting, real, count(setting)});
    }
    for (capture::Setting &known : settings_) {
        if (strcmp(known.name.text, setting) == 0) {
            known.value = value;
            return;
        }
    }
    settings_.push_back({capture::name_of(setting), 0, value});
}

double Solver::get(const char *setting) const {
    for (const capture::Setting &known : settings_) {
        if (strcmp(known.name.text, setting) == 0) {
            return known.value;
        }
    }
    return 0;
}

bool Solver::is_nested() {
    return depth > 1;
}

void Solver::set_up_late(const Arguments &call) {
    Array<Int> now;
    for (const Lowered &one : lowered_) {
        now.push_back(count(one.setting));
        one.real(call.solver, std::max(one.most, now.back()));
    }
    call.run();
    for (size_t i = 0; i < now.size(); ++i) {
        lowered_[i].real(call.solver, now[i]);
    }
}

Solver *Solver::inner() const {
    Solver *found = precondition != nullptr ? Records<Solver>::find(preconditioner) : nullptr;
    return found != nullptr && found->public_solve == precondition ? found : nullptr;
}

void Solver::describe(capture::Description &description) const {
    description.solver = name;
    description.settings.append(settings_.data(), settings_.size());
    const Solver *other = inner();
    description.preconditioner = other != nullptr          ? other->name
                                 : precondition == nullptr ? default_preconditioner
                                 : precondition == LOADED(HYPRE_StructDiagScale) ? "diagonal"
                                                                                 : "own";
    for (size_t i = 0; other != nullptr && i < other->settings_.size(); ++i) {
        description.settings.push_back(other->settings_[i]);
        description.settings.back().of_preconditioner = 1;
    }
}

// hypre's loop around the compact cycle must multiply by the values that were last written.
HYPRE_Int Solver::solve(const Arguments &call) {
    const MatrixRecord *matrix = MatrixRecord::of(call.a);
    if (precondition != nullptr && matrix != nullptr && matrix->copy != nullptr &&
        matrix->is_symmetric) {
        LOADED(HYPRE_StructMatrixAssemble)(call.a);
    }
    return call.run();
}

HYPRE_Int Solver::run(const Arguments &call, bool is_solve) {
    const Shared<Solver> other = share(get("ModifyPC") == 0 ? inner() : nullptr);
    if (other != nullptr) {
        other->is_in_loop = true;
    }
    is_running_ = true;
    ++depth;
    result.reset();
    lowered_.resize(is_solve ? lowered_.size() : 0);
    const HYPRE_Int error = is_solve ? solve(call) : set_up(call);
    --depth;
    is_running_ = false;
    if (other != nullptr) {
        other->is_in_loop = other->has_read_matrix_ = false;
    }
    return error;
}

HYPRE_Int Solver::enter(const Arguments &call, bool is_solve) {
    Solver *solver = Records<Solver>::find(call.solver);
    // A Struct call of a Krylov solver makes the generic one.
    if (solver == nullptr || solver->is_running_) {
        return call.run();
    }
    if (solver->skips_set_up) {
        return LOADED(HYPRE_GetError)();
    }
    if (!capture::Watch::is_wanted()) {
        return solver->run(call, is_solve);
    }
    capture::Description description;
    solver->describe(description);
    PublicSource source(call);
    const MatrixRecord *matrix = MatrixRecord::of(call.a);
    capture::Watch watch(matrix != nullptr ? matrix->comm : solver->comm, description,
                         is_solve ? &source : nullptr);
    const HYPRE_Int error = solver->run(call, is_solve);
    if (is_solve && solver->get_iterations != nullptr) {
        solver->get_iterations(call.solver, &description.iterations);
    }
    watch.finish(description);
    return error;
}

} // namespace hypre_ep::shim
