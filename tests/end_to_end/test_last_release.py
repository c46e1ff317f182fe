# SPDX-License-Identifier: Apache-2.0 OR MIT
"""What was built on the last release, or stored by it, works with this one."""

import json
import shutil
import sys

import pytest
from helpers import BUILD, GIT, PATCHED, miniapp, run, unpack

RELEASE = "5792c37"
pytestmark = pytest.mark.skipif(
    not shutil.which("git") or run(*GIT, "cat-file", "-e", RELEASE, check=False).returncode != 0,
    reason="needs the project's git history",
)


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    run(*GIT, "archive", "-o", folder / "all.tar", RELEASE)
    run("tar", "-xf", "all.tar", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def old_headers(release):
    source = unpack(release / "hypre") / "src"
    run(release / "scripts/apply-patches", source.parent)
    folders = ("", "utilities", "multivector", "krylov", "struct_mv", "struct_ls", "ep/include")
    shutil.copy(PATCHED / "include/HYPRE_config.h", source)
    return [f"-I{source / folder}" for folder in folders]


@pytest.mark.parametrize("cycle", ["stock", "compact"])
@pytest.mark.parametrize(
    "line",
    [
        "mpicc examples/endpoints_openmp.c",
        "mpicc examples/parallel_for_openmp.c",
        "mpicxx -DOMPI_SKIP_MPICXX examples/endpoints_threads.cpp",
    ],
)
def test_its_examples_run_on_this_shared_library(release, old_headers, tmp_path, line, cycle):
    sources = [*line.split(), "examples/poisson.c", *old_headers, "-fopenmp"]
    library = [f"-L{PATCHED}/shared", f"-Wl,-rpath,{PATCHED}/shared", "-lHYPRE", "-lm"]
    run(*sources, *library, "-o", tmp_path / "a.out", cwd=release)
    env = {"OMP_NUM_THREADS": "2", "HYPRE_EP_CYCLE": cycle}
    assert ", 0 wrong cells" in run("mpirun", "-np", 2, tmp_path / "a.out", env=env).stdout


@pytest.mark.parametrize("name", ["workloads", "ladder"])
def test_its_result_files_load_whole(release, tmp_path, name):
    path = release / f"results/{name}.json"
    outputs = ["--csv", tmp_path / "out.csv", "--plot", tmp_path / "out.png"]
    table = run(sys.executable, BUILD / "hypre-compare", "report", path, *outputs).stdout
    entries = [
        one for each in json.loads(path.read_text())["comparisons"] for one in each["contenders"]
    ]
    for entry in entries:
        assert f"{entry['solve_speedup']['median']:.2f}x" in table
    rows = (tmp_path / "out.csv").read_text().splitlines()[1:]
    assert len(rows) == sum(len(entry["runs"]) for entry in entries) > 0


@pytest.mark.release
def test_its_miniapp_runs_on_this_library_and_has_no_key_that_this_one_lacks(release, old_headers):
    flags = run("pkg-config", "--cflags", "--libs", "pugixml", "hwloc").stdout.split()
    macros = ["-DOMPI_SKIP_MPICXX", '-DHYPRE_EP_VERSION="0"', '-DHYPRE_EP_FLAGS=""']
    sources = sorted(release.glob("miniapp/**/*.cpp"))
    link = [PATCHED / "lib/libHYPRE.a", *flags, "-o", release / "old"]
    run("mpicxx", "-std=c++17", f"-I{release}", *macros, *old_headers, *sources, *link)
    for name in ("elbow.ups", "furnace.ups", "input.xml"):
        arguments = [release / "examples/inputs" / name, "--endpoints", 2, "--timesteps", 1]
        old = json.loads(run("mpirun", "-np", 2, release / "old", *arguments, "--json", "-").stdout)
        new = miniapp(*arguments, processes=2)
        assert (old["correct"], new["correct"]) == (True, True)
        assert old.keys() <= new.keys()
        assert old["steps"][0].keys() <= new["steps"][0].keys()
