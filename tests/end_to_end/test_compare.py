# SPDX-License-Identifier: Apache-2.0 OR MIT
import csv
import json
import statistics
import sys

import pytest
from helpers import BUILD, ELBOW, SCRIPTS, fails, run

# The python3 on PATH need not be the one that Debian's packages serve.
WITH_MATPLOTLIB = [sys.executable, BUILD / "hypre-compare"]


def compare(programs, *arguments):
    return [
        SCRIPTS / "hypre-compare",
        "--programs",
        programs,
        "--cores",
        2,
        "--rounds",
        1,
        ELBOW,
        *arguments,
    ]


def study(tmp_path, name, *arguments):
    """Returns the table and the comparisons."""
    command = compare(BUILD, *arguments, "--json", tmp_path / "out.json")
    table = run(command[0], name, *command[1:]).stdout
    return table, json.loads((tmp_path / "out.json").read_text())["comparisons"]


def programs_with(folder, patched):
    (folder / "hypre-miniapp-stock").symlink_to(BUILD / "hypre-miniapp-stock")
    (folder / "hypre-miniapp").write_text(f"#!/bin/sh\n{patched}\n")
    (folder / "hypre-miniapp").chmod(0o755)
    return folder


def test_the_default_study_has_every_kind_of_threads(tmp_path):
    table, (comparison,) = study(tmp_path, "compare")
    stock, *others = comparison["contenders"]
    assert [(entry["processes"], entry["endpoints"], entry["team_size"]) for entry in others] == [
        (1, 1, 2),
        (2, 1, 1),
        (1, 2, 1),
        (1, 1, 2),
    ]
    for entry in others:
        speedup = entry["solve_speedup"]["median"]
        assert speedup == stock["solve_seconds"]["median"] / entry["solve_seconds"]["median"]
        assert f"{speedup:.2f}x" in table


def test_different_answers_stop_the_comparison(tmp_path):
    programs_with(tmp_path, f'exec "{BUILD}/hypre-miniapp" "$@" --problem laplace')
    assert "but stock" in fails(*compare(tmp_path, "--json", tmp_path / "out.json"))
    entries = json.loads((tmp_path / "out.json").read_text())["comparisons"][0]["contenders"]
    assert [entry["name"] for entry in entries if entry["runs"]] == ["stock"]


def test_a_failed_run_stops_the_comparison():
    assert "did not converge" in fails(*compare(BUILD, "--maxiterations", 1))


def test_an_interrupted_sweep_resumes_and_keeps_its_runs(tmp_path):
    stop = tmp_path / "stop"
    programs_with(tmp_path, f'[ -e "{stop}" ] && exit 1\nexec "{BUILD}/hypre-miniapp" "$@"')
    path = tmp_path / "out.json"
    command = compare(tmp_path, "--layouts", "1x2x1", "--rounds", 2, "--json", path)

    def runs():
        return [one["runs"] for one in json.loads(path.read_text())["comparisons"][0]["contenders"]]

    stop.touch()
    fails(*command)
    (first,), none = runs()
    assert none == []
    assert "unfinished: 3 runs" in run(command[0], "report", path).stdout
    stop.unlink()
    assert "[3/3]" in run(*command).stderr
    stock, patched = runs()
    assert (stock[0], len(stock), len(patched)) == (first, 2, 2)

    stored = path.read_bytes()
    assert "--overwrite" in fails(*command, "--skip", 1)
    with (tmp_path / "hypre-miniapp").open("a") as program:
        program.write("# rebuilt\n")
    assert "other programs" in fails(*command)
    assert path.read_bytes() == stored


def test_the_ladder_changes_one_thing_at_each_rung(tmp_path):
    table, (comparison,) = study(tmp_path, "ladder")
    rungs = comparison["contenders"][1:]
    settings = [
        {word for word in rung["command"] if word.startswith("HYPRE_EP_")} | {rung["endpoints"]}
        for rung in rungs
    ]
    assert [new - old for old, new in zip(settings, settings[1:])] == [
        {"HYPRE_EP_MERGE_COPIES=1"},
        {"HYPRE_EP_MERGE_BOXES=1"},
        {"HYPRE_EP_FUSED=1"},
        {2},
        {"HYPRE_EP_PRECISION=single"},
    ]
    gain = rungs[2]["solve_seconds"]["median"] / rungs[3]["solve_seconds"]["median"]
    assert f"{gain:.2f}x ({gain:.2f}-{gain:.2f})\n+ threads" in table


def test_the_search_tries_every_layout_and_names_the_fastest(tmp_path):
    table, (comparison,) = study(tmp_path, "search")
    fastest = min(comparison["contenders"][1:], key=lambda one: one["solve_seconds"]["median"])
    assert f"best: {fastest['name']}," in table
    tool, *arguments = compare(BUILD, "--cores", 64, "--dry-run")
    assert len(set(run(tool, "search", *arguments).stdout.splitlines())) == 1 + 28


@pytest.mark.parametrize(("kind", "cells"), [("strong", [512, 512]), ("weak", [512, 1024])])
def test_scaling(tmp_path, kind, cells):
    pytest.importorskip("matplotlib")
    path = tmp_path / "out.json"
    problem = ["--workload", "one-box", "--cells", "8,8,8", "--cores", 2, "--rounds", 1]
    outputs = ["--json", path, "--plot", tmp_path / "out.png"]
    table = run(*WITH_MATPLOTLIB, kind, *problem, *outputs).stdout
    series = json.loads(path.read_text())["comparisons"]
    assert [(one["cores"], one["cells"]) for one in series] == list(zip([1, 2], cells))
    first, last = (one["contenders"][0]["solve_seconds"]["median"] for one in series)
    assert f"{last:.4f} ({first / last * cells[1] / 1024:.0%})" in table
    assert (tmp_path / "out.png").read_bytes().startswith(b"\x89PNG")


def test_another_hypre_takes_part_and_its_name_stays_text(tmp_path):
    pytest.importorskip("matplotlib")
    name = '-1+2, "$\\frac$" <b>'
    program = tmp_path / "peer"
    peer = [f"PEER={BUILD}/hypre/stock", f"PEER_PROGRAM={program}", "CXXFLAGS=-O0"]
    run("make", "peer", *peer, cwd=BUILD)
    others = ["--other", f"{name}={program}"]
    table, (comparison,) = study(tmp_path, "compare", "--layouts", "2x1x1", "--rounds", 2, *others)
    outputs = ["--csv", tmp_path / "out.csv", "--plot", tmp_path / "out.svg"]
    assert run(*WITH_MATPLOTLIB, "report", tmp_path / "out.json", *outputs).stdout == table
    with (tmp_path / "out.csv").open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["contender"] == f"'{name}"]
    entry = comparison["contenders"][-1]
    for measure in ("solve_seconds", "waiting_seconds", "peak_megabytes"):
        assert (
            statistics.median(float(row[measure]) for row in rows) == entry[measure]["median"] > 0
        )
    assert (entry["flags"], entry["hypre_version"], rows[0]["mpi"]) == (
        None,
        "2.32.0",
        entry["mpi"],
    )
    assert "<b>" not in (tmp_path / "out.svg").read_text()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{", "not a result file"),
        ("[]", "not a result file"),
        ('{"format_version": 9}', "format 9"),
    ],
)
def test_a_file_that_holds_no_results_is_refused_and_kept(tmp_path, text, message):
    path = tmp_path / "out.json"
    path.write_text(text)
    assert message in fails(SCRIPTS / "hypre-compare", "report", path)
    assert message in fails(*compare(BUILD, "--json", path))
    assert path.read_text() == text
