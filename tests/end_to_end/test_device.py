# SPDX-License-Identifier: Apache-2.0 OR MIT
"""The GPU path in a build without CUDA: its launches, and the check that a GPU would get."""

import json
import re
import shutil
import sys
from collections import Counter

import pytest
from helpers import BUILD, ROOT, SCRIPTS, fails, miniapp_command, run, unpack

WORKLOADS = {
    "one-box": "--cells 128,128,128 --patches auto --problem plume",
    "paper-32": "--cells 128,128,128 --patches 4,4,4",
}
METHOD = "--problem laplace --solver cg --preconditioner pfmg --tolerance 1e-8 --timesteps 1"
STOCK = {"HYPRE_EP_FUSED": "0", "HYPRE_EP_MERGE_COPIES": "0", "HYPRE_EP_MERGE_BOXES": "0"}
DEVICE = {"HYPRE_EP_EMULATE_DEVICE": "staged"}


def launches(grid, processes, env):
    """Rank 0's in one solve: all of them, and those for halos."""
    command = miniapp_command(*f"{METHOD} {grid}".split(), processes=processes)
    report = run(*command, env=env | {"HYPRE_EP_REPORT": "1"}).stderr
    assert (", on the device" in report) == (env is not STOCK)
    (counts,) = re.findall(r"Solve: .* (\d+) loops of which .* (\d+) for halos", report)
    return tuple(map(int, counts))


def test_halos_take_a_quarter_of_the_launches_with_one_patch_on_each_rank():
    grid = "--cells 64,32,32 --patches 4,2,2"
    merged = launches(grid, 16, DEVICE | {"HYPRE_EP_MERGE_BOXES": "0"})[1]
    assert launches(grid, 16, STOCK)[1] >= 4 * merged > 0


@pytest.mark.release
def test_paper_32_takes_a_tenth_of_the_launches():
    grid = "--cells 128,128,128 --patches 4,4,4 --tolerance 0 --maxiterations 2"
    assert launches(grid, 2, STOCK)[0] >= 10 * launches(grid, 2, DEVICE)[0] > 0


def counts_in_an_iteration(workload, cycle, ranks):
    """Rank 0's, which leads every gathering. Endpoints spare the memory of so many processes."""

    def counts(iterations):
        options = [*METHOD.split(), *WORKLOADS[workload].split(), "--endpoints", ranks]
        options += ["--tolerance", 0, "--maxiterations", iterations]
        env = DEVICE | {"HYPRE_EP_CYCLE": cycle, "HYPRE_EP_REPORT": "1"}
        report = run(*miniapp_command(*options, processes=1), env=env).stderr
        assert re.search(
            f": {'compact' if cycle == 'compact' else 'fused'} .*on the device", report
        )
        lines = " ".join(re.findall(r"PCGSolve.*", report))
        return Counter({word: int(count) for count, word in re.findall(r"(\d+) (\w+)", lines)})

    return counts(3) - counts(2)


@pytest.mark.release
@pytest.mark.parametrize("workload", WORKLOADS)
@pytest.mark.parametrize(("cycle", "most", "rounds"), [("stock", 60, 35), ("compact", 30, 20)])
def test_the_counts_of_one_iteration(workload, cycle, most, rounds):
    alone = counts_in_an_iteration(workload, cycle, 1)
    assert 10 < alone["loops"] < most
    assert alone["graphs"] == alone["waits"] == 1
    shared = counts_in_an_iteration(workload, cycle, 8)
    assert 5 < shared["exchanges"] + shared["reductions"] < rounds


@pytest.mark.parametrize(
    ("option", "message"), [("--device", "has no CUDA"), ("--gpu-aware-mpi", "needs --device")]
)
def test_a_gpu_option_that_cannot_work_is_refused(option, message):
    assert fails(*miniapp_command("--cells", "8,8,8", option, processes=2)).count(message) == 1


def test_the_baseline_patches_apply_alone(tmp_path):
    tree = unpack(tmp_path / "hypre")
    for name in ("compile-with-cuda-13", "mend-the-device-buffers-*"):
        (patch,) = ROOT.glob(f"patches/*-{name}.patch")
        assert "Hunk" not in run("patch", "-p1", "--fuzz=0", "-i", patch, cwd=tree).stdout


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    run(SCRIPTS / "gpu-check", "--hypre", BUILD / "hypre", "--build", folder / "here")
    return (folder / "here").rename(folder / "elsewhere")


def gpu_check(programs, tmp_path, *options):
    options += ("--programs", programs, "--cells", 24, "--rounds", 1)
    path = tmp_path / "gpu.json"
    done = run(SCRIPTS / "gpu-check", *options, "--json", path, check=False)
    results = json.loads(path.read_text())
    assert results["passed"] == (done.returncode == 0)
    return results


def test_the_gpu_check_passes_on_the_emulated_device_and_claims_no_speed(programs, tmp_path):
    results = gpu_check(programs, tmp_path)
    assert results["passed"], results
    assert sum("iterations" in outcome for outcome in results["checks"].values()) == 45
    assert "speedup" not in json.dumps(results)


@pytest.mark.release
def test_the_gpu_check_finds_one_wrong_value(programs, tmp_path):
    launcher = tmp_path / "spoil"
    launcher.write_text(
        'mpirun "$@" && printf AAAAAAAA | dd of="${4#answer=}.1" bs=8 seek=300 conv=notrunc'
    )
    results = gpu_check(programs, tmp_path, "--launcher", f"sh {launcher}")
    assert not results["passed"]
    for name, outcome in results["checks"].items():
        assert ("another answer" in outcome.get("failed", "")) == (", 2x" in name)


def test_the_gpu_check_says_when_there_is_no_gpu(tmp_path):
    (tmp_path / "python3").symlink_to(sys.executable)
    message = fails(SCRIPTS / "gpu-check", env={"PATH": str(tmp_path)})
    assert "there is no GPU" in message


@pytest.mark.release
@pytest.mark.skipif(shutil.which("nvcc") is None, reason="there is no nvcc")
def test_the_gpu_checks_own_build_links_and_starts(tmp_path):
    run(SCRIPTS / "gpu-check", "--build", tmp_path, "--arch", 90, timeout=3600)
    for name in ("stock", "patched"):
        assert b"-arch sm_90" in (tmp_path / name).read_bytes()
        assert "there is no GPU" in fails(
            tmp_path / name, "device=1", env={"CUDA_VISIBLE_DEVICES": ""}
        )
