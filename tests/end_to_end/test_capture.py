# SPDX-License-Identifier: Apache-2.0 OR MIT
"""Capture, replay, tuning and the summary, with hypre's own driver as the application."""

import os
import re
import shutil
import time
from xml.etree import ElementTree

import pytest
from helpers import (
    BUILD,
    EXAMPLES,
    PATCHED,
    PROGRAMS,
    ROOT,
    fails,
    miniapp,
    miniapp_command,
    run,
    snapshot,
)

PROBLEM = ["--cells", "16,12,8", "--patches", "2,2,2", "--problem", "plume", "--timesteps", 3]
PROBLEM += ["--solver", "cg", "--preconditioner", "pfmg"]


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    program = tmp_path_factory.mktemp("driver") / "struct"
    source = [PATCHED / "tree/src/test/struct.c", f"-I{PATCHED}/include", "-DHAVE_CONFIG_H"]
    run("mpicc", "-std=gnu17", *source, PATCHED / "lib/libHYPRE.a", "-lm", "-o", program)
    grid = "-n 6 8 8 -P 2 1 1 -b 1 2 1 -c 1 2 9"
    return ["mpirun", "-np", 2, program, *grid.split()]


@pytest.fixture(scope="module")
def captured(tmp_path_factory):
    """The later solves have a rewritten matrix, and start from the last solution."""
    folder = tmp_path_factory.mktemp("captured") / "new/a b%s"
    env = {"HYPRE_EP_CAPTURE": str(folder), "HYPRE_EP_CAPTURE_SOLVES": "2-3, 9"}
    return folder, miniapp(*PROBLEM, processes=2, env=env)["steps"]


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
    steps = miniapp(*PROBLEM, "--endpoints", 2, env={"HYPRE_EP_CAPTURE": str(tmp_path)})["steps"]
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
    first = miniapp(*PROBLEM, *options, env={"HYPRE_EP_CAPTURE": str(tmp_path)})
    replay = miniapp(tmp_path)
    assert replay["iterations"] == replay["captured_iterations"] == first["steps"][0]["iterations"]
    assert (replay["solver"], replay["cbcg_steps"]) == ("cbcg", first["cbcg_steps"])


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
    assert any("asks for no tolerance" in note for note in replay["notes"])


def test_a_stored_capture_of_format_1_replays():
    replay = miniapp(ROOT / "tests/end_to_end/format_1_capture")
    assert replay["iterations"] == replay["captured_iterations"] > 1


def test_nothing_is_overwritten(captured):
    folder, _ = captured
    before = snapshot(folder, dates=True)
    env = {"HYPRE_EP_CAPTURE": str(folder), "HYPRE_EP_CAPTURE_SOLVES": "2"}
    assert "solve-2 exists" in run(*miniapp_command(*PROBLEM, processes=2), env=env).stderr
    assert snapshot(folder, dates=True) == before


@pytest.mark.parametrize("rank", [0, 1])
def test_a_full_disk_stops_nothing_and_leaves_nothing(tmp_path, rank):
    (tmp_path / "solve-1.partial").mkdir()
    (tmp_path / f"solve-1.partial/rank.0000{rank}.new").symlink_to("/dev/full")
    done = run(*miniapp_command(*PROBLEM, processes=2), env={"HYPRE_EP_CAPTURE": str(tmp_path)})
    assert "No space left on device" in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_rank_without_the_variable_does_not_hang_or_pass_for_a_killed_jobs(captured, tmp_path):
    (tmp_path / "solve-1.partial").mkdir()
    old = shutil.copy(captured[0] / "solve-2/rank.00001", tmp_path / "solve-1.partial")
    os.utime(old, (0, time.time() - 60))
    first = ["-np", 1, "env", f"HYPRE_EP_CAPTURE={tmp_path}", BUILD / "hypre-miniapp", *PROBLEM]
    done = run("mpirun", *first, ":", *miniapp_command(*PROBLEM)[1:])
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
    problem = [*PROBLEM, "--cells", "48,48,48"]
    done = run(*miniapp_command(*problem, processes=2), env={"HYPRE_EP_REPORT": "summary"})
    iterations = sum(step["iterations"] for step in miniapp(*problem, processes=2)["steps"])
    rows = re.findall(r"\n  (\S.*?) +(\d+) +(\d+) +(\S+) +(\S+)(?=\n)", done.stderr)
    assert [row[:3] for row in rows] == [("cg with pfmg", "3", str(iterations))]
    assert min(map(float, rows[0][3:])) > 0
    assert float(re.search(r"value writes took (\S+)", done.stderr)[1]) > 0
    assert "path  PFMG: fused cycle" in done.stderr
    assert "try   HYPRE_EP_CYCLE=compact" in done.stderr


def test_what_tune_prints_meets_the_tolerance(captured):
    options = ["--cores", 1, "--rounds", 1, "--budget", 600, "--tolerance", 1e-8]
    text = run(BUILD / "hypre-compare", "tune", *options, captured[0]).stdout
    rows = dict(re.findall(r"^(\w+, [a-z ]+?) +[\d.]+ +[\d.]+x +(\d+)", text, re.MULTILINE))
    assert list(rows) == ["stock, as given", "stock, tuned", "patched, tuned"]
    block = ElementTree.fromstring(text[text.index("<Parameters>") :])
    settings = [word for tag in block for word in (f"--{tag.tag}", tag.text)]
    env = dict(re.findall(r"^export (\w+)=(\w+)", text, re.MULTILINE))
    replay = miniapp(captured[0], *settings, env=env, stock=not env)
    assert replay["iterations"] == int(rows[re.search("The fastest is '(.*)'", text)[1]])
    assert replay["true_residual"] < 1.5e-8


def test_tune_asks_other_solvers_for_the_residual_of_a_fixed_count():
    options = [
        "--cores",
        1,
        "--rounds",
        1,
        "--timesteps",
        1,
        "--tolerance",
        0,
        "--maxiterations",
        6,
    ]
    done = run(BUILD / "hypre-compare", "tune", *PROBLEM, *options)
    reached = miniapp(*PROBLEM, *options[4:])["true_residual"]
    assert re.search(f"solver gmres.*tolerance {reached:.2e}", done.stderr)
    assert 0 < float(re.search("<tolerance>(.*)<", done.stdout)[1]) < 1.5 * reached


def test_tune_keeps_an_inputs_frequencies():
    options = ["--cores", 1, "--rounds", 1, "--budget", 1, "--setupFrequency", 7]
    assert "<setupFrequency>7<" in run(BUILD / "hypre-compare", "tune", *PROBLEM, *options).stdout


def test_tune_says_what_its_budget_left_out(captured, tmp_path):
    launcher = tmp_path / "slow"
    launcher.write_text('#!/bin/sh\nsleep 1\nexec mpirun "$@"\n')
    launcher.chmod(0o755)
    options = ["--cores", 1, "--budget", 1, "--launcher", launcher]
    text = run(BUILD / "hypre-compare", "tune", *options, captured[0]).stdout
    assert re.search(r"The budget left \d+ candidate", text)
