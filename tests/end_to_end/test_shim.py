# SPDX-License-Identifier: Apache-2.0 OR MIT
"""The shim, in front of hypre as Debian and conda-forge ship it, and of other builds."""

import functools
import json
import re
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import pytest
from builds import DRIVERS, OTHER_BUILDS, SUPPORT, convergence
from helpers import BUILD, CORES, EXAMPLES, PATCHED, PROGRAMS, ROOT, SCRIPTS, fails, miniapp, run

CALLER = [PROGRAMS / "shim/caller.c", EXAMPLES / "poisson.c"]
COMPACT = ": compact cycle on"
SMALL = ["--cells", "32,32,32", "--patches", "2,2,2", "--problem", "plume", "--json", "-"]
STOCK = BUILD / "hypre/stock"


@dataclass(frozen=True)
class Hypre:
    """An installed hypre, with the shim and programs that are built for it."""

    scratch: Path
    prefix: Path
    headers: Path
    libraries: tuple
    mpi: str = ""  # the suffix of its programs

    @functools.cache  # noqa: B019 (it lasts as long as the module)
    def shim(self):
        env = {"CFLAGS": "-O1", "MPICC": f"mpicc{self.mpi}"}
        run(SCRIPTS / "build-shim", self.prefix, self.scratch / "the shim", env=env)
        (self.scratch / "shim").symlink_to("the shim")  # the loader splits its list at spaces
        return self.scratch / "shim/libhypre-ep-shim.so"

    def link(self, name, *sources, compiler="mpicc"):
        command = [f"{compiler}{self.mpi}", f"-I{self.headers}", *sources]
        run(*command, *self.libraries, "-lm", "-o", self.scratch / name)
        return self.scratch / name

    @functools.cache  # noqa: B019
    def program(self, name):
        if name == "caller":
            return self.link(name, *CALLER)
        if name == "miniapp":
            paths = [f"PEER_PROGRAM={self.scratch}/{name}", f"PEER_LIBS={' '.join(self.libraries)}"]
            run("make", "peer", f"PEER={self.prefix}", *paths, "CXXFLAGS=-O0", cwd=BUILD)
            return self.scratch / name
        sources = [SUPPORT / f"{part}.cpp" for part in ("caller", "problem", "trial")]
        options = ["-O1", f"-I{ROOT}", f"-I{self.headers}", "-DCALLER=stock", "-DCALLS_STOCK"]
        options += ["-DOMPI_SKIP_MPICXX", "-DMPICH_SKIP_MPICXX", "-std=c++17"]

        def compile_one(source):
            target = self.scratch / f"{source.stem}.o"
            run(f"mpicxx{self.mpi}", *options, "-c", source, "-o", target)
            return target

        with ThreadPoolExecutor(CORES) as pool:
            objects = pool.map(compile_one, [*sources, PROGRAMS / f"shim/{name}.cpp"])
        return self.link(name, *objects, compiler="mpicxx")

    def command(self, processes, program, *arguments, shim=None, **switches):
        variables = [
            f"HYPRE_EP_{name}={value}" for name, value in ({"REPORT": 1} | switches).items()
        ]
        preload = f"LD_PRELOAD={self.shim() if shim is None else shim}"
        program = self.program(program) if isinstance(program, str) else program
        return [
            f"mpirun{self.mpi}",
            "-np",
            processes,
            "env",
            preload,
            *variables,
            program,
            *arguments,
        ]

    def run(self, *arguments, **options):
        return run(*self.command(*arguments, **options), timeout=600)


def from_conda_forge(tmp_path_factory, build, mpi=""):
    """Without its dependencies, so that it runs on this machine's MPI."""
    prefix = OTHER_BUILDS / f"conda-{build}"
    if not (prefix / "lib/libHYPRE.so").exists():
        if shutil.which("micromamba") is None:
            pytest.skip("conda-forge's hypre needs micromamba")
        shutil.rmtree(prefix, ignore_errors=True)
        options = ["-y", "--no-deps", "--override-channels", "-c", "conda-forge", "-p", prefix]
        if run("micromamba", "create", *options, f"hypre=3.2.0={build}", check=False).returncode:
            pytest.skip("conda-forge's hypre could not be installed")
        if mpi:  # Debian gives MPICH's library another name
            (prefix / "lib/libmpi.so.12").symlink_to(
                next(Path("/usr/lib").glob("*/libmpich.so.12"))
            )
    libraries = (f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-lHYPRE")
    return Hypre(tmp_path_factory.mktemp("conda"), prefix, prefix / "include", libraries, mpi)


def from_debian(tmp_path_factory, suffix=""):
    headers = Path(f"/usr/include/hypre{suffix}")
    if not headers.exists():
        pytest.skip(f"Debian's libhypre{suffix}-dev is not installed")
    prefix = headers if suffix else Path("/usr")
    return Hypre(tmp_path_factory.mktemp("debian"), prefix, headers, (f"-lHYPRE{suffix}",))


@pytest.fixture(scope="module")
def debian(tmp_path_factory):
    return from_debian(tmp_path_factory)


@pytest.fixture(scope="module")
def conda(tmp_path_factory):
    return from_conda_forge(tmp_path_factory, "h8e62dd2_0")


@pytest.fixture(scope="module")
def conda_on_mpich(tmp_path_factory):
    return from_conda_forge(tmp_path_factory, "h158544c_0", ".mpich")


@pytest.fixture(scope="module")
def wide(tmp_path_factory):
    return from_debian(tmp_path_factory, "64")


@pytest.fixture(params=["debian", "conda"])
def hypre(request):
    return request.getfixturevalue(request.param)


def run_trials(hypre, processes, mode, seeds, **options):
    """By seed, without those that end the job. The residuals are in units of the tolerance."""
    names = ["error", "iterations", "limit", "truth", "reported", "shown", "rewrites"]
    trials, left, report = {}, list(seeds), ""
    while left:
        done = run(*hypre.command(processes, "trials", mode, *left, **options), check=False)
        report += done.stderr
        for line in done.stdout.splitlines():
            if line.startswith("trial\t"):
                *figures, text = line.split("\t")[1:]
                trials[left.pop(0)] = dict(zip(names, map(float, figures)), text=text)
        left = left[1:]
    return trials, report


def is_solved(trial):
    return trial["error"] == 0 and trial["iterations"] < trial["limit"] and trial["truth"] < 2


def check_trials(hypre, seeds):
    """hypre runs on one rank, where it has fewer faults. A failure counts unless it has it too."""
    stock = run_trials(hypre, 1, "once", seeds, shim="")[0]
    solved = [seed for seed, trial in stock.items() if is_solved(trial)]
    shimmed, report = run_trials(hypre, 4, "rewrite", solved)
    by_compact = []
    for seed in solved:
        theirs, ours = stock[seed], shimmed.get(seed)
        if ours and ours["error"] == 0 and ours["truth"] < 2:
            assert not ours["shown"] > 2, ours
            by_compact += [ours] * (ours["iterations"] != theirs["iterations"])
            continue
        theirs = run_trials(hypre, 4, "once", [seed], shim="")[0].get(seed)
        if not theirs or not is_solved(theirs):
            continue
        assert ours, theirs
        # In a loop that is not its own, the cycle may need more iterations than stock's.
        assert re.search(r"wrapped 1|cycles 3|solver 9 ", ours["text"]), (theirs, ours)
        assert ours["iterations"] == ours["limit"] < 2 * theirs["iterations"] + 10, (theirs, ours)
        assert ours["reported"] >= 1
    assert COMPACT in report
    assert len(by_compact) > len(seeds) / 4
    assert any(trial["rewrites"] for trial in by_compact)
    assert any(trial["shown"] == pytest.approx(trial["truth"], rel=1e-3) for trial in by_compact)


def test_it_solves_the_random_trials_that_hypre_solves(hypre):
    check_trials(hypre, range(80))


@pytest.mark.release
def test_it_solves_more_of_them(hypre):
    check_trials(hypre, range(80, 600))


def test_the_stock_cycle_passes_everything_through(hypre):
    passed, report = run_trials(hypre, 1, "once", range(10), CYCLE="stock")
    assert len(passed) > 5
    assert str(passed) == str(run_trials(hypre, 1, "once", range(10), shim="")[0])
    assert "hypre-ep" not in report


@pytest.mark.parametrize(
    "options",
    [
        "--solver cg --preconditioner pfmg",
        "--solver pfmg --setupFrequency 0",
        "--solver gmres --preconditioner smg",
    ],
)
def test_the_miniapp_gets_right_answers_from_the_compact_cycle(hypre, options):
    done = hypre.run(2, "miniapp", *SMALL, "--timesteps", 3, *options.split())
    result = json.loads(done.stdout)
    assert result["true_residual"] < 1e-10
    assert all(0 < step["iterations"] <= 8 for step in result["steps"])
    assert COMPACT in done.stderr
    assert "not the compact cycle" not in done.stderr


def test_unusual_orders_of_calls(hypre):
    checked = ["--error-exitcode=9", "--undef-value-errors=no", "-q", hypre.program("sequences")]
    done = hypre.run(1, Path("valgrind"), *checked)
    assert done.stdout.split()[1::2] == ["holds"] * 5
    assert "would not meet the tolerance" in done.stderr


def test_a_fortran_caller_gets_it_too(hypre):
    program = hypre.link("fortran", PROGRAMS / "shim/caller.f90", compiler="mpifort")
    assert "GMRES: conjugate gradients" in hypre.run(1, program).stderr


@pytest.mark.parametrize(
    ("options", "cycle"),
    [
        ("--solver cg --preconditioner pfmg", "compact"),
        ("--solver bicgstab --preconditioner jacobi", "stock"),
    ],
)
def test_a_capture_replays_with_the_same_iterations(hypre, tmp_path, options, cycle):
    arguments = [*SMALL, "--timesteps", 1, "--maxiterations", 500, *options.split()]
    done = hypre.run(2, "miniapp", *arguments, CAPTURE=tmp_path, REPORT="summary")
    taken = json.loads(done.stdout)
    replay = miniapp(tmp_path, "--cycle", cycle, processes=2)
    assert replay["captured_iterations"] == taken["iterations"]
    assert replay["iterations"] == pytest.approx(taken["iterations"], rel=0.1)
    assert replay["steps"][0]["solution_norm"] == pytest.approx(taken["steps"][0]["solution_norm"])
    assert re.search(rf"^  \w+ with \w+ +1 +{taken['iterations']} ", done.stderr, re.MULTILINE)


def test_it_finds_a_hypre_that_python_opens_later(debian):
    library = debian.link("caller.so", "-shared", "-fPIC", *CALLER)
    script = f"import ctypes, sys; sys.exit(ctypes.CDLL('{library}').main(0, None))"
    assert COMPACT in debian.run(2, Path(sys.executable), "-c", script).stderr


def test_without_hypre_it_does_nothing_and_loads_nothing(debian):
    done = run("cat", "/proc/self/maps", env={"LD_PRELOAD": str(debian.shim())})
    assert "libhypre-ep-shim" in done.stdout
    assert not re.search(r"libmpi|libHYPRE|libstdc", done.stdout)
    assert done.stderr == ""


def test_in_front_of_the_patched_library_it_does_nothing(hypre, tmp_path):
    libraries = (f"-L{PATCHED}/shared", f"-Wl,-rpath,{PATCHED}/shared", "-lHYPRE")
    patched = Hypre(tmp_path, PATCHED, PATCHED / "include", libraries)
    report = patched.run(2, "caller", shim=hypre.shim()).stderr
    assert "fused" in report
    assert report == patched.run(2, "caller", shim="").stderr


@pytest.mark.parametrize(
    ("built", "loaded", "words"),
    [
        ("debian", "conda", "with release 2.x, but this program's has release 3.x"),
        ("conda", "debian", "with release 3.x, but this program's has release 2.x"),
        ("debian", "wide", "with 32-bit integers, but this program's has 64-bit integers"),
        ("conda", "conda_on_mpich", "with Open MPI, but this program's has MPICH"),
    ],
)
def test_it_stops_a_program_with_another_hypre(request, built, loaded, words):
    shim = request.getfixturevalue(built).shim()
    assert words in fails(
        request.getfixturevalue(loaded).program("caller"), env={"LD_PRELOAD": str(shim)}
    )


@pytest.mark.parametrize(
    ("config", "words"),
    [(None, "there is no hypre under"), ("2.11.2", "is release 2.11.2; the shim needs")],
)
def test_the_script_names_what_it_cannot_use(tmp_path, config, words):
    if config:
        (tmp_path / "HYPRE_struct_ls.h").touch()
        (tmp_path / "HYPRE_config.h").write_text(f'#define HYPRE_RELEASE_VERSION "{config}"\r\n')
    assert words in fails(SCRIPTS / "build-shim", tmp_path, tmp_path / "shim")
    assert not (tmp_path / "shim").exists()


def test_a_failed_build_leaves_nothing(debian, tmp_path):
    assert "the build failed" in fails(
        SCRIPTS / "build-shim", "/usr", tmp_path, env={"MPICC": "false"}
    )
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("macro", ["HYPRE_SINGLE", "HYPRE_USING_CUDA"])
def test_other_precisions_and_devices_are_left_to_hypre(debian, tmp_path, macro):
    (tmp_path / "HYPRE_struct_ls.h").touch()
    (tmp_path / "HYPRE_config.h").write_text(
        f'#define HYPRE_RELEASE_VERSION "2.26.0"\n#define {macro} 1\n'
    )
    assert macro in run(SCRIPTS / "build-shim", tmp_path, tmp_path).stderr
    assert debian.run(1, "caller", shim=tmp_path / "libhypre-ep-shim.so").stderr == ""


@pytest.mark.release
@pytest.mark.parametrize("name", ["wide", "conda_on_mpich"])
def test_other_integers_and_mpis(request, name):
    hypre = request.getfixturevalue(name)
    assert COMPACT in hypre.run(2, "caller").stderr


@pytest.mark.release
def test_the_script_refuses_another_mpi_than_hypres(conda_on_mpich, tmp_path):
    env = {"CFLAGS": "-O1"}
    assert "MPICC can name" in fails(
        SCRIPTS / "build-shim", conda_on_mpich.prefix, tmp_path, env=env
    )


@pytest.fixture(scope="module")
def static(tmp_path_factory):
    return Hypre(
        tmp_path_factory.mktemp("static"), STOCK, STOCK / "include", (STOCK / "lib/libHYPRE.a",)
    )


@pytest.mark.release
@pytest.mark.parametrize("compiler", ["mpicc", "mpifort"])
def test_a_static_hypre_in_either_order(static, compiler):
    flags, sources = f"@{static.shim().with_name('link-flags')}", CALLER
    if compiler == "mpifort":
        sources = [PROGRAMS / "shim/caller.f90"]
    for order in ([flags], [*static.libraries, flags, "-Wl,--start-group", "-Wl,--end-group"]):
        command = [compiler, f"-I{static.headers}", *sources, *order]
        run(
            *command,
            *(static.libraries if len(order) == 1 else []),
            "-lm",
            "-o",
            static.scratch / "a",
        )
        assert COMPACT in static.run(1, static.scratch / "a", shim="").stderr


@pytest.mark.release
@pytest.mark.parametrize(
    "line",
    [
        "ij -solver 1",
        "ij -solver 3",
        "sstruct -in sstruct.in.default -solver 11",
        "sstruct -in sstruct.in.cube -solver 201",
    ],
)
def test_parcsr_and_sstruct_are_untouched(static, line):
    name, *arguments = line.split()
    outputs = []
    for flags in ([], [f"@{static.shim().with_name('link-flags')}"]):
        program = static.link(name, DRIVERS / f"{name}.c", "-DHYPRE_TIMING", *flags)
        outputs.append(
            run(*static.command(1, program, *arguments, shim=""), cwd=DRIVERS / "TEST_sstruct")
        )
    assert convergence(outputs[0].stdout) == convergence(outputs[1].stdout)
    assert COMPACT not in outputs[1].stderr
