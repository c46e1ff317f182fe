# SPDX-License-Identifier: Apache-2.0 OR MIT
"""The patched shared library in the place of stock's."""

import re

import pytest
from helpers import BUILD, JOBS, PATCHED, SCRIPTS, TARBALL, run

STOCK = BUILD / "hypre/stock"
SONAME = "libHYPRE-2.32.0.so"


def abidiff(old, new, *options):
    return run("abidiff", "--no-added-syms", *options, old, new, check=False)


def test_both_libraries_have_one_soname():
    for hypre in (STOCK, PATCHED):
        assert f"soname: [{SONAME}]" in run("readelf", "-d", hypre / "shared/libHYPRE.so").stdout


def test_the_patched_library_only_adds_symbols():
    stock, patched = (hypre / "shared" / SONAME for hypre in (STOCK, PATCHED))
    forward = abidiff(stock, patched)
    assert forward.returncode == 0, forward.stdout
    assert "HYPRE_SetCycle" in abidiff(patched, stock).stdout


def test_a_program_that_was_built_on_stock_takes_the_fast_paths_by_the_library_path(tmp_path):
    """hypre's own driver reads its internal structs too."""
    source = [STOCK / "tree/src/test/struct.c", f"-I{STOCK}/include", "-DHAVE_CONFIG_H"]
    run("mpicc", "-std=gnu17", *source, f"-L{STOCK}/shared", "-lHYPRE", "-lm", "-o", tmp_path / "s")

    def solve(hypre, cycle):
        env = {
            "LD_LIBRARY_PATH": f"{hypre}/shared",
            "HYPRE_EP_REPORT": "1",
            "HYPRE_EP_CYCLE": cycle,
        }
        options = "-n 12 12 12 -P 2 1 1 -b 2 2 1 -solver 11"
        done = run("mpirun", "-np", 2, tmp_path / "s", *options.split(), env=env)
        figures = re.search(r"Iterations = (\d+)\s.*Residual Norm = (\S+)", done.stdout)
        return int(figures[1]), float(figures[2]), done.stderr

    iterations, residual, report = solve(STOCK, "stock")
    assert "hypre-ep" not in report
    same = solve(PATCHED, "stock")
    assert same[:2] == (iterations, pytest.approx(residual, rel=1e-4))
    assert "PFMG: fused cycle" in same[2]
    compact = solve(PATCHED, "compact")
    assert compact[0] < iterations
    assert compact[1] < 1e-6


@pytest.mark.release
def test_types_only_grow_at_the_end(tmp_path):
    env = {"HYPRE_TARBALL": str(TARBALL), "MAKEFLAGS": JOBS}
    for kind in ("stock", "patched"):
        options = ["CC=mpicc", "CFLAGS=-O0 -g", "--disable-fortran"]
        run(SCRIPTS / "build-hypre", "--also-shared", kind, tmp_path / kind, *options, env=env)
    libraries = [tmp_path / kind / "shared" / SONAME for kind in ("stock", "patched")]
    options = ["--leaf-changes-only", "--drop-private-types"]
    options += ["--headers-dir1", tmp_path / "stock/include"]
    options += ["--headers-dir2", tmp_path / "patched/include"]
    changes = abidiff(*libraries, *options).stdout
    assert "data member insertion" in changes
    assert not re.search("offset changed|deletion|data member change", changes), changes
    assert "0 Removed, 0 Changed" in changes.partition("functions summary")[2].partition("\n")[0]
    # It is thread-local now, and no header declares it.
    assert re.findall(r"\[C\] '(.*?)'", changes) == ["char hypre_printf_buffer[4096]"]
