# SPDX-License-Identifier: Apache-2.0 OR MIT
"""The CUDA build: it compiles and links, and its host side behaves on a mock of CUDA's runtime."""

import json
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest
from builds import OTHER_BUILDS
from helpers import BUILD, JOBS, PROGRAMS, ROOT, fails, miniapp, run

NVCC = shutil.which("nvcc")
pytestmark = [pytest.mark.release, pytest.mark.skipif(NVCC is None, reason="there is no nvcc")]

GRID = ["--cells", "64,64,8", "--patches", "2,2,2", "--timesteps", "1"]
PROBLEM = [*GRID, "--solver", "cg", "--preconditioner", "pfmg"]
# Its messages are too long to travel through the host's memory alone.
WIDE = ["--cells", "128,128,8", "--patches", "1,1,4", "--assignment", "sequential"]
ORDER = {"MOCK_CUDA_ORDER": "1"}
CYCLES = pytest.mark.parametrize("cycle", ["stock", "compact"])


@pytest.fixture(scope="module")
def program():
    folder = OTHER_BUILDS / "cuda"
    if not (folder / "Makefile").exists():
        folder.mkdir(parents=True, exist_ok=True)
        options = "--with-cuda --with-gpu-arch=90 --enable-struct-only --enable-gpu-profiling"
        run(ROOT / "configure", *options.split(), "CFLAGS=-O0", "CXXFLAGS=-O0", cwd=folder)
    quick = "-Ofc=max" if "-Ofc" in run(NVCC, "--help").stdout else ""
    env = {"NVCC_APPEND_FLAGS": f"{quick} -Xcompiler -O0"}
    run("make", JOBS, "hypre/patched/struct/libHYPRE.a", cwd=folder, env=env)
    # What does not call hypre is the main build's.
    shutil.copy(BUILD / "miniapp/libminiapp.a", folder / "miniapp")
    run("make", JOBS, "--old-file=miniapp/libminiapp.a", "hypre-miniapp", cwd=folder, env=env)
    return folder / "hypre-miniapp"


@pytest.fixture(scope="module")
def mock(tmp_path_factory):
    library = tmp_path_factory.mktemp("mock") / "mock.so"
    flags = ["-std=c++17", "-shared", "-fPIC", "-DOMPI_SKIP_MPICXX"]
    include = f"-I{Path(NVCC).parents[1]}/include"
    run("mpicxx", *flags, include, *PROGRAMS.glob("mock_cuda/*.cpp"), "-o", library)
    return library


@pytest.fixture
def traces(program, mock, tmp_path_factory):
    """Solves on the mock, and returns each process's events as lists of words."""

    def solve(*options, processes=2, iterations=3, env=None):
        folder = tmp_path_factory.mktemp("traces")
        preload = ["env", f"LD_PRELOAD={mock}", f"NVTX_INJECTION64_PATH={mock}"]
        command = [program, *PROBLEM, "--device", "--maxiterations", iterations, *options]
        env = {"MOCK_CUDA_TRACE": f"{folder}/trace"} | (env or {})
        # It gets as far as its own check only if the host never touched device memory.
        assert "wrong answer" in fails("mpirun", "-np", processes, *preload, *command, env=env)
        found = [list(map(str.split, path.read_text().splitlines())) for path in folder.iterdir()]
        assert len(found) == processes
        return found

    return solve


def inside(phase, events):
    """The events of each range of that name. Threads would mix theirs, so there must be one."""
    ranges, depth = [], 0
    for event in events:
        if depth == 0 and event == ["push", *phase.split()]:
            ranges.append([])
            depth = 1
        elif depth > 0:
            depth += {"push": 1, "pop": -1}.get(event[0], 0)
            ranges[-1].append(event)
    assert ranges
    assert depth == 0
    return ranges


def only(kind, events):
    return [event[1:] for event in events if event[0] == kind]


def test_the_program_holds_code_for_sm_90(program):
    assert b"-arch sm_90" in program.read_bytes()


def test_the_overlay_compiles_without_a_warning(program):
    log = (program.parent / "hypre/patched/make.log").read_text()
    if "-c halo/transports/copy_kernel.cu" not in log:
        pytest.skip("an earlier run has compiled it")
    overlay_warning = r"^(?:\S*/ep/)?(?:\w+/)+\w+\.(?:cu|cpp|hpp)[:(]\d+.* warning.*"
    assert re.findall(overlay_warning, log, re.MULTILINE) == []


def test_the_miniapp_says_when_there_is_no_gpu(program):
    command = ["mpirun", "-np", 2, program, *PROBLEM, "--device"]
    assert fails(*command, env={"CUDA_VISIBLE_DEVICES": ""}).count("there is no GPU") == 1


@pytest.mark.parametrize("endpoints", [1, 2])
def test_a_cuda_build_solves_on_the_host_without_a_gpu(program, endpoints):
    command = ["mpirun", "-np", 2, program, *PROBLEM, "--endpoints", endpoints, "--json", "-"]
    result = json.loads(run(*command, env={"CUDA_VISIBLE_DEVICES": ""}).stdout)
    expected = miniapp(*PROBLEM, processes=2, stock=True)
    assert result["iterations"] == expected["iterations"]
    assert result["steps"][0]["solution_norm"] == pytest.approx(
        expected["steps"][0]["solution_norm"], rel=1e-9
    )


def test_processes_take_the_gpus_in_turn_and_each_endpoint_has_a_stream(traces):
    launches = [only("launch", events) for events in traces("--endpoints", 2, processes=3)]
    assert sorted(sorted({gpu for gpu, *_ in own}) for own in launches) == [["0"], ["0"], ["1"]]
    for own in launches:
        assert len({stream for _, stream, _ in own} - {"0"}) == 2


@pytest.mark.parametrize("space", ["pinned", "device"])
def test_an_exchange_launches_once_for_each_phase_and_mpi_gets_finished_buffers(traces, space):
    options = ["--gpu-aware-mpi"] if space == "device" else []
    env = {"MOCK_GPU_AWARE_MPI": "1", "HYPRE_EP_MERGE_BOXES": "0"} | ORDER
    for events in traces(*options, *WIDE, env=env):
        for phase in ("Halo pack", "Halo local copy", "Halo unpack"):
            assert max(len(only("launch", own)) for own in inside(phase, events)) == 1
        (solve,) = inside("Solve", events)
        messages = only("send", solve) + only("receive", solve)
        assert {state for _, state in messages} == {"idle"}
        # Short messages go through pinned memory, and the refresh's flags are the host's.
        spaces = Counter(where for where, _ in messages)
        assert spaces.keys() == {space, "pinned", "pageable"}
        assert min(spaces[space], spaces["pinned"]) > 10 > 4 >= spaces["pageable"]


def test_receives_come_before_packing_and_the_core_is_launched_while_messages_travel(traces):
    for events in traces(env={"HYPRE_EP_OVERLAP": "always"} | ORDER):
        kinds = [event[0] for event in inside("PCG product", events)[-1]]
        steps = [kind for kind in kinds if kind in {"receive", "launch", "send", "complete"}]
        assert steps == ["receive", "launch", "send", "launch", "complete", "launch", "launch"]


@CYCLES
@pytest.mark.parametrize("merge", ["0", "1"])
def test_an_iteration_on_one_gpu_replays_the_first_with_one_read_back(traces, cycle, merge):
    env = {"HYPRE_EP_CYCLE": cycle, "HYPRE_EP_MERGE_BOXES": merge} | ORDER
    (events,) = traces("--tolerance", 0.01, processes=1, iterations=4, env=env)
    # The last iteration may do without its cycle.
    first, *later = inside("PCG iteration", events)[:3]
    assert len(later) == 2
    (stream,) = {stream for _, stream, _ in only("launch", first)}
    for own in later:
        assert only("replay", own) == only("launch", first)
        rest = [event for event in own if event[0] != "replay"]
        assert rest == [["graph"], ["copy", "device", "pinned", stream], ["wait"], ["pop"]]


# One cycle ends without a sum, for which the host would wait anyway.
@pytest.mark.parametrize(("cycle", "iterations"), [("stock", 1), ("stock", 3), ("compact", 3)])
def test_pfmg_alone_returns_with_nothing_in_flight(traces, cycle, iterations):
    options = ["--solver", "pfmg", "--tolerance", 0.01]
    for events in traces(*options, iterations=iterations, env={"HYPRE_EP_CYCLE": cycle} | ORDER):
        (solve,) = inside("Solve", events)
        # The mini-app's range ends with a wait of its own.
        assert solve[-4:] == [["push", "StreamSync0"], ["wait"], ["pop"], ["pop"]]
        kinds = [event[0] for event in solve[:-4]]
        assert {"launch", "send"} <= set(kinds)
        assert [kind for kind in kinds if kind in {"launch", "replay", "copy", "wait"}][
            -1
        ] == "wait"


def test_later_iterations_allocate_nothing_and_copy_nothing_pageable(traces):
    def costs(iterations):
        events = [event for own in traces(iterations=iterations) for event in own]
        uploads = sum(event[:3] == ["copy", "pageable", "device"] for event in events)
        return len(only("launch", events)), len(only("allocate", events)), uploads

    few, many = costs(3), costs(6)
    assert many[0] > few[0]
    assert many[1:] == few[1:]


@pytest.mark.parametrize("progress", ["multiple", "funneled"])
def test_endpoints_pass_device_memory_to_each_other_and_to_mpi(traces, progress):
    env = {"MOCK_GPU_AWARE_MPI": "1", "HYPRE_EP_PROGRESS": progress}
    for events in traces("--gpu-aware-mpi", "--endpoints", 2, *WIDE, env=env):
        assert ["device", "device"] in [ends[:2] for ends in only("copy", events)]
        assert "device" in {where for where, _ in only("send", events)}


@CYCLES
@pytest.mark.parametrize(("processes", "endpoints"), [(1, 1), (2, 2)])
def test_every_allocation_is_freed(traces, cycle, processes, endpoints):
    options = ["--endpoints", endpoints, "--tolerance", 0.01]
    for events in traces(*options, processes=processes, env={"HYPRE_EP_CYCLE": cycle}):
        assert sorted(only("allocate", events)) == sorted(only("free", events))


@pytest.mark.parametrize(
    ("env", "library", "refusal"),
    [
        ({}, "", "this MPI says that it has no CUDA support"),
        ({"HYPRE_EP_MPI_GPU_SUPPORT": "no", "MOCK_GPU_AWARE_MPI": "1"}, "", "HYPRE_EP_MPI_GPU"),
        ({"HYPRE_EP_MPI_GPU_SUPPORT": "yes", "MOCK_GPU_AWARE_MPI": "denied"}, "", None),
        ({"MOCK_GPU_AWARE_MPI": "denied"}, "libuct_cuda.so.0", None),
        ({"MOCK_GPU_AWARE_MPI": "denied"}, "libpami.so.3", None),
    ],
    ids=["no", "switch-no", "switch-yes", "ucx", "spectrum"],
)
def test_only_a_definite_no_refuses_gpu_aware_mpi(program, mock, tmp_path, env, library, refusal):
    preload = f"LD_PRELOAD={shutil.copy(mock, tmp_path / (library or 'mock.so'))}"
    command = ["env", preload, program, *PROBLEM, *WIDE, "--device", "--gpu-aware-mpi"]
    env = env | {"MOCK_CUDA_TRACE": f"{tmp_path}/trace"}
    message = fails("mpirun", "-np", 2, *command, "--maxiterations", 1, env=env)
    assert (f"GPU-aware MPI was asked for, but {refusal}" if refusal else "wrong answer") in message
    assert any("send device" in path.read_text() for path in tmp_path.glob("trace*")) != bool(
        refusal
    )


def test_phases_show_in_nvtx(traces):
    (events,) = traces(processes=1)
    for phase in ("Set-up", "Solve", "MG level 0", "Relaxation", "Residual", "Interpolation"):
        assert any(only("launch", own) for own in inside(phase, events))
