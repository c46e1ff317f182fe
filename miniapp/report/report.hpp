// SPDX-License-Identifier: Apache-2.0 OR MIT
// All that is said of a run, or of a dry run.
#pragma once

#include "miniapp/layout/prediction.hpp"
#include "miniapp/problem/weights.hpp"
#include "miniapp/report/model_summary.hpp"
#include "miniapp/run/result.hpp"

namespace miniapp {

struct Report {
    const Input &input;
    Library library;
    std::optional<Result> result;
    std::optional<Prediction> prediction;

    // Only a run finds the parts that solids enclose.
    bool singular() const {
        return result ? result->singular_parts > 0
                      : !input.is_printed() && weights_of(input).is_closed();
    }

    std::vector<std::string> notes() const {
        std::vector<std::string> all = input.notes;
        if (!input.file.empty() && !input.is_printed() && input.problem != "paper") {
            all.push_back(model_summary(input));
        }
        if (input.parameters.uses_preconditioned_norm()) {
            all.push_back("the application measures the tolerance in the preconditioned norm, "
                          "so the true residual may be up to " +
                          std::to_string(norm_slack) + " times as large");
        }
        if (input.parameters.computes_no_residual()) {
            all.push_back("the application uses it as a preconditioner, with " +
                          std::to_string(input.solves_per_setup) +
                          " call(s) for each Setup, so the true residual is only checked to be "
                          "finite; give --converge-to to solve");
        }
        if (singular()) {
            const size_t parts = result ? result->singular_parts : 1;
            all.push_back(
                "the system is singular, so the right-hand side is made to sum to zero" +
                (parts > 1 ? " on each of " + std::to_string(parts) + " uncoupled parts" : ""));
        }
        if (result && result->reassembled) {
            all.emplace_back(
                "the rewritten matrix was assembled again; Uintah skips that, and stock "
                "hypre is then wrong");
        }
        if (result && result->steps.empty()) {
            all.emplace_back("with this solveFrequency, no step solves");
        }
        return all;
    }
};

} // namespace miniapp
