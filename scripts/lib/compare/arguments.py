# SPDX-License-Identifier: Apache-2.0 OR MIT
"""The command line."""

from __future__ import annotations

import argparse
import re
from pathlib import Path

from .allocation import find_allocation
from .contenders import Layout
from .workloads import WORKLOADS

STUDIES = {
    "compare": "stock, tuned stock, patched in three layouts, and the compact cycle (default)",
    "ladder": "turns on one change at a time",
    "search": "tries every layout, and names the best",
    "strong": "the same problem on more and more cores",
    "weak": "a problem that grows with the cores",
    "tune": "finds the fastest solver settings and switches, within --budget",
}
NOT_FOR_TUNE = ("brief", "single", "cycle", "precision", "other", "csv", "plot", "dry_run")
EPILOG = "\n".join(
    [
        "studies:",
        *(f"  {name:<9}{text}" for name, text in STUDIES.items()),
        "",
        "Other arguments go to the mini-app. A layout reads processes x endpoints x team.",
    ]
)


def positive(text: str) -> int:
    if not re.fullmatch("[0-9]{1,6}", text.strip()) or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 1 to 999999")
    return int(text)


def counts(text: str) -> list[int]:
    return sorted(set(map(positive, text.split(","))))


def layouts(text: str) -> list[Layout]:
    triples = [one.split("x") for one in text.split(",")]
    if any(len(triple) != 3 for triple in triples):
        raise argparse.ArgumentTypeError(f"'{text}' is not like 4x16x1,1x16x4")
    return [Layout(*map(positive, triple)) for triple in triples]


def named_program(text: str) -> tuple[str, Path]:
    name, _, program = text.partition("=")
    if not name or not Path(program).is_file():
        raise argparse.ArgumentTypeError(f"'{text}' is not NAME=PROGRAM, or there is no such file")
    return name, Path(program).resolve()


def image(text: str) -> Path:
    if Path(text).suffix not in (".png", ".svg", ".pdf"):
        raise argparse.ArgumentTypeError(f"'{text}' does not end in .png, .svg or .pdf")
    return Path(text)


def add_outputs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--csv", type=Path, metavar="PATH", help="write one row for each run")
    parser.add_argument("--plot", type=image, metavar="PATH", help="draw to .png, .svg or .pdf")


def parse_report(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="hypre-compare report", description="Turns stored results into a table and a plot."
    )
    parser.add_argument("json", type=Path, metavar="RESULTS.json")
    add_outputs(parser)
    return parser.parse_args(words, argparse.Namespace(study="report"))


def parse_study(study: str, words: list[str]) -> argparse.Namespace:
    found = find_allocation()
    parser = argparse.ArgumentParser(
        prog="hypre-compare",
        description="Times stock and patched hypre in turn, and checks that they agree.",
        usage="%(prog)s [STUDY] [options] [FILE] [mini-app options]\n"
        "       %(prog)s report RESULTS.json [--csv PATH] [--plot PATH]",
        epilog=EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.set_defaults(nodes=[found.nodes], cores=[found.cores], gpus=0, layouts=[], other=[])
    add = parser.add_argument
    add("--workload", action="append", choices=[*WORKLOADS, "all"], help="may repeat")
    add("--rounds", type=positive, default=5, metavar="N", help="runs of each side (5)")
    add("--budget", type=positive, default=300, metavar="SECONDS", help="for tune (300)")
    add(
        "--timeout",
        type=positive,
        metavar="SECONDS",
        help="stop a run that takes longer (an hour at first)",
    )
    add("--nodes", type=counts, metavar="N", help=f"nodes ({found.nodes}); a list for scaling")
    add("--cores", type=counts, metavar="N", help=f"cores of a node ({found.cores}); or a list")
    add("--gpus", type=positive, metavar="N", help="GPUs of a node; solve on those")
    add("--layouts", type=layouts, metavar="PxExT,...", help="patched layouts of one node")
    add("--brief", action="store_true", help="compare only stock, patched and compact")
    add("--single", action="store_true", help="add a single-precision preconditioner")
    add("--cycle", choices=["stock", "compact"], help="of all patched contenders")
    add("--precision", choices=["double", "single"], help="of all patched preconditioners")
    add(
        "--other",
        type=named_program,
        action="append",
        metavar="NAME=PROGRAM",
        help="add a mini-app that 'make peer' linked to another hypre",
    )
    add(
        "--launcher",
        default=found.launcher,
        metavar="COMMAND",
        help="mpirun, srun, jsrun or flux, with options of your own (%(default)s)",
    )
    add("--programs", type=Path, metavar="DIR", help="the folder of the mini-apps")
    add("--json", type=Path, metavar="PATH", help="save after each run, and resume from here")
    add("--overwrite", action="store_true", help="start afresh, whatever --json holds")
    add_outputs(parser)
    add("--dry-run", action="store_true", help="only print the commands")
    options, problem = parser.parse_known_args(words, argparse.Namespace(study=study))
    options.problem = problem
    if not options.workload and not problem:
        parser.error("give a .ups file, --cells X,Y,Z or --workload NAME")
    if any(word.partition("=")[0] in ("--endpoints", "--team-size") for word in problem):
        parser.error("give endpoints and teams with --layouts")
    for name in NOT_FOR_TUNE if study == "tune" else ():
        if getattr(options, name):
            parser.error(f"--{name.replace('_', '-')} does not apply to tune")
    return options


def parse_arguments(words: list[str]) -> argparse.Namespace:
    if words[:1] == ["report"]:
        return parse_report(words[1:])
    if words and words[0] in STUDIES:
        return parse_study(words[0], words[1:])
    return parse_study("compare", words)
