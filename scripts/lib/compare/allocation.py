# SPDX-License-Identifier: Apache-2.0 OR MIT
"""The nodes and cores at hand, and the launcher that reaches them."""

from __future__ import annotations

import os
import shutil
import subprocess
from collections import Counter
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


def flux_allocation() -> Allocation | None:
    """Flux sets no counts for a batch script, and may itself run inside another scheduler's job."""
    if "FLUX_URI" not in os.environ:
        return None
    try:
        command = ["flux", "resource", "list", "-n", "-s", "up", "-o", "{nnodes} {ncores}"]
        counts = list(map(int, subprocess.check_output(command, timeout=60).split()))
        return Allocation("flux", sum(counts[::2]), sum(counts[1::2]) // sum(counts[::2]))
    except (OSError, subprocess.SubprocessError, ValueError, ZeroDivisionError):
        return Allocation("flux", 1, cores_here())


def lsf_slots() -> list[int]:
    """The variable holds names and counts in turn."""
    words = os.environ.get("LSB_MCPU_HOSTS", "").split()
    slots: Counter[str] = Counter()
    for host, count in zip(words[::2], words[1::2]):
        slots[host] += int(count) if count.isdecimal() else 0
    return [count for count in slots.values() if count]


def pbs_slots() -> list[int]:
    """The file lists a node once for each process that the job asked for."""
    node_file = os.environ.get("PBS_NODEFILE", "")
    hosts = Path(node_file).read_bytes().split() if os.access(node_file, os.R_OK) else []
    return list(Counter(hosts).values())


def find_allocation() -> Allocation:
    if flux := flux_allocation():
        return flux
    nodes = os.environ.get("SLURM_JOB_NUM_NODES", "")
    if nodes.isdecimal():
        return Allocation("srun", int(nodes), cores_here())
    lsf = lsf_slots()
    if len(lsf) > 1 and shutil.which("jsrun"):  # the first host only launches
        return Allocation("jsrun", len(lsf) - 1, min(lsf[1:]))
    # Open MPI starts no more processes than there are slots, and those may be hardware threads.
    for launcher, slots in (("mpirun", lsf), ("mpiexec", pbs_slots())):
        if slots:
            return Allocation(launcher, len(slots), min(*slots, cores_here()))
    return Allocation("mpirun", 1, cores_here())
