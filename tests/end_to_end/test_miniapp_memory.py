# SPDX-License-Identifier: Apache-2.0 OR MIT
"""The mini-app when memory runs out."""

import pytest
from helpers import BUILD, PROGRAMS, SCRIPTS, fails, miniapp_command, run

SOLVER = ["--solver", "cg", "--preconditioner", "pfmg", "--timesteps", 1]
MESSAGE = "hypre-miniapp: error: out of memory"
# MPI needs about 250 MB of address space to start. Within this limit, the mini-app's own arrays do
# not fit for the first grid, and hypre's do not for the second.
LIMIT = "ulimit -v 409600"
OWN, HYPRES = "352,352,224", "160,160,160"


def failure(folder, prologue, *arguments, **options):
    """Each process runs `prologue` first. Returns stderr."""
    folder.mkdir()
    (folder / "out.json").write_text("earlier")
    command = miniapp_command(*arguments, *SOLVER, "--json", folder / "out.json", **options)
    shell = ["sh", "-c", f'{prologue}; exec "$@"', "sh"]
    message = fails(*command[:3], *shell, *command[3:], timeout=60)
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"out.json": "earlier"}
    return message


@pytest.mark.parametrize("cells", [OWN, HYPRES])
@pytest.mark.parametrize(
    ("stock", "layout"), [(True, []), (False, []), (False, ["--endpoints", 2])]
)
def test_it_is_said_in_words(tmp_path, cells, stock, layout):
    arguments = ["--cells", cells, "--patches", "2,1,1", *layout]
    message = failure(tmp_path / "out", LIMIT, *arguments, stock=stock)
    assert message.count(f"{MESSAGE} in process 0 (ulimit -v allows 400 MB)") == 1


@pytest.mark.parametrize("layout", [[], ["--endpoints", 2]])
def test_one_process_ends_the_others(tmp_path, layout):
    prologue = f'[ "$OMPI_COMM_WORLD_RANK" = 0 ] || {LIMIT}'
    arguments = ["--cells", HYPRES, "--patches", "auto", *layout]
    assert f"{MESSAGE} in process 1" in failure(tmp_path / "out", prologue, *arguments, processes=2)


def test_a_thread_without_room_for_its_stack(tmp_path):
    prologue = "ulimit -s 65536; ulimit -v 1048576"
    arguments = ["--cells", "8,8,8", "--endpoints", 32]
    assert "thread: out of memory" in failure(tmp_path / "out", prologue, *arguments)


@pytest.mark.parametrize("stock", [True, False])
def test_a_realloc_that_hypre_does_not_check(tmp_path, stock):
    library = tmp_path / "failing.so"
    run("cc", "-shared", "-fPIC", PROGRAMS / "failing_realloc.c", "-o", library, "-ldl")
    arguments = ["--cells", "16,16,16", "--patches", "4,4,4"]
    prologue = f"export LD_PRELOAD={library}"
    assert MESSAGE in failure(tmp_path / "out", prologue, *arguments, stock=stock)


@pytest.mark.parametrize(
    ("prologue", "cause"),
    [(LIMIT, "out of memory in process 0"), ("kill -KILL $$", "a process was killed")],
)
def test_a_comparison_ends_with_the_cause(tmp_path, prologue, cause):
    (tmp_path / "hypre-miniapp").symlink_to(BUILD / "hypre-miniapp")
    stock = tmp_path / "hypre-miniapp-stock"
    stock.write_text(f'#!/bin/sh\n{prologue}\nexec "{BUILD}/hypre-miniapp-stock" "$@"\n')
    stock.chmod(0o755)
    options = ["--programs", tmp_path, "--cores", 1, "--cells", HYPRES, *SOLVER]
    last_line = fails(SCRIPTS / "hypre-compare", *options, timeout=60).splitlines()[-1]
    assert last_line.startswith(f"hypre-compare: {cause}")
