# SPDX-License-Identifier: Apache-2.0 OR MIT
"""The patched tree under hypre's own builds. Most are unoptimised, to be quick."""

import os

import pytest
from helpers import C_CALLER, JOBS, PROGRAMS, SCRIPTS, run, unpack

pytestmark = pytest.mark.release


@pytest.fixture
def compiler(request, monkeypatch):
    """Open MPI's wrappers take it from the environment."""
    monkeypatch.setenv("OMPI_CC", request.param)
    monkeypatch.setenv("OMPI_CXX", {"gcc": "g++", "clang": "clang++"}[request.param])
    return request.param


@pytest.fixture
def source(tmp_path):
    run(SCRIPTS / "apply-patches", unpack(tmp_path / "hypre"))
    return tmp_path / "hypre/src"


def check_callers(prefix, compiler="mpicc", flags=(), fortran=False):
    library = next(prefix.glob("lib*"))
    link = [
        f"-I{prefix}/include",
        f"-L{library}",
        f"-Wl,-rpath,{library}",
        "-lHYPRE",
        "-lm",
        *flags,
    ]
    launcher = ["mpirun", "-np", 2] if compiler == "mpicc" else []
    run(compiler, "-std=gnu99", *C_CALLER, "-o", prefix / "c", *link)
    assert "libstdc++" not in run("ldd", prefix / "c").stdout
    run(*launcher, prefix / "c", env={"OMP_NUM_THREADS": "2"})
    run(*launcher, prefix / "c", "endpoints", env={"HYPRE_EP_TEAM_SIZE": "2"})
    run(prefix / "c", env={"OMP_NUM_THREADS": "2"})
    if fortran:
        run("mpifort", PROGRAMS / "caller.f90", "-o", prefix / "fortran", *link)
        run(prefix / "fortran")


@pytest.mark.parametrize(
    ("compiler", "arguments", "callers"),
    [
        pytest.param(
            "gcc",
            [
                "--enable-shared",
                "--enable-mixedint",
                "--with-openmp",
                "CFLAGS=-O0 -fopenmp",
                "LDFLAGS=-fopenmp",
            ],
            {"flags": ["-fopenmp"], "fortran": True},
            id="shared-mixedint-openmp",
        ),
        pytest.param(
            "gcc",
            ["--enable-complex", "--without-MPI", "CFLAGS=-O0"],
            {},
            id="complex-serial",
        ),
        pytest.param("clang", ["CFLAGS=-O2"], {"fortran": True}, id="defaults"),
    ],
    indirect=["compiler"],
)
def test_autotools(source, tmp_path, compiler, arguments, callers):
    if "--without-MPI" in arguments:
        arguments, callers = [*arguments, f"CC={compiler}"], {"compiler": compiler}
    run("./configure", f"--prefix={tmp_path}/prefix", *arguments, cwd=source)
    run("make", JOBS, "install", cwd=source)
    check_callers(tmp_path / "prefix", **callers)


@pytest.mark.parametrize(
    ("compiler", "options"),
    [
        pytest.param("gcc", ["SINGLE"], id="static-single"),
        pytest.param("clang", ["SHARED", "BIGINT"], id="shared-bigint"),
    ],
    indirect=["compiler"],
)
def test_cmake(source, tmp_path, compiler, options):
    switches = [f"-DHYPRE_ENABLE_{option}=ON" for option in options]
    run(
        "cmake",
        "-S",
        source,
        "-B",
        tmp_path / "build",
        f"-DCMAKE_INSTALL_PREFIX={tmp_path}/prefix",
        "-DCMAKE_BUILD_TYPE=None",
        f"-DCMAKE_C_COMPILER={compiler}",
        f"-DCMAKE_CXX_COMPILER={os.environ['OMPI_CXX']}",
        *switches,
    )
    run("cmake", "--build", tmp_path / "build", JOBS, "--target", "install")
    check_callers(tmp_path / "prefix")

    client = tmp_path / "client"
    client.mkdir()
    (client / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.13)\nproject(client C)\nfind_package(HYPRE REQUIRED)\n"
        f"add_executable(c {C_CALLER[0]} {C_CALLER[1]})\n"
        "target_link_libraries(c HYPRE::HYPRE m)\n"
    )
    run("cmake", "-S", client, "-B", client, f"-DCMAKE_PREFIX_PATH={tmp_path}/prefix")
    run("cmake", "--build", client)
    run(client / "c")
