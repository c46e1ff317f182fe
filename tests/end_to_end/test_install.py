# SPDX-License-Identifier: Apache-2.0 OR MIT
"""The packager's route."""

import json
import re
import shutil
import tarfile

import pytest
from helpers import (
    BUILD,
    C_CALLER,
    ELBOW,
    EXAMPLES,
    JOBS,
    PROGRAMS,
    ROOT,
    TARBALL,
    fails,
    run,
    unpack,
)

QUICK = ["CFLAGS=-O0", "CXXFLAGS=-O0"]
in_git = pytest.mark.skipif(not (ROOT / ".git").exists(), reason="not a git checkout")


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Staged, and then moved into place."""
    stage, folder = (tmp_path_factory.mktemp(name) for name in ("stage", "prefix"))
    run("make", "install", f"DESTDIR={stage}", f"prefix={folder}", cwd=BUILD)
    assert not any(folder.iterdir())
    return (stage / folder.relative_to("/")).replace(folder)


@pytest.fixture(scope="module")
def tarball():
    run("make", "dist", cwd=BUILD)
    return max(BUILD.glob("hypre-ep-*.tar.gz"), key=lambda path: path.stat().st_mtime)


def assert_compares(prefix):
    table = run(prefix / "bin/hypre-compare", ELBOW, "--cores", 2, "--rounds", 1).stdout
    assert re.search(r"^patched, endpoints .*x \(", table, re.MULTILINE)


def assert_captures_replays_and_tunes(prefix, folder):
    source = [EXAMPLES / "parallel_for_openmp.c", EXAMPLES / "poisson.c", f"-I{prefix}/include"]
    library = [f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-lHYPRE", "-lm"]
    run("mpicc", "-fopenmp", *source, *library, "-o", folder / "example")
    run(folder / "example", env={"HYPRE_EP_CAPTURE": str(folder / "solves")})
    replay = run("mpirun", "-np", 2, prefix / "bin/hypre-miniapp", folder / "solves", "--json", "-")
    result = json.loads(replay.stdout)
    assert result["iterations"] == result["captured_iterations"] > 1
    options = ["--cores", 1, "--rounds", 1, "--budget", 5]
    text = run(prefix / "bin/hypre-compare", "tune", folder / "solves", *options, cwd=folder).stdout
    assert "Create(comm, &solver);" in text


def assert_clients_link(prefix, folder):
    flags = run("pkg-config", "--cflags", "--libs", prefix / "lib/pkgconfig/hypre-ep.pc").stdout
    run("mpicc", *C_CALLER, "-o", folder / "c", *flags.split())
    run(folder / "c", "endpoints")
    (folder / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.13)\nproject(client C)\n"
        f"find_package(hypre-ep 0.1 REQUIRED)\nadd_executable(d {C_CALLER[0]} {C_CALLER[1]})\n"
        "target_link_libraries(d hypre-ep::hypre)\n"
    )
    build_and_run(prefix, folder)


def build_and_run(prefix, folder):
    run("cmake", "-S", folder, "-B", folder, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", folder)
    run(folder / "d", "endpoints")


def assert_hypres_own_package_serves(prefix, folder, bigint=False):
    folder.mkdir()
    (folder / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.13)\nproject(client C)\n"
        "find_package(HYPRE 3 QUIET)\nset(FOUND_3 ${HYPRE_FOUND})\n"
        "find_package(HYPRE 2.20 REQUIRED)\n"
        f"if(FOUND_3 OR NOT HYPRE_WITH_MPI OR {'NOT' * bigint} HYPRE_ENABLE_BIGINT)\n"
        "message(FATAL_ERROR)\nendif()\n"
        f"add_executable(d {C_CALLER[0]} {C_CALLER[1]})\ntarget_link_libraries(d HYPRE::HYPRE)\n"
    )
    build_and_run(prefix, folder)


def assert_shared_libraries_link(prefix, folder):
    """As Uintah's do. The program's main lies in the library."""
    for hypre in ("libHYPRE.a", "libHYPRE.so"):
        flags = ["-shared", "-fPIC", f"-I{prefix}/include", f"-Wl,-rpath,{prefix}/lib"]
        library = folder / f"client-{hypre}.so"
        run("mpicc", *flags, *C_CALLER, prefix / "lib" / hypre, "-lm", "-fopenmp", "-o", library)
        run("mpicc", library, "-o", folder / "e")
        run(folder / "e", "endpoints")


def assert_builds_the_shim(prefix, folder):
    run(prefix / "bin/hypre-ep-build-shim", "/usr", "shim", cwd=folder, env={"CFLAGS": "-O1"})
    sources = [PROGRAMS / "shim/caller.c", EXAMPLES / "poisson.c", "-I/usr/include/hypre"]
    run("mpicc", *sources, "-lHYPRE", "-lm", "-o", folder / "debian")
    env = {"LD_PRELOAD": str(folder / "shim/libhypre-ep-shim.so"), "HYPRE_EP_REPORT": "1"}
    assert "compact cycle on" in run(folder / "debian", env=env).stderr


def test_the_installed_script_builds_the_shim(prefix, tmp_path):
    assert_builds_the_shim(prefix, tmp_path)


def test_the_installed_programs_run_a_comparison(prefix):
    assert_compares(prefix)


def test_the_installed_programs_replay_and_tune_an_example(prefix, tmp_path):
    assert_captures_replays_and_tunes(prefix, tmp_path)


def test_the_macros_the_call_the_package_and_the_changelog_name_one_version(prefix, tmp_path):
    package = prefix / "lib/pkgconfig/hypre-ep.pc"
    flags = run("pkg-config", "--cflags", "--libs", package).stdout.split()
    run("mpicc", PROGRAMS / "version.c", "-o", tmp_path / "version", *flags)
    version = run("pkg-config", "--modversion", package).stdout.strip()
    assert run(tmp_path / "version").stdout.split() == [version, version]
    assert f"\n## {version}\n" in (ROOT / "CHANGELOG.md").read_text()


def test_pkg_config_and_cmake_find_the_library(prefix, tmp_path):
    assert_clients_link(prefix, tmp_path)


def test_a_cmake_project_that_knows_only_hypre_finds_it(prefix, tmp_path):
    assert_hypres_own_package_serves(prefix, tmp_path / "project")


def test_a_shared_library_links_either_kind_and_solves(prefix, tmp_path):
    assert_shared_libraries_link(prefix, tmp_path)


@pytest.mark.parametrize("program", ["hypre-miniapp", "hypre-compare"])
def test_the_man_page_names_the_programs_options(prefix, program):
    help_text = run(prefix / "bin" / program, "--help").stdout
    own = re.sub(r"Solver, as in.*?\n\n", "", help_text, flags=re.DOTALL)
    page = (prefix / f"share/man/man1/{program}.1").read_text().replace("\\-", "-")
    in_help, in_own, in_page = (
        set(re.findall(r"--\w[\w-]+", text)) for text in (help_text, own, page)
    )
    assert in_own <= in_page <= in_help


def test_uninstall_leaves_no_file(tmp_path):
    for target in ("install", "uninstall"):
        run("make", target, f"prefix={tmp_path}", cwd=BUILD)
    assert [path for path in tmp_path.rglob("*") if not path.is_dir()] == []


@in_git
def test_the_tarball_holds_the_whole_project(tarball):
    with tarfile.open(tarball) as archive:
        packed = {name.partition("/")[2] for name in archive.getnames()}
    tracked = run("git", "-c", "safe.directory=*", "ls-files", cwd=ROOT).stdout.splitlines()
    assert set(tracked) - packed == {".ci/run", ".gitignore"}


def test_the_tarball_holds_nothing_that_tests_left(tarball):
    with tarfile.open(tarball) as archive:
        left = [name for name in archive.getnames() if name.endswith((".log", ".trs", ".pyc"))]
    assert left == []


def test_configure_names_everything_that_is_missing(tmp_path):
    env = {"PKG_CONFIG_LIBDIR": str(tmp_path), "PKG_CONFIG_PATH": ""}
    message = fails(ROOT / "configure", "MPICC=/no/mpicc", cwd=tmp_path, env=env)
    for name in ("/no/mpicc", "CLI11", "pugixml", "nlohmann_json", "hwloc"):
        assert name in message


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--with-hypre-source=/usr", "does not hold hypre 2.32.0's src/"),
        (f"--with-hypre-source={BUILD}/hypre/patched/tree", "is patched"),
        ("--with-hypre-options=--enable-single", "add --disable-miniapp"),
    ],
)
def test_configure_refuses(tmp_path, option, message):
    assert message in fails(ROOT / "configure", option, cwd=tmp_path)


def install_and_delete(source, prefix, *options):
    run("./configure", f"--prefix={prefix}", *options, cwd=source)
    run("make", JOBS, cwd=source)
    if "--disable-miniapp" in options:
        run("make", "check", cwd=source)
    run("make", "install", cwd=source)
    shutil.rmtree(source)


@pytest.mark.release
def test_an_installation_from_the_tarball_outlives_it(tarball, tmp_path):
    run("tar", "-xf", tarball, cwd=tmp_path)
    options = [f"--with-hypre-source={TARBALL}", "--with-hypre-options=--enable-bigint"]
    install_and_delete(next(tmp_path.iterdir()), tmp_path / "prefix", *QUICK, *options)
    assert "\n#define HYPRE_BIGINT" in (tmp_path / "prefix/include/HYPRE_config.h").read_text()
    assert_compares(tmp_path / "prefix")
    assert_hypres_own_package_serves(tmp_path / "prefix", tmp_path / "project", bigint=True)
    assert_shared_libraries_link(tmp_path / "prefix", tmp_path)
    assert_captures_replays_and_tunes(tmp_path / "prefix", tmp_path)


@pytest.mark.release
@in_git
def test_the_library_alone_from_a_clone_outlives_it(tmp_path):
    source, prefix, hypre = tmp_path / "clone", tmp_path / "prefix", unpack(tmp_path / "hypre")
    run("git", "clone", ROOT.as_uri(), source)
    run("autoreconf", "-i", cwd=source)
    options = [*QUICK, "--disable-miniapp", "--with-hypre-options=--enable-shared --with-openmp"]
    install_and_delete(source, prefix, f"--with-hypre-source={hypre}", *options)
    shutil.rmtree(hypre)
    assert_clients_link(prefix, tmp_path)
    assert_hypres_own_package_serves(prefix, tmp_path / "project")
    assert [path.name for path in (prefix / "bin").iterdir()] == ["hypre-ep-build-shim"]
    assert_builds_the_shim(prefix, tmp_path)
    assert_shared_libraries_link(prefix, tmp_path)


@pytest.mark.release
def test_distcheck():
    """Its configuration has stock's OpenMP build too."""
    flags = "DISTCHECK_CONFIGURE_FLAGS=CFLAGS=-O1 CXXFLAGS=-O1"
    env = {"OTHER_CFLAGS": "-O0"}
    done = run("make", JOBS, "distcheck", flags, cwd=BUILD, env=env, timeout=3600)
    assert "ready for distribution" in done.stdout
