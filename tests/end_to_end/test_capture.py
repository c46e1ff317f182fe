# SPDX-License-Identifier: Apache-2.0 OR MIT
"""Capture, replay and the summary, with hypre's own driver as the application."""

import os
import re
import shutil
import time

import pytest
from helpers import (
    BUILD,
    EXAMPLES,
    PATCHED,
    PLUME,
    PROGRAMS,
    ROOT,
    fails,
    miniapp,
    miniapp_command,
    run,
    snapshot,
)


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    program = tmp_path_factory.mktemp("driver") / "struct"
    source = [PATCHED / "tree/src/test/struct.c", f"-I{PATCHED}/include", "-DHAVE_CONFIG_H"]
    run("mpicc", "-std=gnu17", *source, PATCHED / "lib/libHYPRE.a", "-lm", "-o", program)
    grid = "-n 6 8 8 -P 2 1 1 -b 1 2 1 -c 1 2 9"
    return ["mpirun", "-np", 2, program, *grid.split()]


@pytest.mark.parametrize(
    "options",
    [
        "-solver 0",
        "-solver 1 -relax 2 -skip 1 -v 2 1",
        "-solver 11 -rap 2 -w 0.5 -sym 0",
        "-solver 17",
        "-solver 19",
        "-solver 21",
        "-solver 31",
        "-solver 41",
        "-solver 51",
        "-solver 61",
        "-solver 11 -p 0 16 0",
        "-solver 11 -d 2",
    ],
)
def test_a_replay_takes_the_applications_iterations(driver, tmp_path, options):
    done = run(*driver, *options.split(), env={"HYPRE_EP_CAPTURE": str(tmp_path)})
    iterations = int(re.search(r"Iterations = (\d+)", done.stdout)[1])
    assert [path.name for path in tmp_path.iterdir()] == ["solve-1"]
    replay = miniapp(tmp_path, processes=3)
    assert replay["iterations"] == replay["captured_iterations"] == iterations


def test_constant_coefficients_replay(driver, tmp_path):
    run(*driver, "-solver", 14, env={"HYPRE_EP_CAPTURE": str(tmp_path)})
    replay = miniapp(tmp_path)
    assert replay["correct"]
    assert any("constant coefficients" in note for note in replay["notes"])


@pytest.mark.parametrize(("processes", "stock"), [(2, False), (1, True)])
def test_chosen_solves_replay_from_their_guess(captured, processes, stock):
    folder, steps = captured
    assert sorted(path.name for path in folder.iterdir()) == ["solve-2", "solve-3"]
    for path, step in ((folder, steps[1]), (folder / "solve-3", steps[2])):
        replay = miniapp(path, processes=processes, stock=stock)
        assert (replay["patches"], replay["iterations"]) == (8, step["iterations"])
        assert replay["true_residual"] == pytest.approx(step["true_residual"], rel=1e-3)


def test_endpoints_are_captured_as_ranks(tmp_path):
    steps = miniapp(*PLUME, "--endpoints", 2, env={"HYPRE_EP_CAPTURE": str(tmp_path)})["steps"]
    assert len(list((tmp_path / "solve-1").iterdir())) == 2
    assert miniapp(tmp_path)["iterations"] == steps[0]["iterations"]


@pytest.mark.parametrize("method", ["pfmg --cbcg-steps 3", "ilu --tile 4,3,2", "none"])
def test_cbcg_and_block_ilu_replay(tmp_path, method):
    options = [
        "--solver",
        "cbcg",
        "--tolerance",
        1e-4,
        "--maxiterations",
        500,
        "--preconditioner",
        *method.split(),
    ]
    first = miniapp(*PLUME, *options, env={"HYPRE_EP_CAPTURE": str(tmp_path)})
    replay = miniapp(tmp_path)
    assert replay["iterations"] == replay["captured_iterations"] == first["steps"][0]["iterations"]
    assert (replay["solver"], replay["cbcg_steps"]) == ("cbcg", first["cbcg_steps"])
    table = run(BUILD / "hypre-compare", tmp_path, "--cores", 1, "--rounds", 1, "--brief").stdout
    assert re.search(r"^patched .*x \(", table, re.MULTILINE)


def test_each_set_of_ranks_counts_its_own_solves(tmp_path):
    source = [PROGRAMS / "two_communicators.c", EXAMPLES / "poisson.c", f"-I{PATCHED}/include"]
    run("mpicc", *source, PATCHED / "lib/libHYPRE.a", "-lm", "-o", tmp_path / "program")
    folder = tmp_path / "solves"
    run("mpirun", "-np", 2, tmp_path / "program", env={"HYPRE_EP_CAPTURE": str(folder)})
    files = {path.name: len(list(path.iterdir())) for path in folder.iterdir()}
    assert files == {"solve-1": 2, "solve-1-from-rank-1": 1}
    (folder / "solve-1").rename(folder / "solve-10")
    assert miniapp(folder)["capture"].endswith("solve-1-from-rank-1")


def test_a_cycle_with_no_tolerance_replays_and_says_so(driver, tmp_path):
    run(*driver, "-solver", 8, "-tol", 0, env={"HYPRE_EP_CAPTURE": str(tmp_path)})
    replay = miniapp(tmp_path)
    assert replay["iterations"] == replay["captured_iterations"]
    assert any("uses it as a preconditioner" in note for note in replay["notes"])


@pytest.mark.parametrize("crossed", [False, True])
def test_threads_that_solve_at_once_never_mix_their_systems(tmp_path, crossed):
    source = [PROGRAMS / "threads_solve.c", EXAMPLES / "poisson.c", f"-I{PATCHED}/include"]
    library = [PATCHED / "lib/libHYPRE.a", "-lm", "-Wl,--wrap=HYPRE_StructPCGSolve"]
    run("mpicc", *source, *library, "-o", tmp_path / "program")
    env = {"HYPRE_EP_CAPTURE": str(tmp_path / "solves")}
    done = run("mpirun", "-np", 2, tmp_path / "program", *["crossed"] * crossed, env=env)
    assert [path.name for path in (tmp_path / "solves").iterdir()] == ["solve-1"] * (not crossed)
    assert ("threads must begin their solves in one order" in done.stderr) == crossed


@pytest.mark.parametrize("tolerance", ["1e-30", "1e-8"])
def test_a_preconditioners_cycles_replay_and_compare_as_they_are(captured_cycle, tolerance):
    folder = captured_cycle(tolerance)
    replay = miniapp(folder)
    assert (replay["correct"], replay["iterations"], replay["solves_per_setup"]) == (True, 1, 5)
    assert replay["true_residual"] > 1e-3
    assert miniapp(folder, "--converge-to", 1e-9)["true_residual"] < 1.5e-9
    assert "wrong answer" in fails(*miniapp_command(folder, "--tolerance", 1e-8))
    table = run(BUILD / "hypre-compare", folder, "--cores", 1, "--rounds", 1).stdout
    assert re.search(r"^compact .*x \(", table, re.MULTILINE)


def test_damaged_counts_are_named_and_missing_ones_mean_one_cycle(captured_cycle):
    counts = captured_cycle("0") / "solve-1/calls"
    counts.write_bytes(b"solves 14\r\n\r\nsetups 2\r\n")
    assert miniapp(counts.parent)["solves_per_setup"] == 7
    counts.write_text("solves many")
    assert "calls: it is damaged" in fails(*miniapp_command(counts.parent))
    counts.unlink()
    assert miniapp(counts.parent)["solves_per_setup"] == 1


def test_a_stored_capture_of_format_1_replays():
    replay = miniapp(ROOT / "tests/end_to_end/format_1_capture")
    assert replay["iterations"] == replay["captured_iterations"] > 1


def test_nothing_is_overwritten(captured):
    folder, _ = captured
    before = snapshot(folder, dates=True)
    env = {"HYPRE_EP_CAPTURE": str(folder), "HYPRE_EP_CAPTURE_SOLVES": "2"}
    assert "solve-2 exists" in run(*miniapp_command(*PLUME, processes=2), env=env).stderr
    assert snapshot(folder, dates=True) == before


@pytest.mark.parametrize("rank", [0, 1])
def test_a_full_disk_stops_nothing_and_leaves_nothing(tmp_path, rank):
    (tmp_path / "solve-1.partial").mkdir()
    (tmp_path / f"solve-1.partial/rank.0000{rank}.new").symlink_to("/dev/full")
    done = run(*miniapp_command(*PLUME, processes=2), env={"HYPRE_EP_CAPTURE": str(tmp_path)})
    assert "No space left on device" in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_rank_without_the_variable_does_not_hang_or_pass_for_a_killed_jobs(captured, tmp_path):
    (tmp_path / "solve-1.partial").mkdir()
    old = shutil.copy(captured[0] / "solve-2/rank.00001", tmp_path / "solve-1.partial")
    os.utime(old, (0, time.time() - 60))
    first = ["-np", 1, "env", f"HYPRE_EP_CAPTURE={tmp_path}", BUILD / "hypre-miniapp", *PLUME]
    done = run("mpirun", *first, ":", *miniapp_command(*PLUME)[1:])
    assert "rank 1 wrote nothing" in done.stderr
    assert list(tmp_path.iterdir()) == []


def flip(at):
    return lambda data: data[:at] + bytes([data[at] ^ 2]) + data[at + 1 :]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (flip(0), "not a capture"),
        (flip(16), "it has format 3"),
        (flip(200), "checksum"),
        (flip(400), "checksum"),
        (flip(-100), "checksum"),
        (lambda data: data[:-100], "ends too soon"),
        (lambda _: None, "No such file"),
    ],
)
def test_damage_is_named(captured, tmp_path, damage, message):
    file = shutil.copytree(captured[0] / "solve-2", tmp_path / "copy") / "rank.00001"
    data = damage(file.read_bytes())
    file.unlink()
    if data:
        file.write_bytes(data)
    assert re.search(f"rank.00001: .*{message}", fails(*miniapp_command(file.parent, processes=2)))


def test_the_summary_counts_the_applications_solves_and_names_a_switch():
    problem = [*PLUME, "--cells", "48,48,48"]
    done = run(*miniapp_command(*problem, processes=2), env={"HYPRE_EP_REPORT": "summary"})
    iterations = sum(step["iterations"] for step in miniapp(*problem, processes=2)["steps"])
    rows = re.findall(r"\n  (\S.*?) +(\d+) +(\d+) +(\S+) +(\S+)(?=\n)", done.stderr)
    assert [row[:3] for row in rows] == [("cg with pfmg", "3", str(iterations))]
    assert min(map(float, rows[0][3:])) > 0
    assert float(re.search(r"value writes took (\S+)", done.stderr)[1]) > 0
    assert "path  PFMG: fused cycle" in done.stderr
    assert "try   HYPRE_EP_CYCLE=compact" in done.stderr
