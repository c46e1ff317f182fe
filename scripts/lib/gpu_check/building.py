# SPDX-License-Identifier: Apache-2.0 OR MIT
"""Builds the baseline and patched hypre for this machine's GPU, and the driver on each."""

from __future__ import annotations

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from ..figures import CheckError, Json
from .commands import output_of

ROOT = Path(__file__).resolve().parents[3]
CORES = len(os.sched_getaffinity(0))
LAUNCHERS = ["cudaLaunchKernel", "__cudaLaunchKernel", "cudaGraphLaunch"]
SOURCES = [
    ROOT / "tests/programs/gpu_solve.cpp",
    *(
        ROOT / f"miniapp/{name}.cpp"
        for name in (
            "geometry/grid",
            "input/grid_check",
            "input/parameters",
            "input/text",
            "layout/assignment",
            "problem/density",
            "problem/media",
            "problem/model",
            "problem/source",
            "problem/weights",
            "run/captured_settings",
            "run/gpu",
            "run/linear_system",
            "run/solver",
        )
    ),
]


@dataclass(frozen=True)
class Hypre:
    """A folder that scripts/build-hypre has filled, or `link_programs`."""

    folder: Path

    def defines(self, macro: str) -> bool:
        header = self.folder / "include/HYPRE_config.h"
        if not header.is_file():
            raise CheckError(f"{self.folder} holds no built hypre")
        return f"\n#define {macro} " in header.read_text()

    def link_driver(self, program: Path) -> None:
        flags = ["-std=c++17", "-O1", "-pthread", "-DOMPI_SKIP_MPICXX", "-DMPICH_SKIP_MPICXX"]
        flags += [f"-I{ROOT}", f"-I{self.folder}/include"]
        libraries = [f"{self.folder}/struct/libHYPRE.a"]
        if self.defines("HYPRE_USING_CUDA"):
            home = cuda_home()
            flags.append(f"-I{home}/include")
            libraries += [f"-L{home}/lib64", f"-Wl,-rpath,{home}/lib64", "-lcudart", "-ldl"]
            libraries += [
                f"-l{name}"
                for name in ("curand", "cusparse", "cublas")
                if self.defines(f"HYPRE_USING_{name.upper()}")
            ]
            libraries += [f"-Wl,--wrap={name}" for name in LAUNCHERS]
        compiler = "c++" if self.defines("HYPRE_SEQUENTIAL") else "mpicxx"
        output_of([compiler, *flags, *map(str, SOURCES), "-o", str(program), *libraries], {})


def cuda_home() -> Path:
    nvcc = shutil.which("nvcc")
    home = Path(os.environ.get("CUDA_HOME") or Path(nvcc or "/usr/local/cuda/bin/nvcc").parents[1])
    if not (home / "bin/nvcc").is_file():
        raise CheckError(f"there is no bin/nvcc in {home}; put nvcc on PATH, or set CUDA_HOME")
    return home


def first_gpu() -> Json:
    fields = ["name", "compute_cap", "driver_version"]
    try:
        lines, _ = output_of(
            ["nvidia-smi", f"--query-gpu={','.join(fields)}", "--format=csv,noheader"], {}
        )
    except CheckError as error:
        raise CheckError(f"there is no GPU: {error}") from error
    return dict(zip(fields, lines.partition("\n")[0].split(", ")))


def build_hypre(folder: Path, arch: str, with_mpi: bool) -> None:
    tarball = output_of([f"{ROOT}/scripts/fetch-hypre"], {})[0].strip()
    arguments = [
        f"--with-cuda-home={cuda_home()}",
        f"--with-gpu-arch={arch}",
        *["--disable-cusparse", "--disable-cublas", "--disable-fortran"],
        *(["CC=mpicc", "CXX=mpicxx"] if with_mpi else ["--without-MPI"]),
    ]

    def build(kind: str, name: str) -> None:
        command = [f"{ROOT}/scripts/build-hypre", "--struct-only", kind, str(folder / name)]
        output_of(command + arguments, {"HYPRE_TARBALL": tarball, "MAKEFLAGS": f"-j{CORES}"})

    with ThreadPoolExecutor() as pool:
        list(pool.map(build, ["gpu-baseline", "patched"], ["stock", "patched"]))


def link_programs(builds: Path, programs: Path) -> None:
    """The header comes last, and tells another machine how they were built."""
    try:
        (programs / "include").mkdir(parents=True, exist_ok=True)
        with ThreadPoolExecutor() as pool:
            list(
                pool.map(
                    lambda name: Hypre(builds / name).link_driver(programs / name),
                    ["stock", "patched"],
                )
            )
        shutil.copy(builds / "patched/include/HYPRE_config.h", programs / "include")
    except OSError as error:
        raise CheckError(f"cannot write {programs}: {error.strerror}") from error
