// SPDX-License-Identifier: Apache-2.0 OR MIT
// All that is said of a run, or of a dry run.
#pragma once

#include "miniapp/layout/prediction.hpp"
#include "miniapp/problem/model.hpp"
#include "miniapp/run/result.hpp"

namespace miniapp {

struct Report {
    const Input &input;
    Library library;
    std::optional<Result> result;
    std::optional<Prediction> prediction;

    bool singular() const { return !input.is_printed() && ModelEquation(input).singular(); }

    std::vector<std::string> notes() const {
        std::vector<std::string> all = input.notes;
        if (!input.file.empty() && !input.is_printed() && input.problem != "paper") {
            all.push_back("a .ups file holds no matrix, so this is the model equation '" +
                          input.problem + "' on its grid");
        }
        if (singular()) {
            all.emplace_back(
                "the system is singular, so the right-hand side is made to sum to zero");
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
