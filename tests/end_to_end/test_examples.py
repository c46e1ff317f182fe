# SPDX-License-Identifier: Apache-2.0 OR MIT
"""Each example is built with the line at its top, and run."""

import re
import shutil

import pytest
from helpers import EXAMPLES, PATCHED, run


@pytest.mark.parametrize(
    ("name", "processes", "output"),
    [
        ("endpoints_openmp.c", 2, "3 endpoints"),
        ("endpoints_threads.cpp", 2, "3 endpoints"),
        ("endpoints.f90", 2, "2 endpoints"),
        ("parallel_for_openmp.c", 1, r"[1-9]\d* loops on threads"),
    ],
)
def test_example(tmp_path, name, processes, output):
    folder = shutil.copytree(EXAMPLES, tmp_path / "examples")
    folder.chmod(0o700)
    line = re.search(r"   (mpi\w+ .*)", (folder / name).read_text()).group(1)
    paths = {"CPATH": str(PATCHED / "include"), "LIBRARY_PATH": str(PATCHED / "lib")}
    run("sh", "-c", line, cwd=folder, env=paths)
    done = run("mpirun", "-np", processes, folder / "a.out", env={"OMP_NUM_THREADS": "3"})
    assert len(re.findall(f"{output}, 0 wrong cells", done.stdout)) == processes
