#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0 OR MIT
# flux: --job-name=hypre-compare
# flux: --nodes=1
# flux: --time-limit=30m
#
# Any study, with hypre-compare on PATH:
#   flux batch --nodes=4 compare.flux search my.ups --json search.json
# The nodes are exclusive. For GPUs, add --gpus 4 after the script's name.
# If the time runs out, submit it again: it resumes.
set -euo pipefail

exec hypre-compare "$@" --launcher flux
