# SPDX-License-Identifier: Apache-2.0 OR MIT
"""hypre's own Struct and SStruct examples print the same on stock and patched."""

import re

import pytest
from helpers import BUILD, run

pytestmark = pytest.mark.release

EXAMPLES = BUILD / "hypre/stock/tree/src/examples"
CONVECTION = "-n 12 -K 3 -B 0 -C 1 -U0 2 -F 4"
NUMBER = r"-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?"

# Those in C are valid C++ too. hypre's one C++ example is for FEI.
RUNS = {
    "ex1.c": (2, [""]),
    "ex2.c": (2, [""]),
    "ex3.c": (4, ["-n 17 -solver 0", "-n 17 -solver 1"]),
    "ex4.c": (4, [f"{CONVECTION} -solver {solver}" for solver in (0, 1, 10, 11, 18, 31)]),
    "ex6.c": (2, [""]),
    "ex7.c": (4, [f"{CONVECTION} -solver {solver}" for solver in (1, 11, 30)]),
    "ex8.c": (2, [""]),
    "ex9.c": (4, [f"-n 12 -solver {solver}" for solver in (0, 1, 2, 3)]),
    "ex12.c": (2, ["-pfmg", "-boomeramg"]),
    "ex12f.f": (2, [""]),
    "ex13.c": (3, ["-n 10"]),
    "ex14.c": (3, ["-n 10"]),
    "ex15.c": (8, ["-n 4"]),
    "ex16.c": (4, ["-n 6"]),
}
COMPILERS = {"C": ["mpicc"], "C++": ["mpicxx", "-x", "c++"], "Fortran": ["mpifort"]}
CASES = [
    *((name, "Fortran" if name.endswith(".f") else "C") for name in RUNS),
    *((name, "C++") for name in ("ex4.c", "ex7.c")),
]


def outputs(folder, library, name, language):
    hypre, program = BUILD / "hypre" / library, folder / library
    source = [EXAMPLES / name, f"-I{hypre}/include", "-x", "none", hypre / "lib/libHYPRE.a", "-lm"]
    run(*COMPILERS[language], *source, "-o", program)
    processes, lines = RUNS[name]
    texts = [
        run("mpirun", "-np", processes, program, *line.split(), cwd=folder).stdout for line in lines
    ]
    return re.sub(r".*(clock time|seconds).*\n", "", "".join(texts))


@pytest.mark.parametrize(("name", "language"), CASES)
def test_example(tmp_path, name, language):
    stock, patched = (outputs(tmp_path, one, name, language) for one in ("stock", "patched"))
    expected, actual = (
        [float(one) for one in re.findall(NUMBER, text)] for text in (stock, patched)
    )
    assert re.sub(NUMBER, "", patched).split() == re.sub(NUMBER, "", stock).split()
    assert actual == pytest.approx(expected, rel=1e-3, abs=1e-12)
    assert len(expected) >= 2
