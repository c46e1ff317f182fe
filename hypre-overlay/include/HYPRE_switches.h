/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/**
 * Each setter overrides one HYPRE_EP_* environment variable.
 *
 * Thread safety: a setter applies to the calling endpoint and lasts across Detach. Outside an
 * endpoint it applies to the process, whose values new endpoints inherit; no other thread may then
 * be in hypre, unless it is attached.
 */
#ifndef HYPRE_SWITCHES_HEADER
#define HYPRE_SWITCHES_HEADER

#include "HYPRE_utilities.h"

#ifdef __cplusplus
extern "C" {
#endif

/**
 * HYPRE_EP_MERGE_BOXES: 1 (the default) lets the solvers merge a rank's adjacent boxes. It is read
 * by HYPRE_StructGridAssemble.
 */
HYPRE_Int HYPRE_SetMergeBoxes(HYPRE_Int merge);

/**
 * HYPRE_EP_MERGE_COPIES: 1 (the default) packs, unpacks and copies a halo in one loop or launch
 * each. With 0, hypre's exchanges take one for each entry, as in stock.
 */
HYPRE_Int HYPRE_SetMergeCopies(HYPRE_Int merge);

/**
 * HYPRE_EP_EMULATE_DEVICE: "off" (the default), or else a build without a GPU runs the device's
 * kernels on the host, slowly, to test them and count launches. Messages are "staged" through a
 * second buffer, or sent "direct" as with GPU-aware MPI. A GPU build ignores it.
 */
HYPRE_Int HYPRE_SetEmulateDevice(const char *emulation);

/**
 * HYPRE_EP_MPI_GPU_SUPPORT: whether MPI takes device memory, once HYPRE_SetGpuAwareMPI has asked
 * for that. "auto" (the default) asks MPI, and "yes" or "no" takes the place of its answer.
 */
HYPRE_Int HYPRE_SetMPIGpuSupport(const char *support);

/**
 * HYPRE_EP_FUSED: 1 (the default) fuses the solvers. Multigrid reads it at Setup and Krylov loops
 * at Solve. If any rank has 0, all take the stock path.
 */
HYPRE_Int HYPRE_SetFused(HYPRE_Int fused);

/**
 * HYPRE_EP_CYCLE: "stock" (the default) keeps stock's iterates. With "compact", a faster cycle with
 * other iterates stands in for PFMG, SMG and SparseMSG on 5- and 7-point matrices. They read it at
 * Setup, and all ranks must ask for it.
 */
HYPRE_Int HYPRE_SetCycle(const char *cycle);

/**
 * HYPRE_EP_PRECISION: "double" (the default), or "single" to hold PFMG, or the vectors of single
 * compact cycles, in single precision. Setup reads it, and all ranks must ask for single.
 */
HYPRE_Int HYPRE_SetPrecision(const char *precision);

/**
 * HYPRE_EP_PROGRESS: "multiple" lets each endpoint call MPI, and "funneled" leaves that to one more
 * thread. "auto" (the default) chooses by MPI's thread level. HYPRE_EndpointsCreate reads it.
 */
HYPRE_Int HYPRE_SetProgress(const char *progress);

/**
 * HYPRE_EP_WAIT_SECONDS: an endpoint that has waited this long says for whom, and waits on. The
 * default is 60, and 0 is never.
 */
HYPRE_Int HYPRE_SetWaitSeconds(HYPRE_Int seconds);

/**
 * HYPRE_EP_OVERLAP: whether the fused solvers compute a box's interior while messages travel
 * between processes. "auto" (the default) does where that costs little; or "always", or "never".
 */
HYPRE_Int HYPRE_SetOverlap(const char *overlap);

/**
 * HYPRE_EP_GATHER_CELLS: n ranks hand a level of the fused cycle to one of them once they hold at
 * most this many cells each. The default is 128, and 0 is never.
 * HYPRE_EP_GATHER_RANKS: the largest n, 8 by default. PFMG's Setup takes the ranks' least of each.
 */
HYPRE_Int HYPRE_SetGatherCells(HYPRE_Int cells);
HYPRE_Int HYPRE_SetGatherRanks(HYPRE_Int ranks);

/**
 * HYPRE_EP_HUGE_PAGES: 1 (the default) asks Linux for transparent huge pages for large Struct
 * arrays as they are made, and 0 never does.
 */
HYPRE_Int HYPRE_SetHugePages(HYPRE_Int huge_pages);

/**
 * HYPRE_EP_REPORT: 1 says on stderr which paths are taken, and why. The default is 0. A process
 * says each thing once, until the report is switched off and on again.
 */
HYPRE_Int HYPRE_SetReport(HYPRE_Int report);

/**
 * HYPRE_EP_REPORT=summary: with 1, the calls that follow count towards a table of solves, times and
 * paths, which the job's first process prints on stderr at exit. The default is 0.
 */
HYPRE_Int HYPRE_SetSummary(HYPRE_Int summary);

/**
 * HYPRE_EP_CAPTURE: the folder that Struct solves are written to, or "" (the default) for none.
 * HYPRE_EP_CAPTURE_SOLVES: which ones, as in "1,5,10-12"; the default is "1". Solves are counted
 * from 1, while a folder is set or the summary is on.
 */
HYPRE_Int HYPRE_SetCapture(const char *folder);
HYPRE_Int HYPRE_SetCaptureSolves(const char *solves);

#ifdef __cplusplus
}
#endif

#endif
