# SPDX-License-Identifier: Apache-2.0 OR MIT
import json
import re

import pytest
from helpers import BUILD, ELBOW, ROOT, fails, miniapp, miniapp_command, run

TEXT = ELBOW.read_text()
PAPER = ELBOW.with_name("input.xml")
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
        "ice",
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
    wasatch = TEXT.replace("ICE>", "Wasatch>")
    assert pick(resolve(tmp_path, wasatch), "stencil", "setupFrequency") == ("symmetric", 0)
    plume = resolve(tmp_path, wasatch, "--problem", "plume")
    assert pick(plume, "problem", "stencil", "setupFrequency") == ("plume", "full", 3)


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
        (
            "<spacing>",
            '<include href="x.xml"/><spacing>',
            "in.ups:16: <include>: there is no file 'x.xml'",
        ),
        ("patches>", "pathces>", "in.ups:9: <pathces>: is not a tag of a box"),
        ("Parameters", "Paramters", "<Paramters>: solver settings belong in <Parameters>"),
        ("<lower>   [-1, 0, 0]    </lower>", "", "in.ups:6: <Box>: has no <lower>"),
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
        ("--cells 1000000,1000000,1000000 --patches 1000000,1000000,1000000", "32-bit indices"),
        ("--cells 100,100,100 --patches 100,100,100", "patches, but the limit is 100000"),
        (
            "--cells 3000,3000,3000 --patches 10,10,10 --endpoints 1000",
            "out of memory: a node needs",
        ),
        ("--cells 8,8,8 --grow 1000003", "would span more than"),
        ("--cells 8,8,8 --processes 4", "--dry-run"),
        ("--cells 8,8,8 --dry-run --nodes 3 --processes 2", "--nodes is more than"),
        ("--ping-pong", "an even number of processes"),
        ("--cells 8,8,8 --json /no/such/folder/out.json", "cannot write /no/such/folder/out.json"),
    ],
)
def test_a_bad_command_line_names_the_cause(arguments, message):
    assert message in fails(*miniapp_command(*arguments.split()))


@pytest.mark.parametrize(
    "encoding", ["windows-1251", "Shift_JIS", "UTF-8", "UTF-16-BE", "UTF-16-LE", "UTF-32"]
)
def test_other_letters_do_not_change_values_or_lines(tmp_path, encoding):
    letters = "сетка" + ("網🙂Ċ" if encoding.startswith("UTF") else "")
    text = TEXT.replace("ISO-8859-1", encoding).replace("an L", "an L " + letters * 200)
    assert resolve(tmp_path, text, encoding=encoding)["cells"] == 1688
    (tmp_path / "in.ups").write_bytes(text.replace("CG ", "CGS").encode(encoding))
    assert "in.ups:25: <solver>" in fails(*miniapp_command(tmp_path / "in.ups"))


@pytest.mark.parametrize("encoding", ["windows-1251", "ISO-2022-JP"])
def test_iconv_migrates_a_file_that_names_an_include_in_another_encoding(tmp_path, encoding):
    (tmp_path / "сетка.xml").write_text(TEXT)
    text = f'<?xml version="1.0" encoding="{encoding}"?><Uintah_specification>'
    text += '<include href="сетка.xml" section="Grid"/></Uintah_specification>'
    (tmp_path / "old.ups").write_bytes(text.encode(encoding))
    migrated = run("iconv", "-f", encoding, "-t", "UTF-8", tmp_path / "old.ups").stdout
    assert resolve(tmp_path, migrated, encoding="utf-8")["cells"] == 1688


def write_includes(folder, **files):
    for name, text in files.items():
        path = folder / f"{name.replace('_', '/')}.xml"
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"<Uintah_Include>\n{text}</Uintah_Include>")


def test_includes_nest_take_sections_and_keep_their_own_lines(tmp_path):
    nested = '<A><B><solver>gmres</solver></B><C><include href="skip.xml"/></C></A>'
    write_includes(tmp_path, sub_parts=nested)
    text = TEXT.replace("</CFD>", '<include href="sub/parts.xml" section="A/C"/></CFD>')
    text = text.replace("</CFD>", '<DataArchiver><include href="gone.xml"/></DataArchiver></CFD>')
    write_includes(
        tmp_path, sub_skip="<Parameters><solver>pfmg</solver><skip>1</skip></Parameters>"
    )
    assert pick(resolve(tmp_path, text), "solver", "skip") == ("pfmg", 1)
    write_includes(
        tmp_path, sub_skip="<Parameters><solver>pfmg</solver>\n<skip>2</skip></Parameters>"
    )
    assert "sub/skip.xml:3: <skip>: '2'" in fails(*miniapp_command(tmp_path / "in.ups"))


def test_includes_are_found_in_folders_above_and_on_the_include_path(tmp_path):
    for folder, skip in (("inputs", 1), ("other/inputs", 0)):
        (tmp_path / folder).mkdir(parents=True)
        write_includes(tmp_path / folder, ICE_skip=f"<skip>{skip}</skip>")
    path = tmp_path / "inputs/ICE/in.ups"
    path.write_text(TEXT.replace("<solver>", '<include href="inputs/ICE/skip.xml"/><solver>'))
    command = [BUILD / "hypre-miniapp", "--dry-run", "--json", "-"]
    assert json.loads(run(*command, "in.ups", cwd=path.parent).stdout)["skip"] == 1
    folders = ["--include-path", path.parent, "--include-path", tmp_path / "other"]
    assert json.loads(run(*command, *folders, path).stdout)["skip"] == 0
    assert "--include-path" in fails(*command, path, "--include-path", tmp_path / "none")


def chain(links, copies):
    files = {f"n{n}": f'<include href="n{n + 1}.xml"/>' * copies for n in range(links)}
    return files | {f"n{links}": ""}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (
            chain(3, 1) | {"n3": '<include href="./n1.xml"/>'},
            "n3.xml:2: <include>: the includes form a cycle",
        ),
        (chain(20, 1), "nest more than 16 deep"),
        (chain(12, 10), "more than 10000 includes"),
        (chain(1, 99) | {"n1": " " * 2**20}, "16 MB"),
        ({"n0": '<include href="in.ups" section="Mesh"/>'}, "has no section 'Mesh'"),
    ],
)
def test_includes_past_a_limit_are_refused(tmp_path, files, message):
    write_includes(tmp_path, **files)
    (tmp_path / "in.ups").write_text(TEXT.replace("<Grid>", '<include href="n0.xml"/><Grid>'))
    assert fails(*miniapp_command(tmp_path / "in.ups", processes=2)).count(message) == 1


def test_the_level_and_the_variable_can_be_chosen_and_are_named(tmp_path):
    fine = "<Level><Box><lower>[0,0,0]</lower><upper>[1,1,1]</upper>"
    fine += "<resolution>[5,6,7]</resolution></Box></Level></Grid>"
    other = '<Solver><Parameters variable="T"><solver>gmres</solver></Parameters></Solver></CFD>'
    text = TEXT.replace("</Grid>", fine).replace("</CFD>", other)
    text = re.sub("<Parameters[^>]*>", '<Parameters variable="p">', text, count=1)
    assert pick(resolve(tmp_path, text), "level", "cells", "solver") == (0, 1688, "gmres")
    chosen = resolve(tmp_path, text, "--level", 1, "--variable", "p")
    assert pick(chosen, "level", "cells", "solver") == (1, 210, "cg")
    assert "level 1 is solved" in chosen["notes"][0]
    assert "in.ups:24: <Parameters> applies" in chosen["notes"][1]
    assert "has levels 0 to 1" in fails(*miniapp_command(tmp_path / "in.ups", "--level", 2))
    assert "the variable 'q'" in fails(*miniapp_command(tmp_path / "in.ups", "--variable", "q"))


@pytest.mark.parametrize(
    ("box", "ratio", "ranks", "patches", "faces"),
    [
        ("Box", 1, 8, 8, 24),
        ("Box", 1.5, 8, 12, None),
        ('Box flatten="z"', 1, 8, 8, 20),
        ("Box", 1, 17, 16, None),
    ],
)
def test_auto_patch_follows_the_number_of_ranks(tmp_path, box, ratio, ranks, patches, faces):
    text = f"<Uintah_specification><Grid><Level><{box}><lower>[0,0,0]</lower><upper>[1,1,1]</upper>"
    text += f"<resolution>[16,16,16]</resolution><autoPatch>{ratio}</autoPatch>"
    text += "<patches>[1,1,1]</patches></Box></Level></Grid></Uintah_specification>"
    result = resolve(tmp_path, text, "--endpoints", ranks)
    assert result["patches"] == patches
    assert faces in (None, result["prediction"]["faces"]["between_ranks"]["messages"])


def test_the_papers_input_takes_a_fixed_count_on_a_right_hand_side_of_ones(tmp_path):
    small = PAPER.read_text().replace("<patch_size>32<", "<patch_size>4<")
    (tmp_path / "input.xml").write_text(small)
    result, stock = (miniapp(tmp_path / "input.xml", stock=stock) for stock in (False, True))
    assert pick(result, "cells", "patches", "endpoints", "iterations") == (4096, 64, 2, 20)
    assert (len(result["steps"]), stock["endpoints"], stock["iterations"]) == (10, 1, 20)
    # One cell has 6 x = 1.
    single = "<patch_size>1</patch_size><xpatches>1</xpatches><ypatches>1</ypatches>"
    (tmp_path / "input.xml").write_text(f"<input>{single}<zpatches>1</zpatches></input>")
    assert miniapp(tmp_path / "input.xml")["steps"][0]["solution_norm"] == pytest.approx(1 / 6)
    (tmp_path / "input.xml").write_text(f"<input>{single}</input>")
    assert "input.xml:1: <input>: has no <zpatches>" in fails(
        *miniapp_command(tmp_path / "input.xml")
    )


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
