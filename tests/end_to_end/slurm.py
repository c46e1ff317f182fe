# SPDX-License-Identifier: Apache-2.0 OR MIT
"""A Slurm of one node on loopback, with its own configuration and ports."""

import contextlib
import getpass
import os
import shutil
import socket
import subprocess
import time

from helpers import ROOT, run

SEARCH_PATH = f"{os.environ['PATH']}:/usr/sbin"
IS_INSTALLED = all(shutil.which(name, path=SEARCH_PATH) for name in ("slurmctld", "slurmd", "srun"))


def free_ports(count):
    with contextlib.ExitStack() as stack:
        servers = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [server.getsockname()[1] for server in servers]


def configuration(folder):
    hardware = run("slurmd", "-C", env={"PATH": SEARCH_PATH}).stdout.splitlines()[0].split()
    host = hardware[0].partition("=")[2]
    controller_port, node_port = free_ports(2)
    return f"""{(ROOT / "tests/cluster/slurm.conf").read_text()}
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={controller_port}
SlurmdPort={node_port}
SlurmUser={getpass.getuser()}
SlurmdUser={getpass.getuser()}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
StateSaveLocation={folder}
SlurmdSpoolDir={folder}/spool
TmpFS={folder}
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
{" ".join(hardware)} NodeAddr=127.0.0.1
PartitionName=all Nodes=ALL Default=YES State=UP
"""


@contextlib.contextmanager
def running_slurm(folder):
    """Yields the variables that lead Slurm's commands to it."""
    (folder / "spool").mkdir()
    (folder / "slurm.conf").write_text(configuration(folder))
    env = {"SLURM_CONF": str(folder / "slurm.conf"), "PATH": SEARCH_PATH}
    with contextlib.ExitStack() as stack:
        log = stack.enter_context((folder / "daemons.log").open("w"))
        for name in ("slurmctld", "slurmd"):
            daemon = subprocess.Popen([name, "-D"], env=os.environ | env, stdout=log, stderr=log)
            stack.enter_context(daemon)
            stack.callback(daemon.terminate)
        deadline = time.monotonic() + 120
        while run("sinfo", "-ho", "%T", env=env, check=False).stdout.strip() != "idle":
            assert time.monotonic() < deadline, (folder / "daemons.log").read_text()
            time.sleep(0.2)
        stack.callback(run, "scancel", "--partition=all", env=env, check=False)
        yield env
