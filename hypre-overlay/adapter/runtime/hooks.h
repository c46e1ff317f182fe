/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/* What hypre's own files call to find the state of the calling endpoint. */
#ifndef HYPRE_EP_RUNTIME_HOOKS_H
#define HYPRE_EP_RUNTIME_HOOKS_H

#include "ep/endpoints/globals.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An lvalue: the endpoint's `field` on an attached thread, else the process's `global`. */
#define hypre_EPGlobal(type, field, global)                                                        \
    (*(hypre_ep_globals ? (type *)&hypre_ep_globals->field : &(global)))

/* Reads the environment once, and raises the error flag if it holds a bad value. */
void hypre_EPCheckEnvironment(void);

/* Threads that first meet hypre at the same time must not both make the process's handle. */
void hypre_EPCreateHandleOnce(hypre_Handle **handle);

/* Stops the process's team, and frees the memory that it keeps for later solves. */
void hypre_EPFinalize(void);

#ifdef __cplusplus
}
#endif

#endif
