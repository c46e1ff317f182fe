# SPDX-License-Identifier: Apache-2.0 OR MIT
import json

import pytest
from helpers import BUILD, ELBOW, ROOT, fails, miniapp, miniapp_command, run

TEXT = ELBOW.read_text()
UINTAH_INPUTS = ROOT.parent / "shared/ups"


def resolve(tmp_path, text, *options, encoding="latin-1"):
    (tmp_path / "in.ups").write_bytes(text.encode(encoding))
    return miniapp(tmp_path / "in.ups", "--dry-run", *options)


def pick(result, *keys):
    return tuple(result[key] for key in keys)


def test_two_boxes_with_a_spacing_resolve():
    result = miniapp(ELBOW, "--dry-run")
    assert pick(result, "cells", "patches", "extent", "periodic") == (
        20 * 6 * 8 + 7 * 13 * 8,
        8,
        [20, 19, 8],
        [False, False, True],
    )
    assert pick(result, "solver", "preconditioner", "tolerance", "setupFrequency", "problem") == (
        "cg",
        "pfmg",
        1e-8,
        3,
        "plume",
    )
    assert result["format_version"] == 1
    assert "iterations" not in result


def test_the_defaults_are_uintahs():
    result = miniapp("--cells", "4,5,6", "--dry-run")
    assert pick(result, "solver", "preconditioner", "tolerance", "maxiterations") == (
        "smg",
        "diagonal",
        1e-10,
        75,
    )
    assert pick(result, "npre", "npost", "relax_type", "skip", "setupFrequency", "cells") == (
        1,
        1,
        1,
        0,
        1,
        120,
    )


def test_options_override_the_file():
    result = miniapp(
        ELBOW,
        "--dry-run",
        "--solver",
        "GMRES",
        "--relax_type",
        "2",
        "--setup-frequency=0",
        "--problem",
        "bubble",
    )
    assert pick(result, "solver", "relax_type", "setupFrequency", "problem", "tolerance") == (
        "gmres",
        2,
        0,
        "bubble",
        1e-8,
    )


def test_components_bring_their_habits(tmp_path):
    assert resolve(tmp_path, TEXT.replace("ICE>", "ARCHES>"))["setupFrequency"] == 0
    assert resolve(tmp_path, TEXT.replace("ICE>", "Wasatch>"))["stencil"] == "full"


def test_the_last_solver_block_wins_and_a_models_parameters_do_not_count(tmp_path):
    more = "<Solver><Parameters><skip>1</skip></Parameters></Solver>"
    more += "<Model><Parameters><k>2</k></Parameters></Model></CFD>"
    assert pick(resolve(tmp_path, TEXT.replace("</CFD>", more)), "solver", "skip") == ("smg", 1)


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8-sig", "utf-16"])
def test_encodings_line_ends_and_comments_do_not_change_values_or_lines(tmp_path, encoding):
    text = (
        TEXT.replace("an L", "an L " + "é" * 200)
        .replace("1.e-8", "<!-- 1e-3 -->\t1.E-08")
        .replace("\n", "\r\n")
    )
    assert resolve(tmp_path, text, encoding=encoding)["tolerance"] == 1e-8
    (tmp_path / "in.ups").write_bytes(text.replace("CG ", "CGS").encode(encoding))
    assert "in.ups:25: <solver>" in fails(*miniapp_command(tmp_path / "in.ups"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1.e-8", "1,5e-8", "in.ups:27: <tolerance>: '1,5e-8' is not a number"),
        ("setupFrequency", "setupFreq", "in.ups:28: <setupFreq>: is not a solver setting"),
        ("[3, 1, 2]", "[3, 1]", "in.ups:9: <patches>: '[3, 1]' is not three values"),
        ("[3, 1, 2]", "[3, 7, 2]", "7 patches along y are more than its 6 cells"),
        ("[.3, .6, 0]", "[.3, .5, 0]", "boxes 1 and 2 overlap"),
        ("[.3, .6, 0]", "[.35, .6, 0]", "in.ups:12: <lower>: does not lie on a face"),
        ("[.1, .1, .1]", "[1e-9, .1, .1]", "more than 1048576 cells"),
        ("periodic>", "Periodic>", "write <periodic>"),
        ("<spacing>", '<include href="x.xml"/><spacing>', "includes are not read"),
        ("</Level>", "", "not well-formed XML"),
    ],
)
def test_a_bad_file_gets_one_message_that_says_where(tmp_path, old, new, message):
    (tmp_path / "in.ups").write_text(TEXT.replace(old, new))
    assert fails(*miniapp_command(tmp_path / "in.ups", processes=2)).count(message) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "give a .ups file"),
        ("missing.ups", "missing.ups: No such file"),
        ("/dev/zero", "larger than"),
        ("--cells 8,8,0", "--cells: '0' is not a whole number"),
        ("--cells 8,8,8 --tolerance nan", "--tolerance: 'nan' is not a number"),
        ("--cells 8,8,8 --sovler cg", "--sovler"),
        ("--cells 8,8,8 --solver sparsemsg --relax_type 2", "red-black"),
        ("--cells 9999,9999,9999", "32-bit indices"),
        ("--cells 8,8,8 --json /no/such/folder/out.json", "cannot write /no/such/folder/out.json"),
    ],
)
def test_a_bad_command_line_names_the_cause(arguments, message):
    assert message in fails(*miniapp_command(*arguments.split()))


def test_the_stock_program_refuses_threads():
    assert "need the patched hypre" in fails(*miniapp_command(ELBOW, "--endpoints", 2, stock=True))


def test_a_files_name_stays_text_in_json(tmp_path):
    path = tmp_path / 'a "b" \\ %s\n.ups'
    path.write_text(TEXT)
    table = run(BUILD / "hypre-miniapp", path, "--dry-run", "--json", tmp_path / "out.json").stdout
    assert json.loads((tmp_path / "out.json").read_text())["file"] == str(path)
    assert "holds no matrix" in table


# Uintah's own inputs are not part of the project; they are tried where they lie beside it.
@pytest.mark.skipif(not UINTAH_INPUTS.is_dir(), reason="no copies of Uintah's inputs")
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("helium_150", (3375000, 64, 1e-10, 1, 1)),
        ("helium_21", (9261, 1, 1e-10, 1, 1)),
        ("coal_720_patches", (612000, 720, 1e-10, 1, 1)),
        ("t_channel", (3000, 6, 1e-9, 0, 1)),
        ("periodic_24", (13824, 1, 1e-10, 1, 1)),
        ("wasatch_turbulence_32", (32768, 8, 1e-12, 1, 2)),
        ("ice_spacing", (125000, 8, 1e-8, 0, 1)),
        ("solver_test", (1000, 1, 1e-10, 0, 1)),
    ],
)
def test_uintahs_inputs_resolve_and_solve(name, expected):
    result = miniapp(UINTAH_INPUTS / f"{name}.ups", "--endpoints", 2)
    assert pick(result, "cells", "patches", "tolerance", "skip", "relax_type") == expected
    assert result["true_residual"] < 1.5 * result["tolerance"]
