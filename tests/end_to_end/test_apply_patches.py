# SPDX-License-Identifier: Apache-2.0 OR MIT
import shutil

import pytest
from helpers import GIT, SCRIPTS, copy_project, fails, replace, run, snapshot, unpack

APPLY = SCRIPTS / "apply-patches"


@pytest.fixture
def tree(tmp_path):
    return unpack(tmp_path / "a tree $(false) 'x'")


def test_a_second_run_changes_nothing_and_reverse_restores_every_byte(tree):
    pristine = snapshot(tree)
    run(APPLY, tree)
    assert (tree / "src/ep/include/HYPRE_endpoints.h").is_file()
    patched = snapshot(tree, dates=True)
    assert "already patched" in run(APPLY, tree).stderr
    assert snapshot(tree, dates=True) == patched
    run(APPLY, "--reverse", tree)
    assert snapshot(tree) == pristine
    assert "not patched" in run(APPLY, "--reverse", tree).stderr


@pytest.mark.release
def test_a_git_checkout_is_clean_again_after_reverse(tree):
    run("git", "init", "-q", cwd=tree)
    run("git", "add", "-fA", cwd=tree)
    status = run("git", "status", "--porcelain", "--ignored", cwd=tree).stdout
    run(APPLY, ".", cwd=tree)
    assert "?? src/ep/" in run("git", "status", "--porcelain", cwd=tree).stdout
    run(APPLY, "--reverse", ".", cwd=tree)
    assert run("git", "status", "--porcelain", "--ignored", cwd=tree).stdout == status


@pytest.mark.release
def test_an_edit_elsewhere_in_a_patched_file_is_kept(tree):
    replace(
        tree / "src/struct_mv/struct_grid.c",
        " * hypre_ComputeBoxnums",
        " * mine\n * hypre_ComputeBoxnums",
    )
    edited = snapshot(tree)
    run(APPLY, tree)
    run(APPLY, "--reverse", tree)
    assert snapshot(tree) == edited


@pytest.mark.parametrize(
    ("file", "old", "new", "named"),
    [
        ("configure", "PACKAGE_VERSION='2.32.0'", "PACKAGE_VERSION='2.31.0'", "2.31.0"),
        (
            "struct_mv/HYPRE_struct_grid.c",
            "( hypre_StructGridAssemble(grid) )",
            "mine(grid)",
            "src/struct_mv/HYPRE_struct_grid.c",
        ),
    ],
)
def test_another_version_or_a_conflict_is_named_and_nothing_is_touched(tree, file, old, new, named):
    replace(tree / "src" / file, old, new)
    before = snapshot(tree, dates=True)
    assert named in fails(APPLY, tree)
    assert snapshot(tree, dates=True) == before


@pytest.mark.parametrize(
    ("file", "old"), [("ep/loops/team.cpp", "namespace"), ("utilities/random.c", "hypre_EPGlobal")]
)
@pytest.mark.release
def test_reverse_does_not_lose_an_edit_of_what_it_would_remove(tree, file, old):
    run(APPLY, tree)
    replace(tree / "src" / file, old, "mine")
    before = snapshot(tree, dates=True)
    assert file in fails(APPLY, "--reverse", tree)
    assert snapshot(tree, dates=True) == before


def test_a_folder_that_is_not_hypre_is_refused(tmp_path):
    assert "not a hypre tree" in fails(APPLY, tmp_path)
    assert "not a folder" in fails(APPLY, tmp_path / "missing")


def test_an_earlier_series_is_brought_up_to_date(tree, tmp_path):
    """The last release's, where the project's history is at hand."""
    old = tmp_path / "old"
    if run(*GIT, "archive", "-o", tmp_path / "old.tar", "18aec4f", check=False).returncode == 0:
        shutil.unpack_archive(tmp_path / "old.tar", old)
    else:
        series = copy_project(old) / "patches/series"
        series.write_text("".join(series.read_text().splitlines(keepends=True)[:3]))
    (old / "hypre-overlay/runtime/gone.hpp").write_text("")
    run(old / "scripts/apply-patches", tree)
    run(APPLY, tree)
    fresh = unpack(tmp_path / "fresh")
    run(APPLY, fresh)
    assert snapshot(tree) == snapshot(fresh)


@pytest.mark.parametrize("lost", ["patches/series", "patches/0002-*", "hypre-overlay/Makefile"])
def test_a_partial_copy_of_the_project_is_refused(tree, tmp_path, lost):
    project = copy_project(tmp_path / "project")
    (file,) = project.glob(lost)
    file.unlink()
    assert f"{file} is missing" in fails(project / "scripts/apply-patches", tree)
    assert not (tree / "src/ep").exists()


@pytest.mark.parametrize("trouble", ["exit 1", "kill -KILL $PPID; exit 1"])
def test_a_run_that_stops_half_way_is_undone(tree, tmp_path, trouble):
    failing_mv = tmp_path / "bin/mv"
    failing_mv.parent.mkdir()
    failing_mv.write_text(
        f'#!/bin/sh\ncase "$*" in *new/src/struct_mv/struct_matrix.c*) {trouble};; esac\n'
        f'exec {shutil.which("mv")} "$@"\n'
    )
    failing_mv.chmod(0o755)
    pristine = snapshot(tree)
    environment = {"PATH": f"{failing_mv.parent}:/usr/bin:/bin", "TMPDIR": str(tmp_path)}
    assert run(APPLY, tree, env=environment, check=False).returncode != 0
    if "KILL" in trouble:
        assert snapshot(tree) != pristine
        run(APPLY, "--reverse", tree)
    assert snapshot(tree) == pristine
