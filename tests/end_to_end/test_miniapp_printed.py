# SPDX-License-Identifier: Apache-2.0 OR MIT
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


def cut_short(path, lines, characters=0):
    text = "".join(path.read_text().splitlines(keepends=True)[: -lines or None])
    path.write_text(text[: len(text) - characters])


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda at: cut_short(at / "A.00002", 1), "A.00002: cell (5, 3, 5) lacks a value"),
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
        (lambda at: replace(at / "A.00000", "0: 0 0 -1", "0: 1 1 -1"), "the stencil must have"),
    ],
)
def test_a_damaged_file_gets_one_message(print_system, tmp_path, damage, message):
    files, _, _ = print_system(tmp_path, 3, "3 1 1 0")
    damage(tmp_path)
    assert fails(*miniapp_command(*files, processes=2)).count(message) == 1
