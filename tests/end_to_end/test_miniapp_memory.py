# SPDX-License-Identifier: Apache-2.0 OR MIT
"""The mini-app when memory runs out."""

import pytest
from helpers import BUILD, SCRIPTS, fails, miniapp_command, run

SOLVER = ["--solver", "cg", "--preconditioner", "pfmg", "--timesteps", 1]
REFUSAL = "out of memory: under ulimit -v, process"
# MPI needs about 250 MB of address space to start.
LIMIT = "ulimit -v 409600"
TOO_MANY = "160,160,160"


def failure(folder, prologue, *arguments, **options):
    """Each process runs `prologue` first. Returns stderr."""
    folder.mkdir()
    (folder / "out.json").write_text("earlier")
    command = miniapp_command(*arguments, *SOLVER, "--json", folder / "out.json", **options)
    shell = ["sh", "-c", f'{prologue}; exec "$@"', "sh"]
    message = fails(*command[:3], *shell, *command[3:], timeout=60)
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"out.json": "earlier"}
    return message


@pytest.mark.parametrize(
    ("stock", "layout"), [(True, []), (False, []), (False, ["--endpoints", 2])]
)
def test_a_case_that_cannot_fit_is_refused(tmp_path, stock, layout):
    arguments = ["--cells", TOO_MANY, "--patches", "2,1,1", *layout]
    assert failure(tmp_path / "out", LIMIT, *arguments, stock=stock).count(f"{REFUSAL} 0") == 1


def test_one_process_ends_the_others(tmp_path):
    prologue = f'[ "$OMPI_COMM_WORLD_RANK" = 0 ] || {LIMIT}'
    arguments = ["--cells", TOO_MANY, "--patches", "auto"]
    assert f"{REFUSAL} 1" in failure(tmp_path / "out", prologue, *arguments, processes=2)


def test_a_case_that_turns_out_too_large_was_warned_of():
    """hypre itself then ends the job."""
    command = miniapp_command("--cells", "128,128,128", "--patches", "8,8,8", *SOLVER, stock=True)
    shell = ["sh", "-c", 'ulimit -v 819200; exec "$@"', "sh"]
    done = run(*command[:3], *shell, *command[3:], check=False)
    assert done.returncode != 0
    assert f"warning: the run may be {REFUSAL} 0" in done.stderr


def test_a_thread_without_room_for_its_stack(tmp_path):
    prologue = "ulimit -s 65536; ulimit -v 1048576"
    arguments = ["--cells", "8,8,8", "--endpoints", 32]
    assert "thread: out of memory" in failure(tmp_path / "out", prologue, *arguments)


@pytest.mark.parametrize(
    ("prologue", "cause"),
    [(LIMIT, REFUSAL), ("kill -KILL $$", "a process was killed")],
)
def test_a_comparison_ends_with_the_cause(tmp_path, prologue, cause):
    (tmp_path / "hypre-miniapp").symlink_to(BUILD / "hypre-miniapp")
    stock = tmp_path / "hypre-miniapp-stock"
    stock.write_text(f'#!/bin/sh\n{prologue}\nexec "{BUILD}/hypre-miniapp-stock" "$@"\n')
    stock.chmod(0o755)
    options = ["--programs", tmp_path, "--cores", 1, "--cells", TOO_MANY, *SOLVER]
    last_line = fails(SCRIPTS / "hypre-compare", *options, timeout=60).splitlines()[-1]
    assert last_line.startswith(f"hypre-compare: {cause}")
