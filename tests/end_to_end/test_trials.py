# SPDX-License-Identifier: Apache-2.0 OR MIT
"""More of the random trials, of which the unit tests run the first few hundred."""

import pytest
from helpers import BUILD, ROOT, run


@pytest.mark.release
@pytest.mark.parametrize("first", range(100, 2100, 500))
def test_five_hundred_trials_of_each_cycle(first):
    command = [ROOT / "tests/run-under-mpi", BUILD / "tests/unit-tests", "[trials]"]
    assert "2 passed" in run(*command, env={"FIRST_TRIAL": str(first), "TRIALS": "500"}).stdout


@pytest.mark.release
def test_every_seed_of_the_other_random_cases():
    command = [ROOT / "tests/run-under-mpi", BUILD / "tests/unit-tests", "[seeds]"]
    assert " 0 failed" in run(*command, env={"ALL_SEEDS": "1"}).stdout
