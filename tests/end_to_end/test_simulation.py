"""The library on a simulated cluster. It judges answers and memory, and no time."""

import json

import pytest
from helpers import ROOT, fails, run

pytestmark = pytest.mark.release

SCRIPT = ROOT / "scripts/simulate-scaling"


@pytest.fixture(scope="module")
def simulate(tmp_path_factory):
    folder = tmp_path_factory.mktemp("simulation")

    def runs_of(*arguments):
        path = folder / "runs.json"
        table = run(SCRIPT, "--folder", folder, "--cflags=-O0", "--json", path, *arguments).stdout
        runs = json.loads(path.read_text())["runs"]
        assert table.count("³ |") == len({(one["problem"], one["ranks"]) for one in runs})
        return runs

    return runs_of


def test_both_cycles_solve_on_an_odd_number_of_ranks(simulate):
    runs = simulate("--only", "relinked", "--only", "compact", "plume,6,27", "drops,12,27")
    assert [one["name"] for one in runs] == ["relinked", "compact"] * 2
    for relinked, compact in zip(runs[::2], runs[1::2]):
        assert compact["iterations"] < 0.7 * relinked["iterations"]
        assert max(relinked["true_residual"], compact["true_residual"]) < 1.1e-8


def test_no_rank_holds_more_in_a_larger_job(simulate):
    small, large = simulate("--only", "compact", "plume,16,64", "plume,16,125")
    assert large["most_bytes"] < 1.2 * small["most_bytes"]
    assert large["most_bytes"] < 2 * large["mean_bytes"]


@pytest.mark.parametrize("case", ["plume,16", "foam,16,8", "plume,16,9"])
def test_a_bad_case_is_named(case):
    assert case in fails(SCRIPT, case)
