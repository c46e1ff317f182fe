# SPDX-License-Identifier: Apache-2.0 OR MIT
"""Thousands of the random trials, of which the unit tests run the first few hundred."""

import pytest
from helpers import BUILD, JOBS, run


@pytest.mark.release
@pytest.mark.parametrize("first", range(1000, 9000, 1000))
def test_a_thousand_trials(first):
    run("make", "-C", BUILD, JOBS, "tests/unit-tests")
    command = ["mpirun", "-np", 4, BUILD / "tests/unit-tests", "[trials]"]
    assert "All tests passed" in run(*command, env={"FIRST_TRIAL": str(first)}).stdout
