# SPDX-License-Identifier: Apache-2.0 OR MIT
"""Solve time against the added delay."""

from __future__ import annotations

from pathlib import Path

from matplotlib.figure import Figure

from ..compare.plots import whiskers
from ..figures import Json


def plot(points: list[Json], path: Path) -> None:
    sides = sorted({point["side"] for point in points})
    figure = Figure(figsize=(4.4 * len(sides), 3.6), constrained_layout=True)
    for axes, side in zip(figure.subplots(1, len(sides)), sides):
        for name in dict.fromkeys(point["name"] for point in points):
            own = [point for point in points if (point["name"], point["side"]) == (name, side)]
            times = [point["solve_seconds"] for point in own]
            delays = [point["delay_microseconds"] for point in own]
            medians = [time["median"] for time in times]
            axes.errorbar(delays, medians, whiskers(times), marker="o", capsize=2, label=name)
        axes.set(title=f"{side}³ cells on 2 ranks", xlabel="added delay of a message, µs")
        axes.set(ylabel="solve, s", ylim=0)
        axes.spines[["top", "right"]].set_visible(False)
    figure.axes[-1].legend(fontsize=8, loc="center left", bbox_to_anchor=(1, 0.5))
    figure.savefig(path, dpi=110)
