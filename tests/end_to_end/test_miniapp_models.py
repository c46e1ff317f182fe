# SPDX-License-Identifier: Apache-2.0 OR MIT
"""The equations of Uintah's components. What hypre is handed is compared with the formulas."""

import itertools
import math
import re

import pytest
from helpers import fails, miniapp, miniapp_command

SIZE = (6, 5, 4)
ORIGIN = (-1, 0, 2)
SPACING = (0.5, 0.4, 0.25)
VOLUME = math.prod(SPACING)
CELLS = list(itertools.product(*map(range, SIZE)))
PARAMETERS = "<Parameters><solver>cg</solver><maxiterations>500</maxiterations></Parameters>"
BOX = "<box><min>[0,0,0]</min><max>[1,0.8,9]</max></box>"
SPHERE = "<sphere><origin>[1,1,2.5]</origin><radius>0.7</radius></sphere>"
CYLINDER = "<cylinder><bottom>[-1,1,2.5]</bottom><top>[1,1,2.5]</top><radius>.5</radius></cylinder>"
CONE = "<cone><bottom>[0,1,2]</bottom><top>[0,1,3]</top><bottom_radius>1</bottom_radius></cone>"
SLANTED = "<parallelepiped><p1>[-1,0,2]</p1><p2>[0,0,2]</p2><p3>[1,2,2]</p3><p4>[-1,0,3]</p4>"
SLANTED += "</parallelepiped>"
OUTLET = '<Face side="x+"><BCType label="out" var="OutletBC"/></Face>'


def in_box(x, y, _z):
    return 0 <= x <= 1 and y <= 0.8


def in_sphere(*point):
    return math.dist(point, (1, 1, 2.5)) <= 0.7


def in_cylinder(x, y, z):
    return x <= 1 and math.hypot(y - 1, z - 2.5) <= 0.5


def ups(component, faces="", periodic="[0,0,0]"):
    return f"""<Uintah_specification><Grid><Level>
        <Box><lower>[-1,0,2]</lower><upper>[2,2,3]</upper>
        <resolution>[6,5,4]</resolution><patches>[3,2,2]</patches></Box>
        <periodic>{periodic}</periodic></Level>
        <BoundaryConditions>{faces}</BoundaryConditions></Grid>
        {component}</Uintah_specification>"""


def arches(pieces="", more=""):
    intrusion = f"<intrusion>{more}<geom_object>{pieces}</geom_object></intrusion>"
    return f"""<CFD><ARCHES><PressureSolver>{PARAMETERS}</PressureSolver><BoundaryConditions>
        <intrusions>{intrusion}</intrusions></BoundaryConditions></ARCHES></CFD>"""


def wasatch(density="<Constant/>", all_axes="true", geometry=""):
    return f"""<Wasatch><Density>{density}</Density><EmbeddedGeometry>{geometry}</EmbeddedGeometry>
        <MomentumEquations><X-Momentum/><Y-Momentum/><Pressure>{PARAMETERS}
        <Use3DLaplacian>{all_axes}</Use3DLaplacian></Pressure></MomentumEquations></Wasatch>"""


def cells_in(inside):
    def centre(cell):
        return (start + (i + 0.5) * h for start, i, h in zip(ORIGIN, cell, SPACING))

    return {cell for cell in CELLS if inside(*centre(cell))}


def plume(cell):
    """At the first step."""
    factors = zip(cell, SIZE, (0.6, 1.7, 2.3), (0.35, 0.48, 0.54))
    exponent = sum(s * (math.cos(math.tau * ((i + 0.5) / n - c)) - 1) for i, n, s, c in factors)
    return 1 - 0.86 * math.exp(exponent)


def expected_rows(
    weights, *, open_sides=None, periodic=(), solid=(), density=lambda _: 1, mass=0, full=False
):
    """`open_sides` maps an axis and a direction to the weights that it adds to the diagonal."""
    values = []
    for cell in CELLS:
        centre, beside = mass, []
        for axis, direction in itertools.product(range(3), (1, -1)):
            index = cell[axis] + direction
            index = index % SIZE[axis] if axis in periodic else index
            other = (*cell[:axis], index, *cell[axis + 1 :])
            coupling = 0
            if other not in CELLS:
                centre += (
                    (open_sides or {}).get((axis, direction), 0) * weights[axis] / density(cell)
                )
            elif cell not in solid and other not in solid:
                coupling = weights[axis] / ((density(cell) + density(other)) / 2)
            centre += coupling
            beside += [-coupling] * (full or direction < 0)
        values += [1 if cell in solid or centre == 0 else centre, *beside]
    return pytest.approx(values, rel=1e-12, abs=0)


def printed(folder, name):
    """Cell by cell, in the order of CELLS."""
    text = "".join(path.read_text() for path in folder.glob(f"{name}.0*"))
    lines = re.findall(r"\((\d+), (\d+), (\d+); (\d+)\) (\S+)", text)
    return [float(line[-1]) for line in sorted(lines)]


@pytest.fixture
def solve(tmp_path):
    """Returns the result, and the first step's matrix and right-hand side as hypre has them."""

    def run(text, *options, processes=1, stock=True):
        (tmp_path / "in.ups").write_text(text)
        arguments = [tmp_path / "in.ups", "--print-system", tmp_path, *options]
        result = miniapp(*arguments, processes=processes, stock=stock)
        return result, printed(tmp_path, "A"), dict(zip(CELLS, printed(tmp_path, "b")))

    return run


def habits(result):
    steps = [(step["rebuilt"], step["matrix_written"]) for step in result["steps"][1:]]
    return result["problem"], result["stencil"], result["guess"], result["reassembled"], *set(steps)


AREA_OVER_SPACING = (0.4 * 0.25 / 0.5, 0.5 * 0.25 / 0.4, 0.5 * 0.4 / 0.25)
OVER_SPACING_SQUARED = (4, 6.25, 16)


@pytest.mark.parametrize("stock", [True, False])
def test_arches(solve, stock):
    faces = OUTLET + '<Face side="y-" type="Pressure"/><Face side="y+" type="Wall"/>'
    result, matrix, rhs = solve(ups(arches(BOX), faces, "[0,0,1]"), processes=2, stock=stock)
    solid = cells_in(in_box)
    sides = {(0, 1): 2, (1, -1): 2}
    assert matrix == expected_rows(AREA_OVER_SPACING, open_sides=sides, periodic=[2], solid=solid)
    assert {cell for cell in CELLS if rhs[cell] == 0} == solid
    assert habits(result) == ("arches", "symmetric", "previous", False, (False, False))
    assert (result["solid_cells"], result["singular"], result["not_modelled"]) == (16, False, [])
    assert "open at x+ y-, walls at x- y+, 1 solid" in result["notes"][-1]


def test_an_option_rewrites_a_constant_matrix_and_stock_needs_no_assemble(solve):
    result, _, _ = solve(ups(arches(), OUTLET), "--update-coef-frequency", 1)
    assert habits(result)[3:] == (False, (False, True))


def test_older_arches_inputs_give_openings_as_regions(solve):
    region = "<box><min>[-9,2,-9]</min><max>[9,9,9]</max></box>"
    old = f"<PressureBC><geom_object>{region}</geom_object></PressureBC><intrusions>"
    _, matrix, _ = solve(ups(arches().replace("<intrusions>", old)))
    # The region lies beyond y+ alone, since the cells beyond the other sides have y below 2.
    assert matrix == expected_rows(AREA_OVER_SPACING, open_sides={(1, 1): 2})


def test_wasatch_with_constant_density_and_no_coupling_along_z(solve):
    geometry = f"<Inverted/><Intrusion><geom_object>{BOX}{SPHERE}</geom_object></Intrusion>"
    text = ups(wasatch(all_axes="false", geometry=geometry), '<Face side="z+" type="Open"/>')
    result, matrix, rhs = solve(text, processes=3)
    solid = set(CELLS) - cells_in(in_box) - cells_in(in_sphere)
    assert matrix == expected_rows((4, 6.25, 0), solid=solid)
    assert habits(result) == ("wasatch", "symmetric", "previous", False, (False, False))
    assert result["singular_parts"] == 4
    for plane in range(4):
        values = [value for cell, value in rhs.items() if cell[2] == plane]
        assert abs(sum(values)) < 1e-12 < max(values)


def test_wasatch_with_variable_density(solve):
    faces = '<Face side="x+" type="Outflow"/><Face side="x-" type="Velocity"/>'
    faces += '<Face side="z-"><BCType label="pressure" var="Dirichlet"/></Face>'
    result, matrix, _ = solve(ups(wasatch("<NameTag/>"), faces, "[0,1,0]"))
    sides = {(0, 1): 2, (2, -1): 2}
    assert matrix == expected_rows(
        OVER_SPACING_SQUARED, open_sides=sides, periodic=[1], density=plume, full=True
    )
    assert habits(result) == ("wasatch", "full", "previous", False, (False, True))


def test_ice(solve):
    faces = '<Face side="y+"><BCType label="Pressure" var="Dirichlet"/></Face>'
    faces += '<Face side="x-"><BCType label="Density" var="Dirichlet"/></Face>'
    component = f"<CFD><ICE><ImplicitSolver>{PARAMETERS}</ImplicitSolver></ICE></CFD>"
    result, matrix, _ = solve(ups(component, faces))
    gamma_p = 1.4 * 101325
    time_step = 10 * min(SPACING) / math.sqrt(gamma_p)
    weights = [time_step**2 * weight for weight in AREA_OVER_SPACING]
    mass = VOLUME / gamma_p
    assert matrix == expected_rows(weights, open_sides={(1, 1): 1}, density=plume, mass=mass)
    assert habits(result) == ("ice", "symmetric", "zero", False, (True, True))


@pytest.mark.parametrize(
    ("pieces", "inside"),
    [
        (CONE, lambda x, y, z: math.hypot(x, y - 1) <= 3 - z),
        (SLANTED, lambda x, y, _z: -1 < x - y <= 0),
        (f"<union>{BOX}{CYLINDER}</union>", lambda *p: in_box(*p) or in_cylinder(*p)),
        (f"<intersection>{BOX}{SPHERE}</intersection>", lambda *p: in_box(*p) and in_sphere(*p)),
        (
            f'<difference><union label="a">{SPHERE}</union>{CYLINDER}</difference>'
            f'<intersection><union label="a"/>{BOX}</intersection>',
            lambda *p: in_sphere(*p) and (in_box(*p) or not in_cylinder(*p)),
        ),
    ],
)
def test_solids_are_rows_of_the_identity(solve, pieces, inside):
    result, matrix, _ = solve(ups(arches(pieces), OUTLET))
    solid = cells_in(inside)
    assert result["solid_cells"] == len(solid) > 0
    assert matrix == expected_rows(AREA_OVER_SPACING, open_sides={(0, 1): 2}, solid=solid)


def test_a_part_that_a_solid_cuts_off_gets_a_source_that_sums_to_zero(solve):
    text = ups(arches("<box><min>[0.5,0,0]</min><max>[1,9,9]</max></box>"), OUTLET)
    result, _, rhs = solve(text, "--endpoints", 2, processes=2, stock=False)
    closed = sum(value for cell, value in rhs.items() if cell[0] < 3)
    assert abs(closed) < 1e-12 < 1e-3 < abs(sum(rhs.values()))
    assert result["singular_parts"] == 1
    alone = miniapp(result["file"], "--patches", "1,1,1", stock=True)
    assert result["steps"][-1]["solution_norm"] == pytest.approx(
        alone["steps"][-1]["solution_norm"]
    )


def test_one_line_names_what_was_not_modelled(solve):
    faces = '<Face circle="x+" type="Outflow"/><Face circle="x-" type="Inlet"/>'
    faces += '<include href="gone &quot;%s&quot;.xml"/>'
    pieces = f"<difference>{BOX}<tri/></difference>{SPHERE}"
    result, matrix, _ = solve(ups(arches(pieces, "<inverted/>"), faces))
    (line,) = (note for note in result["notes"] if "not modelled" in note)
    assert line.endswith(
        "; not modelled: solids made with <tri>, the closed part of x+,"
        """ the include 'gone "%s".xml', which was not found"""
    )
    solid = set(CELLS) - cells_in(in_sphere)
    assert matrix == expected_rows(AREA_OVER_SPACING, open_sides={(0, 1): 2}, solid=solid)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ups(arches(), '<Face side="w+"/>'), "in.ups:5: <Face>: side: 'w+' is not one of"),
        (ups(arches(SPHERE.replace("0.7", "-1"))), "<radius>: must not be negative"),
        (ups(arches(f"<difference>{BOX}</difference>")), "needs exactly two pieces"),
        (ups(arches('<box label="a"/>')), "no piece has the label 'a'"),
        (ups(arches('<union label="a"><union label="a"/></union>')), "nest more than 64 deep"),
        (ups(arches(SPHERE.replace("0.7", "9"))), "the solids fill every cell"),
        (ups(wasatch(all_axes="no")), "<Use3DLaplacian>: 'no' is not one of true, false"),
    ],
    ids=range(7),
)
def test_bad_physics_names_its_cause(tmp_path, text, message):
    (tmp_path / "in.ups").write_text(text)
    assert message in fails(*miniapp_command(tmp_path / "in.ups"))


def test_a_folder_that_cannot_take_the_printed_system_is_refused(tmp_path):
    (tmp_path / "file").touch()
    options = ["--cells", "4,4,4", "--print-system", tmp_path / "file/inside"]
    assert "cannot write" in fails(*miniapp_command(*options))


def test_the_folder_of_a_printed_system_is_created(tmp_path):
    miniapp(
        "--cells", "4,4,4", "--patches", "2,1,1", "--print-system", tmp_path / "a/b", processes=2
    )
    assert (tmp_path / "a/b/A.00001").is_file()
