# SPDX-License-Identifier: Apache-2.0 OR MIT
"""One figure for a study. Whiskers span the rounds' range."""

from __future__ import annotations

import io
import textwrap
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator, StrMethodFormatter

from ..figures import CheckError, Json, write_whole
from .plan import SCALING
from .results import (
    by_problem,
    iteration_seconds,
    measured,
    setup_and_solve_seconds,
    speedup,
    stock_converged,
)

STOCK, PATCHED, COMPACT, OTHER = "#8c8c8c", "#0072b2", "#009e73", "#e69f00"


def literal(text: str, width: int = 44) -> str:
    """Keeps a user's name from being read as mathematics."""
    printable = text.encode(errors="replace").decode()
    return textwrap.fill(printable, width, max_lines=3).replace("$", r"\$")


def whiskers(spreads: list[Json]) -> list[list[float]]:
    return [
        [one["median"] - one["min"] for one in spreads],
        [one["max"] - one["median"] for one in spreads],
    ]


def colour_of(entry: Json) -> str:
    if entry.get("cycle") == "compact":
        return COMPACT
    if not entry["stocks_algorithm"] and not entry.get("tuned"):
        return OTHER
    return STOCK if entry["name"].startswith("stock") else PATCHED


def draw_speedups(axes: Axes, comparison: Json) -> None:
    entries = measured(comparison)
    solved = stock_converged(comparison)
    speedups = [
        entry["solve_speedup"] if solved else speedup(entries[0], entry, iteration_seconds)
        for entry in entries
    ]
    bars = axes.barh(
        range(len(entries)),
        [one["median"] for one in speedups],
        xerr=whiskers(speedups),
        color=[colour_of(entry) for entry in entries],
        error_kw={"linewidth": 0.8, "capsize": 2},
    )
    axes.bar_label(bars, [f"{one['median']:.2f}" for one in speedups], padding=3, fontsize=9)
    axes.set_yticks(range(len(entries)), [literal(entry["name"], 24) for entry in entries])
    axes.invert_yaxis()
    axes.axvline(1, color="black", linewidth=0.6, linestyle=":")
    axes.margins(x=0.16)
    axes.set_xlabel("solve speed-up over stock" if solved else "speed-up per iteration; no answer")


def draw_overview(axes: Axes, comparisons: list[Json]) -> None:
    """A group of bars for each problem. Stock is the foot of the axis."""
    groups = [
        {
            entry["name"]: speedup(entries[0], entry, setup_and_solve_seconds)
            for entry in entries[1:]
        }
        for entries in map(measured, comparisons)
    ]
    names = list(dict.fromkeys(name for group in groups for name in group))
    width = 0.84 / len(names)
    for number, name in enumerate(names):
        found = {place: group[name] for place, group in enumerate(groups) if name in group}
        medians = [one["median"] for one in found.values()]
        bars = axes.bar(
            [place + (number - (len(names) - 1) / 2) * width for place in found],
            [median - 1 for median in medians],
            width,
            bottom=1,
            yerr=whiskers(list(found.values())),
            error_kw={"linewidth": 0.6},
            label=literal(name),
        )
        axes.bar_label(bars, [f"{median:.1f}" for median in medians], padding=2, fontsize=7)
    axes.set(yscale="log", ylabel="speed-up of set-up plus solve over stock")
    axes.set_xticks(range(len(groups)), [literal(one["name"], 12) for one in comparisons])
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.yaxis.set_minor_locator(NullLocator())
    axes.axhline(1, color="black", linewidth=0.6)
    axes.spines[["top", "right"]].set_visible(False)
    axes.margins(x=0.01)
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncol=4, frameon=False)


def draw_scaling(axes: Axes, series: list[Json], study: str) -> None:
    lines: dict[str, dict[int, Json]] = {}
    for comparison in series:
        for entry in measured(comparison):
            cores = comparison["nodes"] * comparison["cores"]
            lines.setdefault(entry["name"], {})[cores] = entry["solve_seconds"]
    for name, points in lines.items():
        times = list(points.values())
        medians = [one["median"] for one in times]
        axes.errorbar(
            list(points), medians, whiskers(times), marker="o", capsize=2, label=literal(name)
        )
    sizes = list(lines["stock"])
    first = lines["stock"][sizes[0]]["median"]
    ideal = [first * (sizes[0] / size if study == "strong" else 1) for size in sizes]
    axes.plot(sizes, ideal, ":", color=STOCK, label="stock, if it scaled perfectly")
    axes.set(xscale="log", yscale="log", xlabel=f"cores ({study} scaling)", ylabel="solve, s")
    axes.set_xticks(sizes, [str(size) for size in sizes])
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 3, 5)))
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_minor_locator(NullLocator())
    axes.legend(fontsize=8)


def overview(comparisons: list[Json]) -> Figure:
    bars = sum(len(one["contenders"]) for one in comparisons)
    figure = Figure(figsize=(max(6, 0.22 * bars), 4.4), constrained_layout=True)
    draw_overview(figure.add_subplot(), comparisons)
    return figure


def panels(problems: dict[str, list[Json]], study: str) -> Figure:
    scales = study in SCALING
    columns = min(len(problems), 3)
    rows = -(-len(problems) // columns)
    bars = max(len(series[0]["contenders"]) for series in problems.values())
    height = 3.6 if scales else 1.1 + 0.27 * bars
    figure = Figure(figsize=(4.8 * columns, height * rows), constrained_layout=True)
    for number, (name, series) in enumerate(problems.items(), 1):
        axes = figure.add_subplot(rows, columns, number)
        axes.set_title(literal(name), fontsize=10, fontweight="bold")
        axes.spines[["top", "right"]].set_visible(False)
        if scales:
            draw_scaling(axes, series, study)
        else:
            draw_speedups(axes, series[0])
    return figure


def plot(results: Json, path: Path) -> None:
    problems = by_problem(results)
    if not problems:
        raise CheckError("there are no runs to plot")
    firsts = [series[0] for series in problems.values()]
    is_overview = results["study"] == "compare" and len(firsts) > 1
    if is_overview and all(stock_converged(one) and measured(one)[1:] for one in firsts):
        figure = overview(firsts)
    else:
        figure = panels(problems, results["study"])
    image = io.BytesIO()
    figure.savefig(image, format=path.suffix[1:], dpi=110)
    write_whole(path, image.getvalue())
