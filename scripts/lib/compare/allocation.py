# SPDX-License-Identifier: Apache-2.0 OR MIT
"""The nodes and cores at hand, and the launcher that reaches them."""

from __future__ import annotations

import os
import shutil
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Allocation:
    launcher: str
    nodes: int
    cores: int  # of each node


def cores_here() -> int:
    """Counts cores, not hardware threads."""
    lists = [
        Path(f"/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list")
        for cpu in os.sched_getaffinity(0)
    ]
    return len({siblings.read_text() if siblings.exists() else siblings for siblings in lists})


def find_allocation() -> Allocation:
    nodes = os.environ.get("SLURM_JOB_NUM_NODES", "")
    if nodes.isdecimal():
        return Allocation("srun", int(nodes), cores_here())
    # Names and core counts in turn. With jsrun, the first host only launches.
    counts = [
        int(word) for word in os.environ.get("LSB_MCPU_HOSTS", "").split()[1::2] if word.isdecimal()
    ]
    if len(counts) > 1 and shutil.which("jsrun"):
        return Allocation("jsrun", len(counts) - 1, min(counts[1:]))
    if len(counts) > 1:
        return Allocation("mpirun", len(counts), min(counts))
    # PBS lists a node once for each process that the job asked for.
    node_file = os.environ.get("PBS_NODEFILE", "")
    if os.access(node_file, os.R_OK):
        hosts = set(Path(node_file).read_bytes().split())
        return Allocation("mpiexec", max(1, len(hosts)), cores_here())
    return Allocation("mpirun", 1, cores_here())
