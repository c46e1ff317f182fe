# SPDX-License-Identifier: Apache-2.0 OR MIT
"""Peak memory against stock's, on the grids and layouts that are hardest on it."""

import pytest
from helpers import miniapp

SOLVE = "--problem plume --solver cg --preconditioner pfmg --tolerance 1e-2 --timesteps 1"
# The patched program's own code is larger.
CODE_MEGABYTES = 3


@pytest.mark.parametrize(
    ("grid", "allowed"),
    [
        ("--cells 1024,1024,1 --patches auto", 1),
        ("--cells 100000,2,2 --patches auto", 1),
        ("--cells 1024,2,256 --patches auto", 1),
        ("--cells 96,96,96 --patches auto --relax_type 2 --skip 1", 1),
        ("--cells 48,48,48 --patches 6,6,6 --assignment checkerboard", 1.1),
    ],
)
def test_no_more_memory_than_stock(grid, allowed):
    patched, stock = (
        miniapp(*SOLVE.split(), *grid.split(), processes=2, stock=stock)["peak_megabytes"]
        for stock in (False, True)
    )
    assert patched <= allowed * stock + CODE_MEGABYTES
