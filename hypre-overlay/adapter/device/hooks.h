/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/* What handle.c calls. */
#ifndef HYPRE_EP_DEVICE_HOOKS_H
#define HYPRE_EP_DEVICE_HOOKS_H

#ifdef __cplusplus
extern "C" {
#endif

/* If GPU-aware MPI is on but known not to work, raises an error and turns it off. */
void hypre_EPCheckGpuAwareMPI(void);

#ifdef __cplusplus
}
#endif

#endif
