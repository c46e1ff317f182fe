# shellcheck shell=sh
# SPDX-License-Identifier: Apache-2.0 OR MIT
# Lets Open MPI start more ranks than there are cores, also as root, and start them quickly.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none
export PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe PRTE_MCA_hwloc_default_binding_policy=none
export OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_pml=ob1 OMPI_MCA_odls_base_sigkill_timeout=0
unset HYPRE_EP_CYCLE HYPRE_EP_FUSED HYPRE_EP_PRECISION HYPRE_EP_MERGE_BOXES HYPRE_EP_REPORT HYPRE_EP_TEAM_SIZE
unset HYPRE_EP_HUGE_PAGES HYPRE_EP_PROGRESS HYPRE_EP_WAIT_SECONDS ENDPOINTS FUNNELED SERIALIZED THREAD_SINGLE
unset HYPRE_EP_MERGE_COPIES HYPRE_EP_GATHER_CELLS HYPRE_EP_GATHER_RANKS HYPRE_EP_OVERLAP HYPRE_EP_EMULATE_DEVICE
# UBSan traps, and AddressSanitizer then says where.
export ASAN_OPTIONS=handle_sigill=1
# hwloc's plugins are slow to load, and leak under AddressSanitizer.
export HWLOC_PLUGINS_PATH=/dev/null
