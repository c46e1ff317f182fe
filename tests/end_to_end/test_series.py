# SPDX-License-Identifier: Apache-2.0 OR MIT
import os
import re
import shutil

import pytest
from helpers import JOBS, ROOT, copy_project, fails, replace, run, unpack

SERIES = (ROOT / "patches/series").read_text().split()
FAULT_FIXES = SERIES[:49]
C_MAIN = ["-Wl,--defsym=main=HYPRE_Initialize"]


def patches_of(project):
    return {path.name: path.read_text() for path in (project / "patches").iterdir()}


def test_the_series_lists_every_patch_once_in_order():
    assert sorted(path.name for path in (ROOT / "patches").glob("*.patch")) == SERIES


def test_each_patch_has_a_header_and_applies_exactly(tmp_path):
    tree = unpack(tmp_path / "hypre")
    for name in SERIES:
        header = (ROOT / "patches" / name).read_text().partition("\n---\n")[0]
        assert header.startswith("Description: ")
        assert "\nAuthor: " in header
        assert (
            "Hunk"
            not in run("patch", "-p1", "--fuzz=0", "-i", ROOT / "patches" / name, cwd=tree).stdout
        )


def test_the_fault_fixes_owe_nothing_to_the_overlay():
    for name in FAULT_FIXES:
        assert not re.search('hypre_EP|HYPRE_EP|"ep/', (ROOT / "patches" / name).read_text())


@pytest.mark.release
def test_each_patch_leaves_a_tree_that_builds_and_links(tmp_path):
    """A patch recompiles the sources that it changes or adds, but not all that share a header."""
    source = unpack(tmp_path / "hypre") / "src"
    run("./configure", "CFLAGS=-O0 -std=gnu17", cwd=source)
    for name in SERIES:
        patch = ROOT / "patches" / name
        run("patch", "-p1", "--fuzz=0", "-i", patch, cwd=source.parent)
        for header in re.findall(r"^\+\+\+ b/src/(.*\.h(?:pp)?)$", patch.read_text(), re.MULTILINE):
            os.utime(source / header, (0, 0))
        if name.endswith("build-the-overlay.patch"):
            shutil.copytree(ROOT / "hypre-overlay", source / "ep")
        if "Makefile.config.in" in patch.read_text():
            run("./config.status", cwd=source)
        run("make", JOBS, "HYPRE_LIBS_DIRS=", cwd=source)
        objects = [path for path in source.rglob("*.o*") if path.suffix in (".o", ".obj")]
        run("mpicc", "-no-pie", *C_MAIN, *objects, "-lm", "-o", tmp_path / name)
        if name == FAULT_FIXES[-1]:
            run("make", "-C", "lib", cwd=source)
            run("make", "struct", cwd=source / "test")
            assert "Iterations" in run(source / "test/struct", "-solver", 11).stdout
            (source / "test/struct.obj").unlink()


@pytest.mark.release
def test_editing_the_series_writes_back_only_what_changed(tmp_path):
    project = copy_project(tmp_path / "project")
    script, work = project / "scripts/edit-series", project / "series-work"
    commit = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "-qa"]
    run(script, "open")
    run(script, "save")
    assert patches_of(project) == patches_of(ROOT)

    replace(work / "src/struct_mv/box.h", "#endif", "#endif /* edited */")
    assert "not committed" in fails(script, "save")
    run(*commit, "-m", "Edit a header\n\nTo try the script.", cwd=work)
    assert "./headers in src/struct_mv" in fails(script, "save")
    assert patches_of(project) == patches_of(ROOT)

    run("./headers", cwd=work / "src/struct_mv")
    run(*commit, "--amend", "--no-edit", cwd=work)
    run(script, "save")
    assert (project / "patches/series").read_text().split() == [
        *SERIES,
        f"{len(SERIES) + 1:04}-edit-a-header.patch",
    ]
