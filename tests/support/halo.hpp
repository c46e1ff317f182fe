// SPDX-License-Identifier: Apache-2.0 OR MIT
#pragma once

#include "tests/support/catch.hpp"
#include "tests/support/layouts.hpp"

#include <_hypre_struct_mv.h>

using Values = std::vector<double>;

// Exchanges the ghosts of arrays that are laid out as a problem's matrix is.
class Halo {
public:
    // With `shuffles`, values change places as between SStruct's parts, and one is not stored. The
    // receiver then also makes room for more entries than come.
    Halo(const Problem &problem, MPI_Comm comm, int reverse, bool shuffles = false)
        : problem_(without_windows(problem)), system_(problem_, comm) {
        hypre_CommInfo *info = nullptr;
        hypre_BoxArray *space = hypre_StructMatrixDataSpace(system_.a);
        hypre_CreateCommInfoFromNumGhost(system_.grid, hypre_StructMatrixNumGhost(system_.a),
                                         &info);
        const HYPRE_Int values = hypre_StructMatrixNumValues(system_.a);
        info->boxes_match = shuffles ? 0 : 1;
        hypre_CommPkgCreate(info, space, space, values, nullptr, reverse, comm, &package_);
        for (HYPRE_Int value = 0; shuffles && value < values; ++value) {
            package_->identity_order[value] = values - 2 - value;
        }
        hypre_CommInfoDestroy(info);
        hypre_MPI_Comm_rank(comm, &rank_);
    }
    Halo(const Halo &) = delete;
    ~Halo() { hypre_CommPkgDestroy(package_); }

    Values fresh() const {
        Values values(hypre_StructMatrixDataSize(system_.a));
        for (size_t i = 0; i < values.size(); ++i) {
            values[i] = 0.1 * static_cast<double>(i) + rank_;
        }
        return values;
    }

    hypre_CommHandle *start(Values &values, int action) const {
        hypre_CommHandle *handle = nullptr;
        hypre_InitializeCommunication(package_, values.data(), values.data(), action, 0, &handle);
        return handle;
    }

    Values exchanged_into_another(int action) const {
        Values source = fresh();
        Values target(source.size(), 0.5);
        hypre_CommHandle *handle = nullptr;
        hypre_InitializeCommunication(package_, source.data(), target.data(), action, 0, &handle);
        hypre_FinalizeCommunication(handle);
        return target;
    }

    Values exchanged(int action) const {
        Values values = fresh();
        hypre_FinalizeCommunication(start(values, action));
        return values;
    }

private:
    static Problem without_windows(Problem problem) {
        problem.early_matrix = Early::created;
        return problem;
    }

    Problem problem_;
    patched::System system_;
    hypre_CommPkg *package_ = nullptr;
    HYPRE_Int rank_ = 0;
};

// `expected` is what one exchange alone gives.
inline void check_two_in_flight(const Halo &halo, const Values &expected) {
    Values one = halo.fresh();
    Values zeros(one.size());
    hypre_CommHandle *first = halo.start(one, 0);
    hypre_CommHandle *second = halo.start(zeros, 0);
    hypre_FinalizeCommunication(second);
    hypre_FinalizeCommunication(first);
    CHECK((one == expected));
    CHECK((zeros == Values(one.size())));
}
