# SPDX-License-Identifier: Apache-2.0 OR MIT
"""The rules of docs/design.md: who may include whom, and who may know hypre's internals."""

import re

import pytest
from helpers import PATCHED, ROOT

DESIGN = (ROOT / "docs/design.md").read_text()
SUFFIXES = {".c", ".cpp", ".cu", ".h", ".hpp", ".py"}
WITHOUT_HYPRE = ("runtime/", "device/", "loops/", "grid/", "halo/", "compact/", "capture/")
INTERFACE = ("compact/solver.hpp", "compact/stand_in.hpp")


def sources(folder):
    return {
        path.relative_to(ROOT / folder).as_posix(): path.read_text()
        for path in (ROOT / folder).rglob("*")
        if path.suffix in SUFFIXES
    }


def folder_order(heading):
    section = DESIGN.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    return re.findall(r"^\| `(\w+)/` \|", section, re.MULTILINE)


def includes_of(files, prefix):
    return [
        (name, included)
        for name, text in files.items()
        for included in re.findall(rf'#\s*include ["<]{prefix}/([^">]+)', text)
    ]


def upward_includes(files, prefix, order):
    def place(name):
        return order.index(name.partition("/")[0]) if "/" in name else len(order)

    return [pair for pair in includes_of(files, prefix) if place(pair[1]) > place(pair[0])]


def includes_across_the_solvers(files):
    """fused/ includes nothing of compact/, and the rest of the overlay only its interface."""
    return [
        (name, included)
        for name, included in includes_of(files, "ep")
        if included.startswith("compact/")
        and not name.startswith("compact/")
        and (included not in INTERFACE or not name.startswith("adapter/"))
    ]


def includes_of_hypre(files):
    """Its configuration is only macros, and may be missing."""
    return [
        (name, header)
        for name, text in files.items()
        if name.startswith(WITHOUT_HYPRE)
        for header in re.findall(r'#\s*include ["<]([^">]*hypre[^">]*)', text, re.IGNORECASE)
        if (name, header) != ("runtime/platform.hpp", "HYPRE_config.h")
    ]


@pytest.fixture(scope="module")
def internals():
    """What the headers of Struct and its solvers name, and those of the utilities do not."""

    def names(*patterns):
        paths = [path for pattern in patterns for path in (PATCHED / "tree/src").glob(pattern)]
        text = "".join(path.read_text(errors="replace") for path in paths)
        return set(re.findall(r"\bhypre_(?!EP|F90)[A-Z]\w*", text))

    return names("struct_mv/*.h", "struct_ls/*.h", "krylov/*.h") - names("utilities/*.h")


def internals_outside_the_adapter(files, internals):
    return [
        (name, word)
        for name, text in files.items()
        if not name.startswith("adapter/")
        for word in re.findall(r"\w+", text)
        if word in internals or re.match(r"_hypre_struct_", word)
    ]


@pytest.mark.parametrize(
    ("folder", "prefix", "heading"),
    [("hypre-overlay", "ep", "The overlay"), ("miniapp", "miniapp", "The mini-app")],
)
def test_each_folder_includes_only_those_before_it(folder, prefix, heading):
    order = folder_order(heading)
    assert set(order) == {path.name for path in (ROOT / folder).iterdir() if path.is_dir()}
    assert upward_includes(sources(folder), prefix, order) == []


def test_the_compact_solver_stands_alone():
    assert includes_across_the_solvers(sources("hypre-overlay")) == []
    assert includes_of_hypre(sources("hypre-overlay")) == []


def test_only_the_adapter_knows_hypres_internals(internals):
    assert internals_outside_the_adapter(sources("hypre-overlay"), internals) == []


def test_the_shim_does_not_know_them(internals):
    assert internals_outside_the_adapter(sources("shim"), internals) == []


def test_the_rules_catch_what_breaks_them(internals):
    files = {
        "grid/a.hpp": '#include "ep/halo/plan.hpp"\n#include "ep/runtime/memory.hpp"',
        "fused/b.cpp": '#include "ep/compact/solver.hpp"',
        "compact/d.cpp": '#include "_hypre_utilities.h"',
        "krylov/c.cpp": "hypre_StructMatrix *a = hypre_CTAlloc();",
    }
    order = folder_order("The overlay")
    assert upward_includes(files, "ep", order) == [("grid/a.hpp", "halo/plan.hpp")]
    assert [name for name, _ in includes_across_the_solvers(files)] == ["fused/b.cpp"]
    assert includes_of_hypre(files) == [("compact/d.cpp", "_hypre_utilities.h")]
    assert internals_outside_the_adapter(files, internals) == [
        ("krylov/c.cpp", "hypre_StructMatrix")
    ]


def test_hypre_calls_the_overlay_through_the_adapters_hooks():
    added = "".join(path.read_text() for path in (ROOT / "patches").glob("*.patch"))
    included = set(re.findall(r'^\+.*#\s*include "ep/([^"]+)"', added, re.MULTILINE))
    assert included
    assert all(name.startswith("adapter/") for name in included)
