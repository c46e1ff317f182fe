# SPDX-License-Identifier: Apache-2.0 OR MIT
"""Trees that git or a user has left partly patched, and trees that cannot be written."""

import os
import shutil

import pytest
from helpers import ROOT, SCRIPTS, fails, replace, run, snapshot, unpack

APPLY = SCRIPTS / "apply-patches"
RECORD = "src/ep/.applied"
PATCHES = sorted((ROOT / "patches").glob("*.patch"))
# Root obeys file modes only without these capabilities.
CAPABILITIES = "-dac_override,-dac_read_search"
AS_USER = (
    ["setpriv", f"--bounding-set={CAPABILITIES}", f"--inh-caps={CAPABILITIES}"]
    if os.geteuid() == 0
    else []
)


@pytest.fixture(scope="module")
def trees(tmp_path_factory):
    """A stock and a patched tree, less the large folders that no patch touches."""
    folder = tmp_path_factory.mktemp("trees")
    stock, patched = unpack(folder / "stock"), folder / "patched"
    for unused in ("AUTOTEST", "src/docs", "src/examples", *stock.glob("src/test/TEST_*")):
        shutil.rmtree(stock / unused)
    shutil.copytree(stock, patched)
    run(APPLY, patched)
    return stock, patched


@pytest.fixture
def tree(trees, tmp_path):
    return shutil.copytree(trees[1], tmp_path / "a tree")


def refusal(tree, *options, user=()):
    before = snapshot(tree, dates=True)
    message = fails(*user, APPLY, *options, tree)
    assert snapshot(tree, dates=True) == before
    assert message.count("\n") == 1
    return message


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param('cp -r "$0"/. .', id="git-checkout"),
        pytest.param("rm -r src/ep", id="git-clean"),
        pytest.param(
            'cp -r "$0"/src/struct_mv src; rm -r src/ep/halo src/ep/.applied/00?[37]-*',
            id="some-of-each",
        ),
        pytest.param(f"rm {RECORD}/overlay.sha256 {RECORD}/001*", id="part-of-the-record"),
        pytest.param(
            'cp -r "$0"/. .; rm -r src/ep; cat "$@" | patch -p1', id="some-patches-by-hand"
        ),
    ],
)
@pytest.mark.release
def test_any_mix_is_patched_or_restored_in_full(trees, tree, tmp_path, damage):
    stock, patched = trees
    run("sh", "-ec", damage, stock, *PATCHES[:20], cwd=tree)
    copy = shutil.copytree(tree, tmp_path / "copy")
    run(APPLY, tree)
    assert snapshot(tree) == snapshot(patched)
    assert "restored" in run(APPLY, "--reverse", copy).stderr
    assert snapshot(copy) == snapshot(stock)


@pytest.mark.release
def test_reverse_removes_the_objects_that_git_clean_leaves(trees, tmp_path):
    tree = shutil.copytree(trees[0], tmp_path / "tree")
    (tree / "src/ep/halo").mkdir(parents=True)
    (tree / "src/ep/ep_halo_copy.o").write_text("")
    run(APPLY, "--reverse", tree)
    assert snapshot(tree) == snapshot(trees[0])


@pytest.mark.parametrize("lost", [None, "src/ep"])
@pytest.mark.release
def test_the_cure_that_is_named_for_an_edit_works(trees, tree, lost):
    file = "src/utilities/random.c"
    replace(tree / file, "hypre_EPGlobal", "mine")
    if lost:
        shutil.rmtree(tree / lost)
    message = refusal(tree, "--reverse")
    assert file in message
    assert "git checkout" in message
    shutil.copy(trees[0] / file, tree / file)
    run(APPLY, "--reverse", tree)
    assert snapshot(tree) == snapshot(trees[0])


def test_a_missing_file_is_named(tree):
    (tree / "src/utilities/random.c").unlink()
    assert "src/utilities/random.c is missing" in refusal(tree)


@pytest.mark.release
def test_an_overlay_file_that_nothing_accounts_for_is_kept(tree):
    shutil.rmtree(tree / RECORD)
    (tree / "src/ep/Makefile").write_text("mine")
    assert "src/ep/Makefile is not the overlay's" in refusal(tree, "--reverse")


@pytest.mark.release
def test_another_series_without_its_record_is_not_half_removed(tree):
    shutil.rmtree(tree / "src/ep")
    replace(tree / "src/blas/dasum.c", "\n", "\nvoid hypre_EPEarlierHook(void);\n")
    assert (
        "src/blas/dasum.c holds a local edit of what was patched, or an unknown series"
        in refusal(tree, "--reverse")
    )


def test_a_patched_tree_without_the_overlay_does_not_pass_for_stock(tree):
    shutil.rmtree(tree / "src/ep")
    assert "is patched" in fails(SCRIPTS / "fetch-hypre", tree)


@pytest.mark.parametrize(
    ("folder", "mode", "complaint"),
    [
        ("", 0o555, "cannot write in"),
        ("src/struct_mv", 0o555, "cannot write in"),
        ("src/struct_mv", 0o000, "no permission to read"),
    ],
)
@pytest.mark.release
def test_a_folder_without_permission_is_named(trees, tmp_path, folder, mode, complaint):
    tree = shutil.copytree(trees[0], tmp_path / "tree")
    (tree / folder).chmod(mode)
    assert f"{complaint} {tree / folder}" in refusal(tree, user=AS_USER)


@pytest.mark.release
def test_a_read_only_tree_is_an_error_only_if_it_must_change(trees, tree):
    run("chmod", "-R", "a-w", tree)
    assert "already patched" in run(*AS_USER, APPLY, tree).stderr
    assert "chmod -R u+w" in refusal(tree, "--reverse", user=AS_USER)

    # Read-only files are no obstacle, and keep their modes.
    run("find", tree, "-type", "d", "-exec", "chmod", "u+w", "{}", "+")
    run(*AS_USER, APPLY, "--reverse", tree)
    assert not any(path.stat().st_mode & 0o222 for path in tree.rglob("*") if path.is_file())
    run("diff", "-r", trees[0], tree)
