# SPDX-License-Identifier: Apache-2.0 OR MIT
"""The results as text for people, and as CSV."""

from __future__ import annotations

import csv
import io
import shlex
from operator import itemgetter

from ..figures import Json, spread
from .conclusion import conclusion
from .plan import SCALING
from .results import (
    MEASURES,
    PROVENANCE,
    STEP_MEASURES,
    by_problem,
    converged,
    iteration_seconds,
    layout_of,
    measured,
    setup_and_solve_seconds,
    speedup,
    stock_converged,
)
from .sweep import missing_runs


def aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows)]
    return [
        "  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])])
        for first, *rest in rows
    ]


def ranged(values: Json, digits: int, unit: str = "") -> str:
    median, low, high = (f"{values[key]:.{digits}f}" for key in ("median", "min", "max"))
    return f"{median}{unit} ({low}-{high})"


def times_table(entries: list[Json]) -> list[str]:
    rows = [["hypre", "set-up s", "solve s", "waiting s", "MB"]]
    for entry in entries:
        times = [ranged(entry[measure], 4) for measure in MEASURES[:3]]
        rows.append([entry["name"], *times, ranged(entry["peak_megabytes"], 0)])
    return aligned(rows)


def speedup_table(entries: list[Json], is_ladder: bool) -> list[str]:
    rows = [["hypre", "layout", "iters", "residual", "set-up speed-up", "solve speed-up"]]
    rows[0] += ["of both"]
    rows[0] += ["over the last"] * is_ladder
    for last, entry in zip(entries[:1] + entries, entries):
        row = [entry["name"], layout_of(entry), str(entry["iterations"])]
        row.append(f"{entry['true_residual']:.1e}")
        row += [ranged(entry[f"{phase}_speedup"], 2, "x") for phase in ("setup", "solve")]
        row.append(ranged(speedup(entries[0], entry, setup_and_solve_seconds), 2, "x"))
        gain = speedup(last, entry, itemgetter("solve_seconds"))
        rows.append(row + [ranged(gain, 2, "x")] * is_ladder)
    return aligned(rows)


def step_table(entries: list[Json]) -> list[str]:
    if not all("step_speedup" in entry for entry in entries):
        return []
    rows = [["hypre", "write s", "read s", "one whole step s", "step speed-up"]]
    for entry in entries:
        times = [ranged(entry[measure], 4) for measure in STEP_MEASURES]
        rows.append([entry["name"], *times, ranged(entry["step_speedup"], 2, "x")])
    return ["", *aligned(rows)]


def iteration_table(entries: list[Json]) -> list[str]:
    """Solves that end without an answer may end at different counts."""
    rows = [["hypre", "layout", "converged", "iters", "residual", "ms per iteration", "speed-up"]]
    for entry in entries:
        residual = entry["true_residual"]
        rows.append(
            [
                *(entry["name"], layout_of(entry), "yes" if converged(entry) else "no"),
                str(entry["iterations"]),
                "nan" if residual is None else f"{residual:.1e}",
                ranged(spread([1e3 * iteration_seconds(run) for run in entry["runs"]]), 3),
                ranged(speedup(entries[0], entry, iteration_seconds), 2, "x"),
            ]
        )
    return aligned(rows)


def notes_of(entries: list[Json]) -> list[str]:
    notes: dict[str, list[str]] = {}
    for entry in entries:
        has_failed = converged(entries[0]) and not converged(entry)
        for note in entry["notes"] + ["it did not converge"] * has_failed:
            notes.setdefault(note, []).append(entry["name"])
    return [
        f"note{'' if len(names) == len(entries) else ' (' + '; '.join(names) + ')'}: {note}"
        for note, names in notes.items()
    ]


def best_layout(comparison: Json) -> list[str]:
    ranked = sorted(measured(comparison)[1:], key=lambda entry: entry["solve_seconds"]["median"])
    if not ranked:
        return []
    best, *others = ranked
    close = [
        layout_of(entry)
        for entry in others
        if entry["solve_seconds"]["min"] <= best["solve_seconds"]["max"]
    ]
    return [
        f"best: {best['name']}, as {best['processes']} processes with --endpoints"
        f" {best['endpoints']} --team-size {best['team_size']}, by solve time"
        + (f"; within its range: {', '.join(close)}" if close else "")
    ]


def comparison_lines(comparison: Json, study: str) -> list[str]:
    entries = measured(comparison)
    if stock_converged(comparison):
        tables = [
            *times_table(entries),
            "",
            *speedup_table(entries, study == "ladder"),
            *step_table(entries),
            *(best_layout(comparison) if study == "search" else []),
        ]
    else:
        tables = iteration_table(entries)
    return [
        f"{comparison['name']}: {comparison['cells']} cells in {comparison['patches']} patches,"
        f" on {comparison['nodes']} x {comparison['cores']} cores",
        *tables,
        *notes_of(entries),
        "",
    ]


def efficiency_lines(name: str, series: list[Json], study: str) -> list[str]:
    """Against stock on the fewest cores, for each cell and core."""

    def cost(comparison: Json, entry: Json) -> float:
        cores = comparison["nodes"] * comparison["cores"]
        return float(entry["solve_seconds"]["median"] * cores / comparison["cells"])

    reference = cost(series[0], series[0]["contenders"][0])
    names = list(dict.fromkeys(entry["name"] for one in series for entry in measured(one)))
    rows = [["nodes x cores", "cells", *names]]
    for comparison in series:
        cells = {
            entry["name"]: f"{entry['solve_seconds']['median']:.4f}"
            f" ({reference / cost(comparison, entry):.0%})"
            for entry in measured(comparison)
        }
        size = f"{comparison['nodes']} x {comparison['cores']}"
        rows.append([size, str(comparison["cells"]), *(cells.get(one, "-") for one in names)])
    title = f"{name}: {study} scaling; solve s, and efficiency against stock's first"
    return [title, *aligned(rows), ""]


def as_text(results: Json) -> str:
    lines = []
    for name, series in by_problem(results).items():
        for comparison in series:
            lines += comparison_lines(comparison, results["study"])
        if results["study"] in SCALING and all(map(stock_converged, series)):
            lines += efficiency_lines(name, series, results["study"])
        if sentence := conclusion(series[-1]):
            lines += [*sentence, ""]
    if missing := len(missing_runs(results)):
        lines.append(f"unfinished: {missing} runs are missing")
    return "\n".join(lines).rstrip() + "\n"


def as_csv(results: Json) -> bytes:
    """One row for each run. A quote keeps a spreadsheet from taking text for a formula."""
    of_comparison = ("nodes", "cores", "cells", "patches")
    of_entry = ("processes", "endpoints", "team_size", "precision", *PROVENANCE)
    of_run = ("iterations", "true_residual", *MEASURES)
    added = (*STEP_MEASURES, "correct")
    header = ["format_version", "study", "problem", "contender", "round"]
    rows: list[list[object]] = [
        [*header, *of_run, *of_comparison, *of_entry, "command", *added, "cycle"]
    ]
    for comparison in results["comparisons"]:
        for entry in comparison["contenders"]:
            rows.extend(
                [
                    *(results["format_version"], results["study"], comparison["name"]),
                    *(entry["name"], number),
                    *(run[key] for key in of_run),
                    *(comparison[key] for key in of_comparison),
                    *(entry[key] for key in of_entry),
                    shlex.join(entry["command"]),
                    *(run.get(key) for key in added),
                    entry.get("cycle", "stock"),
                ]
                for number, run in enumerate(entry["runs"], 1)
            )
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(inert, row) for row in rows)
    return text.getvalue().encode(errors="surrogateescape")


def inert(cell: object) -> object:
    is_formula = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{cell}" if is_formula else cell
