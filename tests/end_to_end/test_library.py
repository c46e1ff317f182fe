# SPDX-License-Identifier: Apache-2.0 OR MIT
"""The built library, as a C or Fortran program meets it."""

import platform
import re

import pytest
from helpers import BUILD, C_CALLER, PATCHED, PROGRAMS, fails, run

LINK = [f"-I{PATCHED}/include", f"-L{PATCHED}/lib", "-lHYPRE", "-lm"]


@pytest.fixture(scope="module")
def poisson(tmp_path_factory):
    program = tmp_path_factory.mktemp("c") / "poisson"
    run("mpicc", "-std=gnu99", "-pedantic-errors", *C_CALLER, "-o", program, *LINK)
    return program


def symbols(library, *options):
    return {
        line.split()[-1]
        for line in run("nm", "-g", *options, library).stdout.splitlines()
        if " " in line
    }


def test_every_symbol_of_stock_is_still_there_and_no_cxx_runtime_is_needed():
    defined = symbols(PATCHED / "lib/libHYPRE.a", "--defined-only")
    assert symbols(BUILD / "hypre/stock/lib/libHYPRE.a", "--defined-only") <= defined
    needed = symbols(PATCHED / "lib/libHYPRE.a", "--undefined-only") - defined
    assert [name for name in needed if name.startswith(("_Z", "__cxa", "__gxx"))] == []


def overlay_headers_of(file, source):
    named = re.findall(r'^#include "(ep/.*\.h)"', file.read_text(errors="replace"), re.MULTILINE)
    return set(named).union(*(overlay_headers_of(source / name, source) for name in named))


@pytest.mark.parametrize("name", ["utilities", "krylov", "struct_mv", "struct_ls", "parcsr_ls"])
def test_a_changed_header_of_the_overlay_rebuilds_the_files_of_hypre_that_include_it(name):
    source = (PATCHED / "tree/src").resolve()
    includers = {}
    for file in (source / name).glob("*.c"):
        for header in overlay_headers_of(file, source):
            includers.setdefault(header, set()).add(file.name)

    def rebuilt(*options):
        plan = run("make", "--dry-run", *options, cwd=source / name).stdout
        return set(re.findall(r" -c (\w+\.c)\b", plan))

    assert includers
    assert rebuilt() == set()
    for header, files in includers.items():
        assert files <= rebuilt(f"--assume-new={source / header}"), header


def test_every_public_struct_call_has_its_name_in_fortran():
    defined = symbols(PATCHED / "lib/libHYPRE.a", "--defined-only")
    headers = "".join(
        (PATCHED / f"include/HYPRE_struct_{part}.h").read_text() for part in ("mv", "ls")
    )
    public = set(re.findall(r"HYPRE_\w+", headers)) & defined
    assert len(public) > 200
    assert sorted(name for name in public if f"{name.lower()}_" not in defined) == []


def test_fortran_links_with_stocks_line(tmp_path):
    run("mpifort", PROGRAMS / "caller.f90", "-o", tmp_path / "poisson", *LINK)
    report = run(tmp_path / "poisson").stderr
    assert "HYPRE_SetPrecision takes double or single, not 'half'" in report
    assert "HYPRE_SetCycle takes stock or compact, not 'w'" in report
    assert "HYPRE_EP_MERGE_BOXES is 0" in report
    assert "HYPRE_EP_FUSED is 0" in report


def test_a_relinked_program_gets_merging_and_a_team_from_the_environment(poisson):
    switches = {"HYPRE_EP_REPORT": "1", "HYPRE_EP_TEAM_SIZE": "2"}
    assert "merged 12 boxes into 1" in run(poisson, env=switches).stderr
    assert (
        "HYPRE_EP_MERGE_BOXES is 0"
        in run(poisson, env=switches | {"HYPRE_EP_MERGE_BOXES": "0"}).stderr
    )
    assert run(poisson).stderr == ""


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("TEAM_SIZE", "0"),
        ("TEAM_SIZE", "2x"),
        ("MERGE_BOXES", "yes"),
        ("REPORT", "%n"),
        ("CAPTURE_SOLVES", "3-1"),
        ("FUSED", "2"),
        ("HUGE_PAGES", "never"),
        ("CYCLE", "w"),
        ("PRECISION", "half"),
        ("PROGRESS", "serialized"),
        ("WAIT_SECONDS", "-1"),
        ("OVERLAP", "1"),
        ("GATHER_CELLS", "4097"),
        ("GATHER_RANKS", "1"),
    ],
)
def test_a_bad_variable_is_named(poisson, name, value):
    assert f"HYPRE_EP_{name} is '{value}'" in fails(
        poisson, "endpoints", env={f"HYPRE_EP_{name}": value}
    )


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("HYPRE_EP_TEAMSIZE", "HYPRE_EP_TEAM_SIZE"),
        ("HYPRE_EP_GATHER_CELL", "HYPRE_EP_GATHER_CELLS"),
        ("hypre_ep_fused", "HYPRE_EP_FUSED"),
        ("HYPRE_EP_%s%n", "HYPRE_EP_FUSED"),
    ],
)
def test_an_unknown_variable_gets_one_warning_with_the_nearest_name(poisson, typed, meant):
    (line,) = run("mpirun", "-np", 2, poisson, "endpoints", env={typed: "2"}).stderr.splitlines()
    assert f"warning: {typed} is not a known variable" in line
    assert line.endswith(f"the nearest is {meant}")


def test_a_message_past_mpis_limit_is_refused(tmp_path):
    run("mpicc", PROGRAMS / "long_message.c", "-o", tmp_path / "long", *LINK)
    assert "would exceed MPI's limit" in fails("mpirun", "-np", 2, tmp_path / "long")


def test_endpoints_work_at_the_serialized_level(poisson):
    run("mpirun", "-np", 3, poisson, "endpoints")


def test_too_low_a_thread_level_is_named_unless_there_is_one_process(poisson):
    assert "MPI_THREAD_FUNNELED" in fails("mpirun", "-np", 2, poisson, "funneled")
    run(poisson, "funneled")


@pytest.mark.skipif(platform.machine() != "x86_64", reason="reads x86 assembly")
@pytest.mark.parametrize("level", ["-O2", pytest.param("-O3", marks=pytest.mark.release)])
@pytest.mark.parametrize(
    ("file", "loops"),
    [
        ("struct_mv/struct_axpy.c", 1),
        ("struct_mv/struct_innerprod.c", 1),
        ("struct_mv/struct_matvec.c", 21),
        ("struct_ls/point_relax.c", 14),
        ("struct_ls/red_black_gs.c", 4),
    ],
)
def test_loops_vectorise(tmp_path, level, file, loops):
    source = PATCHED / "tree/src" / file
    recipe = run(
        "make", "-n", "-W", source.name, source.with_suffix(".obj").name, cwd=source.parent
    ).stdout
    compile_line = next(
        line for line in recipe.splitlines() if "-DHYPRE_EP_LOOPS" in line
    ).partition(" -MF ")[0]
    compile_line = re.sub(r" -(O\S*|march=\S+|MMD|MP)", "", compile_line)
    assembly = run(
        "sh", "-c", f"{compile_line} {level} -S {source.name} -o -", cwd=source.parent
    ).stdout
    functions = re.split(r"\n\s*\.cfi_startproc", assembly)
    assert sum(bool(re.search(r"\b(mul|div)pd\b", function)) for function in functions) >= loops


@pytest.mark.release
@pytest.mark.skipif(platform.machine() != "x86_64", reason="compiles for x86, and across to Arm")
@pytest.mark.parametrize(
    ("compiler", "instruction"),
    [
        ("g++ -march=x86-64-v3", r"vfmadd\d+p[sd]\s.*%ymm"),
        ("g++ -march=x86-64-v4", r"vfmadd\d+p[sd]\s.*%zmm"),
        ("aarch64-linux-gnu-g++", r"fmla\s+v\d+\.(4s|2d)"),
    ],
)
def test_the_fused_stencils_vectorise(compiler, instruction):
    source = PATCHED / "tree/src"
    folders = [source, PATCHED / "include", source / "struct_ls"]
    folders += run("mpicc", "--showme:incdirs").stdout.split()
    assembly = run(
        *compiler.split(),
        *["-O2", "-std=gnu++17", "-fopenmp-simd", "-DOMPI_SKIP_MPICXX", "-S", "-o", "-"],
        *(f"-I{folder}" for folder in folders),
        source / "ep/fused/pfmg/host/v_cycle.cpp",
    ).stdout
    sweeps = re.findall(r"^_Z\w*PlaneStencil\w*5sweep\S*:$.*?\.cfi_endproc", assembly, re.M | re.S)
    assert len(sweeps) >= 6  # residual, Jacobi and Gauss-Seidel, in both precisions
    assert all(re.search(instruction, sweep) for sweep in sweeps)
