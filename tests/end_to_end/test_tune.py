# SPDX-License-Identifier: Apache-2.0 OR MIT
"""hypre-compare tune."""

import json
import re
from xml.etree import ElementTree

from helpers import BUILD, PATCHED, PLUME, fails, miniapp, run


def assert_compiles(text, folder):
    calls = text[text.index("/* Keep") :]
    header = "#include <HYPRE_struct_ls.h>\nHYPRE_StructSolver solver, precond;\n"
    (folder / "calls.c").write_text(f"{header}void set(MPI_Comm comm) {{\n{calls}}}\n")
    run("mpicc", "-fsyntax-only", "-Werror", f"-I{PATCHED}/include", folder / "calls.c")


def test_a_caller_with_its_own_loop_gets_settings_for_its_cycle(captured_cycle, tmp_path):
    command = [BUILD / "hypre-compare", "tune", captured_cycle("1e-30"), "--rounds", 1]
    command += ["--cores", 2, "--json", tmp_path / "tune.json"]
    done = run(*command)
    assert "relax_type 3" in done.stderr
    assert not re.search("solver (cg|gmres)|1x2x1", done.stderr)
    assert re.search(r"HYPRE_Struct(PFMG|SMG)SetMaxIter\(solver, 1\);", done.stdout)
    assert "<Parameters>" not in done.stdout
    assert_compiles(done.stdout, tmp_path)
    winners = json.loads((tmp_path / "tune.json").read_text())["winners"]
    assert [winner["result"]["true_residual"] < 1.5e-6 for winner in winners] == [True] * 3
    assert run(BUILD / "hypre-compare", "report", tmp_path / "tune.json").stdout == done.stdout
    assert "--overwrite" in fails(*command)


def test_another_caller_than_uintah_gets_hypres_calls(print_system, tmp_path):
    system, *_ = print_system(tmp_path, 1, "2 1 1 0")
    options = ["--cores", 1, "--rounds", 1, "--budget", 2, "--solver", "cg", "--tolerance", 1e-6]
    assert_compiles(run(BUILD / "hypre-compare", "tune", *system, *options).stdout, tmp_path)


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
    done = run(BUILD / "hypre-compare", "tune", *PLUME, *options)
    reached = miniapp(*PLUME, *options[4:])["true_residual"]
    assert re.search(f"solver gmres.*tolerance {reached:.2e}", done.stderr)
    assert 0 < float(re.search("<tolerance>(.*)<", done.stdout)[1]) < 1.5 * reached


def test_tune_keeps_an_inputs_frequencies():
    options = ["--cores", 1, "--rounds", 1, "--budget", 1, "--setupFrequency", 7]
    assert "<setupFrequency>7<" in run(BUILD / "hypre-compare", "tune", *PLUME, *options).stdout


def test_tune_says_what_its_budget_left_out(captured, tmp_path):
    launcher = tmp_path / "slow"
    launcher.write_text('#!/bin/sh\nsleep 1\nexec mpirun "$@"\n')
    launcher.chmod(0o755)
    options = ["--cores", 1, "--budget", 1, "--launcher", launcher]
    text = run(BUILD / "hypre-compare", "tune", *options, captured[0]).stdout
    assert re.search(r"The budget left \d+ candidate", text)
