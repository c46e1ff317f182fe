# SPDX-License-Identifier: Apache-2.0 OR MIT
import csv
import json
import re
import statistics
import sys

import pytest
from helpers import BUILD, ELBOW, ROOT, SCRIPTS, fails, run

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
        (2, 1, 1),
        (1, 1, 2),
        (2, 1, 1),
        (1, 2, 1),
        (1, 1, 2),
        (2, 1, 1),
    ]
    tuned, compact = others[0], others[-1]
    assert (tuned["name"], compact["name"]) == ("stock, tuned", "compact")
    assert compact["iterations"] < stock["iterations"]
    assert re.search(rf"^compact .* {compact['true_residual']:.1e} ", table, re.MULTILINE)
    for entry in others:
        speedup = entry["solve_speedup"]["median"]
        assert speedup == stock["solve_seconds"]["median"] / entry["solve_seconds"]["median"]
        assert f"{speedup:.2f}x" in table
        speedup = stock["runs"][0]["step_seconds"] / entry["runs"][0]["step_seconds"]
        assert entry["step_speedup"]["median"] == speedup
        assert f"{speedup:.2f}x" in table


def test_different_answers_stop_the_comparison(tmp_path):
    programs_with(tmp_path, f'exec "{BUILD}/hypre-miniapp" "$@" --problem laplace')
    assert "but stock" in fails(*compare(tmp_path, "--json", tmp_path / "out.json"))
    entries = json.loads((tmp_path / "out.json").read_text())["comparisons"][0]["contenders"]
    assert [entry["name"] for entry in entries if entry["runs"]] == ["stock", "stock, tuned"]


def test_a_contender_that_does_not_converge_where_stock_does_stops_the_comparison(tmp_path):
    programs_with(tmp_path, f'exec "{BUILD}/hypre-miniapp" "$@" --maxiterations 1')
    assert "did not converge within" in fails(*compare(tmp_path)).splitlines()[-1]


def test_when_none_converges_the_time_per_iteration_is_compared(tmp_path):
    options = ["--maxiterations", 2, "--layouts", "2x1x1", "--json", tmp_path / "out.json"]
    done = run(*compare(BUILD, *options), check=False)
    entries = json.loads((tmp_path / "out.json").read_text())["comparisons"][0]["contenders"]
    milliseconds = 1e3 * entries[-1]["runs"][0]["solve_seconds"] / 2
    assert done.returncode == 1
    assert re.search(rf"^patched, 2x1x1 .* no +2 .* {milliseconds:.3f} ", done.stdout, re.MULTILINE)
    assert re.search(r"\nNo contender converged.* at fault.*--maxiterations.*\n$", done.stdout)


def program_that_edits(path, program, edit):
    """`edit` is a Python statement on the `result` that the program prints."""
    path.write_text(
        f"#!{sys.executable}\nimport json, subprocess, sys\n"
        f"result = json.loads(subprocess.check_output([{str(program)!r}, *sys.argv[1:]]))\n"
        f"{edit}\nprint(json.dumps(result, indent=2))\n"
    )
    path.chmod(0o755)


@pytest.mark.parametrize(
    ("single_step", "ending"),
    [
        (4, "'patched', at 3.00x stock's speed: link the patched hypre and run 1 process."),
        (1, "run 1 process with HYPRE_EP_PRECISION=single."),
    ],
)
def test_the_last_sentence_goes_by_the_whole_step(tmp_path, single_step, ending):
    """Single precision has the fastest solve in both cases."""
    times = f"(1, {single_step}) if result['precision'] == 'single' else (2, 2)"
    for name, pair in (("hypre-miniapp-stock", "3, 6"), ("hypre-miniapp", times)):
        edit = f"result['solve_seconds'], result['step_seconds'] = {pair}"
        program_that_edits(tmp_path / name, BUILD / name, edit)
    assert run(*compare(tmp_path, "--cores", 1, "--single")).stdout.endswith(f"{ending}\n")


def test_precision_goes_only_to_the_patched_contenders():
    commands = run(*compare(BUILD, "--precision", "single", "--dry-run")).stdout.splitlines()
    assert ["PRECISION=single" in command for command in commands] == [False] * 3 + [True] * 4


def test_results_of_format_1_without_the_time_of_a_step_load_whole(tmp_path):
    stored = ROOT / "tests/end_to_end/format_1_results.json"
    table = run(SCRIPTS / "hypre-compare", "report", stored, "--csv", tmp_path / "out.csv").stdout
    with (tmp_path / "out.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    entries = json.loads(stored.read_text())["comparisons"][0]["contenders"]
    assert len(rows) == len(entries) == 2
    for entry, row in zip(entries, rows):
        assert f"{entry['solve_speedup']['median']:.2f}x" in table
        (sample,) = entry["runs"]
        assert all(row[key] == str(value) for key, value in sample.items() if key != "steps")
    assert "Fastest over set-up and solve" in table


def test_a_miniapp_of_format_1_without_the_time_of_a_step_takes_part(tmp_path):
    added = "'step_seconds', 'write_seconds', 'read_seconds', 'precision'"
    edit = f"result = {{key: value for key, value in result.items() if key not in ({added})}}"
    program_that_edits(tmp_path / "old", BUILD / "hypre-miniapp-stock", edit)
    table, (comparison,) = study(tmp_path, "compare", "--cores", 1, f"--other=old={tmp_path}/old")
    assert f"{comparison['contenders'][-1]['solve_speedup']['median']:.2f}x" in table
    assert "Fastest over set-up and solve" in table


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


def test_several_workloads_share_one_chart(tmp_path):
    pytest.importorskip("matplotlib")
    problems = ["--workload", "one-box", "--workload", "tuned", "--cells", "8,8,8", "--brief"]
    outputs = ["--json", tmp_path / "out.json", "--plot", tmp_path / "out.svg"]
    run(*WITH_MATPLOTLIB, *problems, "--cores", 1, "--rounds", 1, *outputs)
    picture = (tmp_path / "out.svg").read_text()
    assert picture.count('id="axes_') == 1
    for comparison in json.loads((tmp_path / "out.json").read_text())["comparisons"]:
        stock, *_, compact = (
            entry["runs"][0]["setup_seconds"] + entry["runs"][0]["solve_seconds"]
            for entry in comparison["contenders"]
        )
        assert f"<!-- {comparison['name']} -->" in picture
        assert f"<!-- {stock / compact:.1f} -->" in picture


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
