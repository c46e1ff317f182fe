# SPDX-License-Identifier: Apache-2.0 OR MIT
"""Patched hypre under one MPI or none, and the test programs that are built on it."""

import functools
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from helpers import BUILD, CORES, EXAMPLES, JOBS, PATCHED, PROGRAMS, ROOT, SCRIPTS, run, unpack

DRIVERS = PATCHED / "tree/src/test"
SUPPORT = ROOT / "tests/support"
# These last, so that a second run compiles only what has changed.
OTHER_BUILDS = BUILD / "other-builds"
GAMES = sorted((PROGRAMS / "games").glob("*.cpp"))


@dataclass(frozen=True)
class Build:
    """`flags` apply to hypre and programs alike. Without a launcher there is no MPI."""

    scratch: Path
    hypre: Path = PATCHED
    cc: str = "mpicc"
    launcher: str = "mpirun"
    flags: tuple = ()
    library: str = "lib"

    def make_hypre(self, *extent):
        arguments = [f"CC={self.cc}", f"CFLAGS={' '.join(self.flags)}", "--disable-fortran"]
        command = [SCRIPTS / "build-hypre", *extent, "patched", self.hypre, *arguments]
        run(*command, env={"MAKEFLAGS": JOBS})
        return self

    def make_hypre_without_mpi(self):
        """By CMake, so that the tests try both of hypre's builds."""
        tree, build = self.hypre / "tree", self.hypre / "cmake"
        header = self.hypre / "precompiled.hpp"
        if not build.exists():
            shutil.rmtree(self.hypre, ignore_errors=True)
            unpack(tree)
            header.write_text("#include <algorithm>\n#include <atomic>\n#include <cmath>\n")
            overlay_flags = ["-std=gnu++17", "-fno-exceptions", "-fno-rtti", "-fopenmp-simd"]
            run("c++", *self.flags, *overlay_flags, "-c", header)
        run(SCRIPTS / "apply-patches", tree)
        options = ["-DHYPRE_WITH_MPI=OFF", "-DCMAKE_BUILD_TYPE=None", "-DCMAKE_INSTALL_LIBDIR=lib"]
        options += [
            f"-DCMAKE_C_FLAGS={' '.join(self.flags)}",
            f"-DCMAKE_INSTALL_PREFIX={self.hypre}",
        ]
        compilers = {"CC": self.cc, "CXX": f"c++ -include {header}"}
        run("cmake", "-S", tree / "src", "-B", build, *options, env=compilers)
        run("cmake", "--build", build, JOBS, "--target", "install")
        return self

    def link(self, name, sources, as_ranks=(), options=()):
        """The sources in `as_ranks` hold a main that runs once for each rank."""

        def compile_one(source):
            rank_options = ["-include", PROGRAMS / "threads_as_ranks.h"]
            target = self.scratch / f"{name}-{source.stem}.o"
            run(
                *[
                    self.cc,
                    *self.flags,
                    *options,
                    "-DHYPRE_TIMING",
                    "-DOMPI_SKIP_MPICXX",
                    "-DMPICH_SKIP_MPICXX",
                ],
                *(rank_options if source in as_ranks else []),
                *[f"-I{self.hypre}/include", "-c", source, "-o", target],
            )
            return target

        host = [PROGRAMS / "threads_as_ranks.c"] if as_ranks else []
        with ThreadPoolExecutor(CORES) as pool:
            objects = list(pool.map(compile_one, [*as_ranks, *sources, *host]))
        libraries = [f"-L{self.hypre / self.library}", "-lHYPRE", "-lstdc++", "-lm"]
        run(self.cc, *self.flags, *options, *objects, "-o", self.scratch / name, *libraries)
        return self.scratch / name

    @functools.cache  # noqa: B019 (a build lasts as long as its test module)
    def program(self, name):
        if name == "scenarios":
            return self.link(name, [PROGRAMS / "scenarios.cpp", EXAMPLES / "poisson.c"])
        if name == "unit-tests":
            folders = [ROOT / "tests" / folder for folder in ("device", "endpoints", "solvers")]
            sources = [source for folder in (*folders, SUPPORT) for source in folder.glob("*.cpp")]
            sources.remove(SUPPORT / "mended_stock.cpp")
            wraps = "-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free"
            wraps += ",--defsym=_ZN5stock5solveERK7Problemi=0"  # for the cases tagged [stock]
            options = [f"-I{ROOT}", f"-I{self.hypre}/tree/src", "-DCALLER=patched", wraps]
            return self.link(name, sources, options=options)
        if name == "trials":
            sources = [SUPPORT / f"{part}.cpp" for part in ("caller", "problem", "trial")]
            options = [f"-I{ROOT}", "-DCALLER=patched"]
            return self.link(name, sources, [PROGRAMS / "trials.cpp"], options)
        if name == "slabs":
            return self.link(name, [], [PROGRAMS / "slabs.cpp"], options=[f"-I{ROOT}"])
        if name.endswith("games"):
            watch = [PROGRAMS / "watched_mpi.c"] if name == "watched-games" else []
            return self.link(name, watch, GAMES)
        # The Struct driver's eigensolver, which no test asks for, needs LAPACK.
        unlinked = ["-Wl,--defsym=hypre_dsygv=0,--defsym=hypre_dpotrf=0"] * (self.library != "lib")
        return self.link(name, [], [DRIVERS / f"{name}.c"], unlinked)

    def command(self, processes, line):
        name, *arguments = line.split()
        launch = [self.launcher, "-np", processes] if self.launcher else []
        return [*launch, self.program(name), *arguments]

    def on_processes(self, processes, line, env=None):
        command = self.command(processes, line)
        return run(*command, env=env, cwd=DRIVERS / "TEST_sstruct", timeout=600)

    def on_endpoints(self, layout, line, env=None):
        endpoints = {"ENDPOINTS": ",".join(map(str, layout))}
        return self.on_processes(len(layout), line, endpoints | (env or {}))


def convergence(output):
    """The iteration counts and residuals that one of hypre's drivers printed."""
    figures = re.findall(r"(?:Iterations|Final .*Residual Norm) *= *(\S+)", output)
    assert figures, output
    return [float(figure) for figure in figures]
