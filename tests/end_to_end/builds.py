# SPDX-License-Identifier: Apache-2.0 OR MIT
"""Patched hypre under one MPI or none, and the test programs that are built on it."""

import functools
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from helpers import CORES, EXAMPLES, JOBS, PATCHED, PROGRAMS, ROOT, SCRIPTS, run, unpack

DRIVERS = PATCHED / "tree/src/test"
GAMES = sorted((PROGRAMS / "games").glob("*.cpp"))


@dataclass(frozen=True)
class Build:
    """`flags` apply to hypre and programs alike. Without a launcher there is no MPI."""

    scratch: Path
    hypre: Path = PATCHED
    cc: str = "mpicc"
    launcher: str = "mpirun"
    flags: tuple = ()

    def make_hypre(self):
        arguments = [f"CC={self.cc}", f"CFLAGS={' '.join(self.flags)}", "--disable-fortran"]
        run(SCRIPTS / "build-hypre", "patched", self.hypre, *arguments, env={"MAKEFLAGS": JOBS})
        return self

    def make_hypre_without_mpi(self):
        """By CMake, so that CI tries both of hypre's builds."""
        tree, build = unpack(self.scratch / "tree"), self.scratch / "cmake"
        run(SCRIPTS / "apply-patches", tree)
        options = ["-DHYPRE_WITH_MPI=OFF", "-DCMAKE_BUILD_TYPE=None", "-DCMAKE_INSTALL_LIBDIR=lib"]
        options += [
            f"-DCMAKE_C_FLAGS={' '.join(self.flags)}",
            f"-DCMAKE_INSTALL_PREFIX={self.hypre}",
        ]
        run("cmake", "-S", tree / "src", "-B", build, *options, env={"CC": self.cc})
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
        libraries = [f"-L{self.hypre}/lib", "-lHYPRE", "-lstdc++", "-lm"]
        run(self.cc, *self.flags, *options, *objects, "-o", self.scratch / name, *libraries)
        return self.scratch / name

    @functools.cache  # noqa: B019 (a build lasts as long as its test module)
    def program(self, name):
        if name == "scenarios":
            return self.link(name, [PROGRAMS / "scenarios.cpp", EXAMPLES / "poisson.c"])
        if name == "unit-tests":
            folders = [
                ROOT / "tests" / folder for folder in ("device", "endpoints", "solvers", "support")
            ]
            sources = [source for folder in folders for source in folder.glob("*.cpp")]
            wraps = "-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free"
            options = [f"-I{ROOT}", f"-I{self.hypre}/tree/src", "-DCALLER=patched", wraps]
            return self.link(name, sources, options=options)
        if name == "slabs":
            return self.link(name, [], [PROGRAMS / "slabs.cpp"], options=[f"-I{ROOT}"])
        if name.endswith("games"):
            watch = [PROGRAMS / "watched_mpi.c"] if name == "watched-games" else []
            return self.link(name, watch, GAMES)
        return self.link(name, [], [DRIVERS / f"{name}.c"])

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
