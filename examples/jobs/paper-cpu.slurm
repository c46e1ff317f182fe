#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0 OR MIT
#SBATCH --job-name=hypre-paper-cpu
#SBATCH --exclusive
#SBATCH --time=02:00:00
#
# The paper's strong scaling on nodes of 64 cores: patches of 64^3 cells, and 10 steps of 60
# iterations. Further arguments go to hypre-compare.
#   sbatch --nodes=8 paper-cpu.slurm small
#   sbatch --nodes=64 paper-cpu.slurm medium
#   sbatch --nodes=256 paper-cpu.slurm large
set -euo pipefail

series=${1:-}
case $series in
small) patches=8 nodes=2,4,8 ;;
medium) patches=16 nodes=16,32,64 ;;
large) patches=32 nodes=128,256 ;;
*) echo "paper-cpu.slurm: give small, medium or large" >&2 && exit 2 ;;
esac
cells=$((64 * patches))

exec hypre-compare strong --launcher srun --nodes "$nodes" --cores 64 --rounds 3 \
    --layouts 64x1x1,4x16x1,1x64x1,1x32x2,1x16x4 --json "paper-cpu-$series.json" \
    --cells "$cells,$cells,$cells" --patches "$patches,$patches,$patches" --problem paper \
    --solver cg --preconditioner pfmg --tolerance 0 --maxiterations 60 --guess zero \
    --timesteps 10 --setupFrequency 0 "${@:2}"
