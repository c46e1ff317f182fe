# SPDX-License-Identifier: Apache-2.0 OR MIT
"""The compact solver and the foundations, built with MPI alone, on each back end."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import CORES, PROGRAMS, ROOT, run

FOLDERS = ("runtime", "device", "loops", "grid", "halo", "compact")


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("alone")
    (folder / "ep").symlink_to(ROOT / "hypre-overlay")
    sources = [*(PROGRAMS / "compact_alone").iterdir(), ROOT / "shim/no_endpoints.cpp"]
    sources += [path for name in FOLDERS for path in (folder / "ep" / name).rglob("*.c[up]*")]
    flags = ["-std=c++17", "-fopenmp-simd", "-DOMPI_SKIP_MPICXX", "-DHYPRE_DEBUG", "-I.", "-xc++"]

    def compile_one(number):
        run("mpicxx", *flags, "-c", sources[number], "-o", f"{number}.o", cwd=folder)

    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(compile_one, range(len(sources))))
    run("mpicxx", "-pthread", *folder.glob("*.o"), "-o", folder / "alone")
    return folder / "alone"


@pytest.mark.parametrize("processes", [1, 2])
@pytest.mark.parametrize(("precision", "rounding"), [(["single"], 1e-5), ([], 1e-13)])
def test_every_back_end_cycles_as_the_reference_does_and_solves(
    program, processes, precision, rounding
):
    output = run("mpirun", "-np", processes, program, *precision).stdout
    lines = [line.split() for line in output.splitlines()]
    assert [line[1] for line in lines] == ["reference", "simd", "device"] * 11
    for problem, backend, iterations, residuals, residual, distance in lines:
        where = f"{problem} on {backend}"
        # A device's set-up may round a coefficient the other way.
        most = max(rounding, 1e-8) if backend == "device" else rounding
        assert float(distance) < most * (100 if "rough" in problem else 1), where
        assert float(residual) < 1e-10, where
        assert 4 <= int(iterations) <= (22 if "rough" in problem else 11), where
        assert 2 <= int(residuals) <= (4 if "rough" in problem else 3), where
