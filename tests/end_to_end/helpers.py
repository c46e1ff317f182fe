# SPDX-License-Identifier: Apache-2.0 OR MIT
"""Paths and ways to run things, for all end-to-end tests."""

import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.pop("HYPRE_EP_BUILD", ROOT / "build"))
SCRIPTS = ROOT / "scripts"
PROGRAMS = ROOT / "tests/programs"
EXAMPLES = ROOT / "examples"
ELBOW = EXAMPLES / "inputs/elbow.ups"
PLUME = ["--cells", "16,12,8", "--patches", "2,2,2", "--problem", "plume", "--timesteps", 3]
PLUME += ["--solver", "cg", "--preconditioner", "pfmg"]
C_CALLER = [PROGRAMS / "caller.c", EXAMPLES / "poisson.c"]
PATCHED = BUILD / "hypre/patched"
TARBALL = Path((BUILD / "hypre/tarball").read_text().strip())
CORES = len(os.sched_getaffinity(0))
JOBS = f"-j{CORES}"
GIT = ["git", "-c", "safe.directory=*", "-C", ROOT]


def run(*command, env=None, cwd=None, check=True, timeout=1200):
    environment = {
        name: value for name, value in os.environ.items() if name not in ("MAKEFLAGS", "MAKELEVEL")
    }
    done = subprocess.run(
        [str(word) for word in command],
        env=environment | {"HYPRE_TARBALL": str(TARBALL)} | (env or {}),
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=timeout,
        check=False,
    )
    assert not check or done.returncode == 0, done.stdout[-4000:] + done.stderr[-4000:]
    return done


def fails(*command, **options):
    """Returns what the command wrote to stderr."""
    done = run(*command, check=False, **options)
    assert 0 < done.returncode < 124, done.stdout + done.stderr
    return done.stderr


def miniapp_command(*arguments, processes=1, stock=False):
    program = BUILD / ("hypre-miniapp-stock" if stock else "hypre-miniapp")
    return ["mpirun", "-np", processes, program, *arguments]


def miniapp(*arguments, processes=1, stock=False, env=None):
    return json.loads(
        run(
            *miniapp_command(*arguments, "--json", "-", processes=processes, stock=stock), env=env
        ).stdout
    )


def unpack(folder):
    folder.mkdir(parents=True)
    run("tar", "-xzf", TARBALL, "-C", folder, "--strip-components=1")
    return folder


def snapshot(tree, dates=False):
    return {
        path.relative_to(tree): path.is_file()
        and (path.read_bytes(), path.stat().st_mode, dates and path.stat().st_mtime_ns)
        for path in tree.rglob("*")
    }


def copy_project(folder):
    folder.mkdir()
    run("cp", "-r", SCRIPTS, ROOT / "patches", ROOT / "hypre-overlay", folder)
    run("chmod", "-R", "u+w", folder)
    return folder


def replace(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))
