#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0 OR MIT
#SBATCH --job-name=hypre-compare
#SBATCH --nodes=1
#SBATCH --exclusive
#SBATCH --time=00:30:00
#
# Any study, with hypre-compare on PATH:
#   sbatch --nodes=4 compare.slurm search my.ups --json search.json
# For GPUs, add --gpus-per-node=4 before the script's name and --gpus 4 after it.
# If the time runs out, submit it again: it resumes.
set -euo pipefail

# Open MPI needs srun's --mpi=pmix where that is not the site's default: export SLURM_MPI_TYPE=pmix.
exec hypre-compare "$@" --launcher srun
