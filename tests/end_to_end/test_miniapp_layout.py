# SPDX-License-Identifier: Apache-2.0 OR MIT
"""Patch assignment, and the dry run's predictions."""

import random

import pytest
from helpers import ELBOW, fails, miniapp, miniapp_command


def predict(*arguments):
    return miniapp(*arguments, "--dry-run")["prediction"]


def test_the_papers_arithmetic_for_eight_processes():
    layout = [
        "--cells",
        "512,512,512",
        "--patches",
        "8,8,8",
        "--processes",
        "8",
        "--endpoints",
        "64",
    ]
    assert predict(*layout, "--assignment", "sequential")["paper_messages"] == 2304
    blocks = predict(*layout)
    assert blocks["paper_messages"] == 864
    # The paper ignores the domain's edges. Without any, its first figure is exact.
    wrapped = predict(*layout, "--assignment", "sequential", "--periodic", "1,1,1")
    assert wrapped["all_neighbours"]["busiest_process"] == 2304
    # A corner block's 4 layers reach 11 layers along each axis, of which 10 are its own.
    assert blocks["all_neighbours"]["busiest_process"] == 2 * (11**3 - 10**3)


def test_the_papers_arithmetic_for_4096_nodes():
    layout = [
        "--cells",
        "4096,4096,4096",
        "--patches",
        "64,64,64",
        "--nodes",
        "4096",
        "--endpoints",
        "64",
    ]
    blocks = predict(*layout)
    assert (blocks["paper_messages"], blocks["imbalance"]) == (1728, 1)
    assert blocks["faces"]["between_nodes"]["bytes"] == 3 * 15 * 2 * 4096**2 * 8
    strips = predict(*layout, "--assignment", "sequential", "--periodic", "1,1,1")
    assert strips["all_neighbours"]["busiest_process"] == 3072


def test_a_nodes_processes_get_neighbouring_blocks():
    layout = ["--cells", "64,64,64", "--patches", "8,8,8", "--processes", "512", "--nodes", "8"]
    assert predict(*layout)["faces"]["between_nodes"]["messages"] == 3 * 2 * 64


@pytest.mark.parametrize("seed", range(10))
def test_any_counts_are_balanced_and_every_patch_is_solved(seed):
    draw = random.Random(seed)
    patches = [draw.randint(1, 6) for _ in range(3)]
    processes, endpoints = draw.randint(1, 5), draw.randint(1, 5)
    arguments = ["--cells", ",".join(str(2 * count) for count in patches), "--endpoints", endpoints]
    arguments += ["--patches", ",".join(map(str, patches))]
    arguments += ["--assignment", ("sequential", "blocks", "checkerboard", "blocks")[seed % 4]]
    count, ranks = patches[0] * patches[1] * patches[2], processes * endpoints
    load = predict(*arguments, "--processes", processes)
    assert (load["most_cells"], load["idle_ranks"]) == (
        8 * -(-count // ranks),
        max(0, ranks - count),
    )
    arguments += ["--solver", "cg", "--timesteps", 1]
    dealt, whole = miniapp(*arguments, processes=processes), miniapp(*arguments, "--endpoints", 1)
    assert dealt["steps"][0]["solution_norm"] == pytest.approx(whole["steps"][0]["solution_norm"])


@pytest.mark.parametrize(
    ("patches", "processes", "endpoints"),
    [
        ((8, 8, 8), 2, 1),
        ((8, 8, 8), 1, 2),
        ((8, 8, 8), 64, 1),
        ((3, 4, 5), 2, 3),
        ((3, 4, 5), 1, 3),
        ((5, 3, 3), 7, 1),
        ((1, 6, 4), 3, 2),
    ],
)
def test_a_checkerboard_has_every_face_between_two_ranks(patches, processes, endpoints):
    x, y, z = patches
    layout = ["--cells", f"{x},{y},{z}", "--patches", f"{x},{y},{z}", "--endpoints", endpoints]
    dealt = predict(*layout, "--processes", processes, "--assignment", "checkerboard")
    face_bytes = 2 * 8 * (3 * x * y * z - x * y - y * z - z * x)
    assert dealt["faces"]["between_ranks"]["bytes"] == face_bytes
    assert dealt["faces"]["between_processes"]["bytes"] == (face_bytes if processes > 1 else 0)
    assert dealt["most_cells"] == -(-x * y * z // (processes * endpoints))


@pytest.mark.parametrize(
    ("grid", "complaint"),
    [
        ([ELBOW], "only to a grid of one box"),
        (["--cells", "4096,4096,4096", "--patches", "4096,4096,4096"], "at most 1048576 patches"),
    ],
)
def test_a_checkerboard_that_cannot_be_dealt_is_refused(grid, complaint):
    assert complaint in fails(*miniapp_command(*grid, "--assignment", "checkerboard", "--dry-run"))


def test_weak_scaling_lengthens_the_shortest_axes():
    result = miniapp("--cells", "8,16,1", "--patches", "2,1,1", "--grow", 12, "--dry-run")
    assert (result["extent"], result["patches"]) == ([48, 32, 1], 24)


def assert_predicted(counts, exchange):
    sent = {key: sum(process[key] for process in counts) for key in ("messages", "bytes")}
    assert sent == exchange["between_processes"]
    assert 2 * max(process["messages"] for process in counts) == exchange["busiest_process"]


@pytest.mark.parametrize(
    ("grid", "processes", "stock"),
    [
        ("--cells 20,16,12 --patches 3,4,2", 5, True),
        ("--cells 20,16,12 --patches 3,4,2 --assignment sequential --periodic 1,0,1", 7, True),
        ("--cells 20,16,12 --patches 4,4,2 --assignment checkerboard", 3, True),
        ("--cells 21,16,12 --patches 6,4,2 --periodic 0,1,1", 6, False),
    ],
)
def test_a_real_exchange_sends_what_was_predicted(per_iteration, grid, processes, stock):
    arguments = [*grid.split(), "--preconditioner", "diagonal"]
    counts = per_iteration(*arguments, processes=processes, stock=stock)
    assert_predicted(counts, predict(*arguments, "--processes", processes)["faces"])


@pytest.mark.parametrize("grid", ["--cells 40,32,24 --patches 3,4,2", str(ELBOW)])
def test_boxes_that_overhang_add_only_their_edges(per_iteration, grid):
    arguments = [*grid.split(), "--preconditioner", "diagonal"]
    counts = per_iteration(*arguments, processes=5)
    predicted = predict(*arguments, "--processes", 5)["faces"]["between_processes"]
    assert sum(one["messages"] for one in counts) == predicted["messages"]
    assert 1 <= sum(one["bytes"] for one in counts) / predicted["bytes"] < 1.1


def test_endpoints_send_the_predicted_messages_between_processes(per_iteration):
    arguments = ["--cells", "12,12,12", "--patches", "4,3,2", "--endpoints", "4"]
    counts = per_iteration(*arguments, processes=3)
    predicted = predict(*arguments, "--processes", 3)["faces"]
    assert sum(one["messages"] for one in counts) == predicted["between_processes"]["messages"]
    assert predicted["between_ranks"]["messages"] > predicted["between_processes"]["messages"]


def test_a_27_point_matrix_sends_what_was_predicted(per_iteration, print_system, tmp_path):
    files = print_system(tmp_path, 1, "3 3 0 0")[0]
    counts = per_iteration(*files, processes=8, stock=True)
    assert_predicted(counts, predict(*files, "--processes", 8)["all_neighbours"])
