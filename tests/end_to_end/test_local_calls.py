# SPDX-License-Identifier: Apache-2.0 OR MIT
"""A public call that does not communicate in stock must not do so in the patched library."""

import re

import pytest
from helpers import BUILD, PROGRAMS, run

STOCK = BUILD / "hypre/stock"
KRYLOV = ["PCG", "GMRES", "FlexGMRES", "LGMRES", "BiCGSTAB"]
SOLVERS = ["Jacobi", "PFMG", "SMG", "SparseMSG", "CycRed", "Hybrid", *KRYLOV]
# These have no Struct form, or only fill LOBPCG's tables.
NOT_FOR_STRUCT = r"HYPRE_(COGMRES|CGNR|StructSetup)\w+|HYPRE_PCGSetPreconditioner"
NO_MESSAGE = (
    r"MPI_(Comm_(rank|size|compare|c2f|f2c)|Type_\w+|Op_\w+|Group_\w+|Get_\w+|Wtime|Wtick"
    r"|Initialized|Finalized|Query_thread)"
)
ARGUMENTS = {
    "HYPRE_Int": "1",
    "HYPRE_Real": "0.5",
    "HYPRE_Int*": "(int[]){1, 1, 1}",
    "HYPRE_Real*": "(double[]){1, 1, 1}",
}


def symbols(hypre, which):
    return set(run("nm", "-j", which, hypre / "lib/libHYPRE.a").stdout.split())


def public_calls():
    """Stock's, with the types of their parameters. It declares a few that it does not have."""
    text = "".join(
        (STOCK / f"include/HYPRE_{name}.h").read_text()
        for name in ("struct_mv", "struct_ls", "krylov")
    )
    text = re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL)
    defined = symbols(STOCK, "--defined-only")
    return {
        name: [re.sub(r"\w+\s*$|\s", "", one) for one in parameters.split(",")]
        for name, parameters in re.findall(r"HYPRE_Int\s+(HYPRE_\w+)\s*\(([^;]*)\)\s*;", text)
        if name in defined and not re.fullmatch(NOT_FOR_STRUCT, name)
    }


def use_of(solver, interface, calls):
    """C code that solves once, and then makes every other call of the solver."""
    own = f"HYPRE_Struct{solver}"
    prefix = f"HYPRE_{interface}{solver}"

    def call(name, *given):
        rest = [ARGUMENTS.get(kind, "(void *)&scratch") for kind in calls[name][1 + len(given) :]]
        return f"CALL({name}, {', '.join(['(void *)solver', *given, *rest])});"

    name, comm = ("one_box", "SELF") if solver == "SparseMSG" else ("system", "WORLD")
    system = [f"(void *){name}.{part}" for part in "abx"]
    first = [
        (f"{prefix}SetTol", "tolerance"),
        (f"{prefix}SetMaxIter", "limit"),
        (f"{prefix}SetLogging", "1"),
        (f"{prefix}SetJacobiWeight", "0.6"),
        (
            f"{prefix}SetPrecond",
            "(void *)HYPRE_StructPFMGSolve",
            "(void *)HYPRE_StructPFMGSetup",
            "(void *)pfmg",
        ),
        (f"{prefix}Setup", *system),
        (f"{prefix}Solve", *system),
    ]
    last = f"{prefix}Destroy" if f"{prefix}Destroy" in calls else f"{own}Destroy"
    return [
        f"CALL({own}Create, MPI_COMM_{comm}, &solver);",
        "HYPRE_StructPFMGCreate(MPI_COMM_WORLD, &pfmg);",
        "HYPRE_StructPFMGSetMaxIter(pfmg, 1), HYPRE_StructPFMGSetTol(pfmg, 0);",
        *(call(*step) for step in first if step[0] in calls),
        "HYPRE_StructVectorSetConstantValues(system.x, 1);",
        *(
            call(name)
            for verb in ("Get", "Set")
            for name in calls
            if re.match(f"{prefix}{verb}[A-Z]", name)
        ),
        call(last),
        "HYPRE_StructPFMGDestroy(pfmg), HYPRE_ClearAllErrors();",
    ]


def build(hypre, folder, calls):
    """MPI's functions take only integers and pointers, so one form of wrapper serves them all."""
    counted = [
        name
        for name in symbols(hypre, "--undefined-only")
        if name.startswith("MPI_") and not re.fullmatch(NO_MESSAGE, name)
    ]
    names = [f"p{number}" for number in range(12)]
    parameters = ", ".join(f"long {name}" for name in names)
    lines = ['#include "every_call.h"']
    for name in counted:
        lines += [
            f"int __real_{name}({parameters});",
            f"int __wrap_{name}({parameters}) {{",
            f"++mpi_calls; return __real_{name}({', '.join(names)}); }}",
        ]
    lines += [
        "void use_solvers(System system, System one_box, double tolerance, int limit) {",
        "HYPRE_StructSolver solver, pfmg; void *scratch;",
        *(line for solver in SOLVERS for line in use_of(solver, "Struct", calls)),
        *(line for solver in KRYLOV for line in use_of(solver, "", calls)),
        "}",
    ]
    source, program = folder / f"{hypre.name}.c", folder / hypre.name
    source.write_text("\n".join(lines))
    options = [f"-I{PROGRAMS}", f"-I{hypre}/include", *(f"-Wl,--wrap={name}" for name in counted)]
    sources = [PROGRAMS / "every_call.c", source, hypre / "lib/libHYPRE.a"]
    run("mpicc", *options, *sources, "-lm", "-o", program)
    return program


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    folder, calls = tmp_path_factory.mktemp("calls"), public_calls()
    return [build(BUILD / "hypre" / kind, folder, calls) for kind in ("stock", "patched")]


def counts_of(program, ranks, cycle):
    run("mpirun", "-np", ranks, program, program, env={"HYPRE_EP_CYCLE": cycle}, timeout=120)
    return {
        (rank, number, *line.split()[:2]): int(line.split()[2])
        for rank in range(ranks)
        for number, line in enumerate(program.with_suffix(f".{rank}").read_text().splitlines())
    }


def may_communicate(rank, name):
    """A solver's Setup and Solve may, on a rank that has boxes."""
    has_boxes = rank < 2 or "SparseMSG" in name
    return has_boxes and name.endswith(("Setup", "Solve")) and "DiagScale" not in name


@pytest.mark.parametrize("cycle", ["stock", "compact"])
@pytest.mark.parametrize("ranks", [2, 3])
def test_a_call_that_is_local_in_stock_is_local(programs, ranks, cycle):
    stock, patched = (counts_of(program, ranks, cycle) for program in programs)
    assert {name for *_, name in patched} == set(public_calls())
    assert any(count > 0 for (*_, name), count in patched.items() if name == "HYPRE_PCGSolve")
    assert [
        (rank, context, name)
        for (rank, number, context, name), count in patched.items()
        if count > 0 and stock[rank, number, context, name] == 0 and not may_communicate(rank, name)
    ] == []
