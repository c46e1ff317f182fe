# SPDX-License-Identifier: Apache-2.0 OR MIT
"""The commands of the README, and the manual's commands for the mini-app, as they are written."""

import os
import re

import pytest
from helpers import BUILD, C_CALLER, PATCHED, ROOT, run, unpack

pytestmark = pytest.mark.skipif(BUILD.resolve() != ROOT / "build", reason="they use build/")


def commands(page):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    return [line.partition(" #")[0].strip() for line in "".join(blocks).splitlines()]


def test_the_first_command():
    quickstart = commands("README.md")[0]
    as_configured = {"HYPRE_TARBALL": os.environ.get("HYPRE_TARBALL", "")}
    table = run(*quickstart.split(), "--rounds", 1, cwd=ROOT, env=as_configured).stdout
    names = re.findall(r"^(\S.*?) +\d+x1x1 .*x \(", table, re.MULTILINE)
    assert names == ["stock", "patched", "compact"]


def test_the_commands_for_your_own_program(tmp_path):
    """The library is the one that the same script patched for build/."""
    tree = unpack(tmp_path / "hypre")
    (tmp_path / "scripts").symlink_to(ROOT / "scripts")
    (tmp_path / "app.c").write_text("".join(f'#include "{source}"\n' for source in C_CALLER))
    script = "\n".join(commands("README.md")[4:]).replace("path/to/hypre-2.32.0", str(tree))
    paths = {"CPATH": str(PATCHED / "include"), "LIBRARY_PATH": str(PATCHED / "lib")}
    assert "PFMG: fused cycle" in run("bash", "-ec", script, cwd=tmp_path, env=paths).stderr
    assert (tree / "src/ep").is_dir()


@pytest.mark.parametrize(
    "command",
    [
        line
        for page in ("miniapp", "cbcg")
        for line in commands(f"docs/{page}.md")
        if "build/" in line
    ],
)
def test_the_manuals_command(command):
    assert "\nlayout " in run("bash", "-ec", command, cwd=ROOT).stdout


def test_every_link_leads_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "results/README.md"]:
        for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page, path)
            if anchor:
                titles = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
                slugs = [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
                assert anchor in slugs, (page, anchor)
