# SPDX-License-Identifier: Apache-2.0 OR MIT
import json

import pytest
from helpers import BUILD, PATCHED, PLUME, PROGRAMS, miniapp, miniapp_command, run


@pytest.fixture(scope="session")
def print_system(tmp_path_factory):
    """Stock prints a system into a folder. Returns the options that read it, and its answer."""
    program, stock = tmp_path_factory.mktemp("printer") / "print_system", BUILD / "hypre/stock"
    source = [PROGRAMS / "print_system.c", f"-I{stock}/include"]
    run("mpicc", *source, "-o", program, stock / "lib/libHYPRE.a", "-lm")

    def write(folder, processes, form):
        done = run("mpirun", "-np", processes, program, *form.split(), cwd=folder)
        iterations, norm = done.stdout.split()
        return ["--matrix", folder / "A", "--rhs", folder / "b"], int(iterations), float(norm)

    return write


@pytest.fixture(scope="session")
def counted(tmp_path_factory):
    """Runs the mini-app. Returns its result, and what each process handed to MPI."""
    folder = tmp_path_factory.mktemp("counts")
    run("mpicc", "-shared", "-fPIC", PROGRAMS / "counted_mpi.c", "-o", folder / "counted.so")
    variables = ["env", f"LD_PRELOAD={folder}/counted.so", f"COUNTS={folder}/rank"]

    def totals(*arguments, processes, stock=False):
        command = miniapp_command(*arguments, "--json", "-", processes=processes, stock=stock)
        result = json.loads(run(*command[:3], *variables, *command[3:]).stdout)
        files = [folder / f"rank.{rank}" for rank in range(processes)]
        return result, [json.loads(file.read_text()) for file in files]

    return totals


@pytest.fixture(scope="session")
def per_iteration(counted):
    """What each process hands to MPI in one more iteration of a real solve."""

    def count(*arguments, processes, stock=False):
        fixed = [
            *arguments,
            "--solver",
            "cg",
            "--tolerance",
            0,
            "--timesteps",
            1,
            "--maxiterations",
        ]
        fewer, more = (
            counted(*fixed, count, processes=processes, stock=stock)[1] for count in (1, 2)
        )
        return [{key: new[key] - old[key] for key in new} for old, new in zip(fewer, more)]

    return count


@pytest.fixture(scope="module")
def captured(tmp_path_factory):
    """The later solves have a rewritten matrix, and start from the last solution."""
    folder = tmp_path_factory.mktemp("captured") / "new/a b%s"
    env = {"HYPRE_EP_CAPTURE": str(folder), "HYPRE_EP_CAPTURE_SOLVES": "2-3, 9"}
    return folder, miniapp(*PLUME, processes=2, env=env)["steps"]


@pytest.fixture
def captured_cycle(tmp_path):
    """Returns the folder in which a program with a Krylov loop of its own has left a capture."""

    def capture(tolerance):
        source = [PROGRAMS / "own_loop.c", f"-I{PATCHED}/include", PATCHED / "lib/libHYPRE.a"]
        run("mpicc", *source, "-lm", "-o", tmp_path / "program")
        run(tmp_path / "program", tolerance, env={"HYPRE_EP_CAPTURE": "solves"}, cwd=tmp_path)
        return tmp_path / "solves"

    return capture
