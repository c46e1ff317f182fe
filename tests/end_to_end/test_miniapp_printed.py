# SPDX-License-Identifier: Apache-2.0 OR MIT
import math

import pytest
from helpers import ELBOW, fails, miniapp, miniapp_command, replace


@pytest.mark.parametrize(
    ("form", "writers", "processes", "endpoints"),
    [
        ("3 1 1 0", 4, 1, 1),
        ("3 1 0 1", 1, 3, 1),
        ("3 2 1 1", 3, 2, 3),
        ("3 3 1 0", 5, 3, 3),
        ("3 3 0 0", 2, 2, 1),
        ("2 1 1 0", 2, 1, 5),
        ("2 2 0 0", 3, 2, 1),
    ],
)
def test_any_ranks_solve_what_any_ranks_printed(
    print_system, tmp_path, form, writers, processes, endpoints
):
    files, iterations, norm = print_system(tmp_path, writers, form)
    layout = [*files, "--solver", "cg", "--endpoints", endpoints]
    result = miniapp(*layout, processes=processes)
    assert result["patches"] >= processes * endpoints
    assert [step["iterations"] for step in result["steps"]] == [iterations] * 3
    multigrid = miniapp(*layout, "--preconditioner", "pfmg", processes=processes)
    for one in (result, multigrid):
        assert one["steps"][-1]["solution_norm"] == pytest.approx(norm, rel=1e-8)


def test_a_ups_file_gives_the_settings_and_the_vector_may_have_other_writers(
    print_system, tmp_path
):
    (tmp_path / "other").mkdir()
    print_system(tmp_path / "other", 3, "3 1 1 0")
    _, _, norm = print_system(tmp_path, 2, "3 1 1 0")
    files = ["--matrix", tmp_path / "A.00000", "--rhs", tmp_path / "other/b"]
    result = miniapp(ELBOW, *files, "--patches", "2,1,2", processes=2, stock=True)
    assert (result["preconditioner"], result["cells"], result["patches"]) == ("pfmg", 576, 16)
    assert result["steps"][0]["solution_norm"] == pytest.approx(norm, rel=1e-6)


def write_system(folder, stencil, symmetric):
    """Prints a system on 6 x 5 x 4 cells whose solution is known, and returns that one's norm."""
    cells = [(i, j, k) for k in range(4) for j in range(5) for i in range(6)]
    solution = {cell: math.sin(number) for number, cell in enumerate(cells)}
    rhs = dict.fromkeys(cells, 0)
    grid = "Grid:\n3\n1\n0:  (0, 0, 0)  x  (5, 4, 3)\n"
    matrix = f"StructMatrix\nSymmetric: {symmetric}\nConstantCoefficient: 0\n{grid}"
    matrix += f"Stencil:\n{len(stencil)}\n"
    matrix += "".join(f"{n}: {i} {j} {k}\n" for n, (i, j, k) in enumerate(stencil)) + "Data:\n"
    for cell in cells:
        for entry, offset in enumerate(stencil):
            other = tuple(map(sum, zip(cell, offset)))
            value = 9 if other == cell else -(other in solution) / entry
            matrix += f"0: {str(cell)[:-1]}; {entry}) {value}\n"
            rhs[cell] += value * solution.get(other, 0)
            if symmetric and other != cell and other in solution:
                rhs[other] += value * solution[cell]
    (folder / "A.00000").write_text(matrix)
    values = "".join(f"0: {str(cell)[:-1]}; 0) {value}\n" for cell, value in rhs.items())
    (folder / "b.00000").write_text(f"StructVector\n{grid}Data:\n{values}")
    return math.hypot(*solution.values()) / math.sqrt(len(cells))


UPWIND = [(0, 0, 0), (-1, 0, 0), (0, 1, 0), (0, 0, -1)]
WIDE = [(0, 0, 0), (-2, 0, 0), (0, -3, 0), (1, 0, -1)]


@pytest.mark.parametrize(
    ("stencil", "symmetric", "preconditioner", "stock"),
    [
        (UPWIND, 0, "jacobi", True),
        (UPWIND, 0, "jacobi", False),
        (UPWIND, 0, "pfmg", False),
        (UPWIND[:2], 1, "smg", True),
        (WIDE, 0, "jacobi", False),
        (WIDE, 1, "diagonal", False),
    ],
)
def test_any_stencil_is_solved(tmp_path, stencil, symmetric, preconditioner, stock):
    norm = write_system(tmp_path, stencil, symmetric)
    files = ["--matrix", tmp_path / "A", "--rhs", tmp_path / "b", "--patches", "2,2,2"]
    method = ["--solver", "gmres", "--preconditioner", preconditioner]
    result = miniapp(*files, *method, processes=2, stock=stock)
    assert result["steps"][0]["solution_norm"] == pytest.approx(norm, rel=1e-8)
    assert ("padded with zeros" in str(result["notes"])) == preconditioner.endswith("mg")


def test_multigrid_refuses_a_wide_stencil(tmp_path):
    write_system(tmp_path, WIDE, 0)
    files = ["--matrix", tmp_path / "A", "--rhs", tmp_path / "b"]
    assert "try --solver gmres" in fails(*miniapp_command(*files))


def cut_short(path, lines, characters=0):
    text = "".join(path.read_text().splitlines(keepends=True)[: -lines or None])
    path.write_text(text[: len(text) - characters])


def test_a_file_needs_no_final_newline(print_system, tmp_path):
    files, _, _ = print_system(tmp_path, 3, "3 1 1 0")
    whole = miniapp(*files)["steps"][0]["solution_norm"]
    for path in tmp_path.glob("[Ab].0*"):
        cut_short(path, 0, 1)
    assert miniapp(*files)["steps"][0]["solution_norm"] == whole


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda at: cut_short(at / "A.00002", 1), "A.00002: cell (5, 3, 5) lacks a value"),
        (lambda at: cut_short(at / "A.00002", 1, 1), "A.00002: cell (5, 3, 5) lacks a value"),
        (lambda at: cut_short(at / "b.00002", 0, 5), "b.00002:154: the file ends in the middle"),
        (lambda at: (at / "A.00001").unlink(), "A.00001: No such file"),
        (lambda at: (at / "A.00002").unlink(), "has 576 cells in 3D, but"),
        (lambda at: (at / "A.00003").symlink_to("A.00001"), "overlap"),
        (lambda at: (at / "b.00000").write_bytes(b"\0" * 9999), "b.00000:1: this is not a line"),
        (lambda at: replace(at / "b.00000", "Vector", "Matrix"), "expected 'StructVector'"),
        (lambda at: replace(at / "b.00001", "; 0) ", "; 0) nan"), "b.00001:11: expected a finite"),
        (lambda at: replace(at / "b.00001", "(-1, -2, 0;", "(-2, -2, 0;"), "given twice"),
        (lambda at: replace(at / "A.00001", "x  (5,", "x  (9999999999,"), "A.00001:10: expected a"),
        (lambda at: replace(at / "A.00001", "Periodic: 8", "Periodic: 0"), "differ from the first"),
        (lambda at: replace(at / "A.00000", "0: 0 0 -1", "0: 0 0 0"), "has an entry twice"),
    ],
)
def test_a_damaged_file_gets_one_message(print_system, tmp_path, damage, message):
    files, _, _ = print_system(tmp_path, 3, "3 1 1 0")
    damage(tmp_path)
    assert fails(*miniapp_command(*files, processes=2)).count(message) == 1
