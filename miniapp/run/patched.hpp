// SPDX-License-Identifier: Apache-2.0 OR MIT
// Defines MINIAPP_PATCHED, and declares the added calls, if hypre has them.
#pragma once

#if __has_include(<HYPRE_endpoints.h>) && !defined(MINIAPP_STOCK)
#define MINIAPP_PATCHED
#include <HYPRE_endpoints.h>
#include <HYPRE_parallel_for.h>
#include <HYPRE_profile.h>
#include <HYPRE_switches.h>
#endif
