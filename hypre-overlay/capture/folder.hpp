// SPDX-License-Identifier: Apache-2.0 OR MIT
// Makes one solve's folder appear whole or not at all. Nothing here communicates, so a job whose
// ranks differ in HYPRE_EP_CAPTURE cannot hang: the others write before the solve, and the first
// rank looks for their files after it.
#pragma once

#include "ep/capture/writer.hpp"

namespace hypre_ep::capture {

class Folder {
public:
    // The ranks' files meet only if they have the same `mark` too.
    Folder(Comm comm, const char *parent, const char *name, const char *mark);

    // Returns null if this solve has been captured there before.
    Writer *begin();
    void before_solve();
    // Returns whether this rank has made the folder appear.
    bool after_solve(int64_t iterations);
    const char *path() const { return whole_; }

private:
    struct Path {
        char text[1260];
    };

    Path file_of(Int rank, const char *suffix = "") const;
    bool close_file();
    bool has_all_files() const;

    Int rank_;
    Int ranks_;
    const char *parent_;
    char whole_[1130];
    char partial_[1200];
    bool is_marked_;
    Writer writer_;
};

} // namespace hypre_ep::capture
