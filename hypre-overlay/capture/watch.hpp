// SPDX-License-Identifier: Apache-2.0 OR MIT
// Captures a Setup or Solve that no other solver has called, and adds it to the summary.
#pragma once

#include "ep/capture/folder.hpp"
#include "ep/capture/system.hpp"

namespace hypre_ep::capture {

class Watch {
public:
    // Whether a switch asks for it, and no other is open on this thread.
    static bool is_wanted();
    static bool is_open();

    // `system` is null for a Setup.
    Watch(Comm comm, const Description &description, Source *system);
    Watch(const Watch &) = delete;
    Watch &operator=(const Watch &) = delete;
    ~Watch();

    void finish(const Description &description);

private:
    void begin_capture(Comm comm, const Description &description, Source &system);

    bool is_solve_;
    bool is_summarised_;
    Owned<Folder> folder_;
    double start_;
};

} // namespace hypre_ep::capture
