/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/**
 * The version of hypre-ep. hypre's own stays in HYPRE_config.h. The project's configure and its
 * Spack recipe read it from here.
 *
 * Thread safety: any thread may ask, at any time.
 */
#ifndef HYPRE_EP_VERSION_HEADER
#define HYPRE_EP_VERSION_HEADER

#include "HYPRE_utilities.h"

#define HYPRE_EP_VERSION_MAJOR 0
#define HYPRE_EP_VERSION_MINOR 2
#define HYPRE_EP_VERSION_PATCH 0

#ifdef __cplusplus
extern "C" {
#endif

/** The loaded library's version, which may be later than the macros that a program was built on. */
HYPRE_Int HYPRE_EPVersion(HYPRE_Int *major, HYPRE_Int *minor, HYPRE_Int *patch);

#ifdef __cplusplus
}
#endif

#endif
