// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "_hypre_utilities.h"
#include "ep/include/HYPRE_ep_version.h"

HYPRE_Int HYPRE_EPVersion(HYPRE_Int *major, HYPRE_Int *minor, HYPRE_Int *patch) {
    *major = HYPRE_EP_VERSION_MAJOR;
    *minor = HYPRE_EP_VERSION_MINOR;
    *patch = HYPRE_EP_VERSION_PATCH;
    return hypre_error_flag;
}
