# SPDX-License-Identifier: Apache-2.0 OR MIT
"""The kernels as nvcc sees them, with barriers, shuffles and whole blocks, on host fibers."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import BUILD, CORES, PATCHED, PROGRAMS, fails, miniapp, run

FOLDER = PROGRAMS / "fiber_device"
OVERLAY = PATCHED / "tree/src"
DEVICE = {"HYPRE_EP_EMULATE_DEVICE": "staged", "HYPRE_EP_REPORT": "1"}


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    """The kernels' objects come before the library, and so replace its own."""
    folder = tmp_path_factory.mktemp("fibers")
    flags = ["-std=c++17", "-O1", "-fno-rtti", "-DOMPI_SKIP_MPICXX", "-DMPICH_SKIP_MPICXX"]
    flags += [f"-I{OVERLAY}", f"-I{PATCHED}/include", "-xc++"]

    def compile_one(source):
        target = folder / re.sub(r"\W", "_", str(source.relative_to(source.parents[2])))
        as_cuda = ["-include", FOLDER / "cuda.hpp"] * (source.suffix == ".cu")
        run("mpicxx", *flags, *as_cuda, "-c", source, "-o", f"{target}.o")
        return f"{target}.o"

    kernels = [path for path in (OVERLAY / "ep").rglob("*.cu") if "adapter" not in path.parts]
    own = [FOLDER / name for name in ("kernels.cu", "memory.cpp", "threads.cpp")]
    with ThreadPoolExecutor(CORES) as pool:
        main, *objects = pool.map(compile_one, own + kernels)
    names = re.findall(r"^WRAP\([^,]+, (\w+)", own[1].read_text(), re.MULTILINE)
    libraries = [PATCHED / "struct/libHYPRE.a", *(f"-Wl,--wrap={name}" for name in names)]
    run("mpicxx", main, *objects[:2], *libraries, "-o", folder / "kernels")
    application = [*(BUILD / "miniapp").rglob("hypre_miniapp-*.o"), BUILD / "miniapp/libminiapp.a"]
    libraries += run("pkg-config", "--libs", "pugixml", "hwloc").stdout.split()
    run("mpicxx", *objects, *application, *libraries, "-o", folder / "miniapp")
    return folder


def test_a_sum_over_many_blocks_is_exact(programs):
    expected = [sum(count * (count - 1) for count in (100000, 300)), 100300]
    assert list(map(int, run(programs / "kernels", "sum").stdout.split())) == expected


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        ("read-heap", "a kernel has touched the host's memory"),
        ("read-stack", "a kernel has touched the host's memory"),
        ("read-device", "the host has touched the device's memory"),
        ("diverge", "a barrier that others never reach"),
    ],
)
def test_a_mistake_is_caught(programs, mistake, words):
    assert words in fails(programs / "kernels", mistake)


@pytest.mark.parametrize(
    ("processes", "options"),
    [
        (1, "--problem plume"),
        (2, "--problem plume --relax_type 2 --precision single --periodic 1,0,0"),
        (1, "--problem plume --cycle compact --cells 40,36,24"),
        (2, "--problem furnace --cycle compact"),
        (2, "--problem drops --cycle compact"),
        (1, "--problem scaled --stencil full --solver gmres --cycle compact"),
        (2, "--problem plume --solver cbcg --preconditioner ilu --tolerance 1e-3"),
    ],
)
def test_the_solvers_give_the_hosts_answers(programs, processes, options):
    arguments = "--cells 24,20,16 --patches 2,2,1 --solver cg --preconditioner pfmg --timesteps 1"
    arguments = [*arguments.split(), "--tolerance", 1e-7, *options.split()]
    done = run(
        "mpirun", "-np", processes, programs / "miniapp", *arguments, "--json", "-", env=DEVICE
    )
    result, expected = json.loads(done.stdout), miniapp(*arguments, processes=processes)
    assert "on the device" in done.stderr
    assert result["correct"]
    assert result["iterations"] == pytest.approx(expected["iterations"], abs=1)
    norms = [one["steps"][0]["solution_norm"] for one in (result, expected)]
    assert norms[0] == pytest.approx(norms[1], rel=1e-3)
