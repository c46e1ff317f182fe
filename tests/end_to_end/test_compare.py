# SPDX-License-Identifier: Apache-2.0 OR MIT
import json

from helpers import BUILD, ELBOW, SCRIPTS, fails, run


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


def test_the_installed_programs_run_a_comparison(tmp_path):
    run("make", "install", f"prefix={tmp_path}", cwd=BUILD)
    assert (tmp_path / "lib/libHYPRE.a").is_file()
    assert (tmp_path / "include/HYPRE_endpoints.h").is_file()
    table = run(
        tmp_path / "bin/hypre-compare",
        "--cores",
        2,
        "--rounds",
        1,
        ELBOW,
        "--json",
        tmp_path / "out.json",
    ).stdout
    stock, *others = json.loads((tmp_path / "out.json").read_text())["comparisons"][0]["contenders"]
    assert [(entry["processes"], entry["endpoints"], entry["team_size"]) for entry in others] == [
        (2, 1, 1),
        (1, 2, 1),
        (1, 1, 2),
    ]
    for entry in others:
        speedup = entry["solve_speedup"]["median"]
        assert speedup == stock["solve_seconds"]["median"] / entry["solve_seconds"]["median"]
        assert f"{speedup:.2f}x" in table


def test_different_answers_stop_the_comparison(tmp_path):
    (tmp_path / "hypre-miniapp-stock").symlink_to(BUILD / "hypre-miniapp-stock")
    (tmp_path / "hypre-miniapp").write_text(
        f'#!/bin/sh\nexec "{BUILD}/hypre-miniapp" "$@" --problem laplace\n'
    )
    (tmp_path / "hypre-miniapp").chmod(0o755)
    assert "but stock" in fails(*compare(tmp_path, "--json", tmp_path / "out.json"))
    assert not (tmp_path / "out.json").exists()


def test_a_failed_run_stops_the_comparison():
    assert "did not converge" in fails(*compare(BUILD, "--maxiterations", 1))
