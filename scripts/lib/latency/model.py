# SPDX-License-Identifier: Apache-2.0 OR MIT
"""An iteration's time as work on cells, rounds of messages, and bytes over a bandwidth."""

from __future__ import annotations

import itertools
import math
from operator import itemgetter

import numpy

from ..figures import CheckError, Json

PATCH_CELLS = 16**3
# The library's defaults.
GATHER_CELLS = 128
OVERLAP_CELLS = 16384

# The paper's MPI-only run with 64^3 cells on each of 512 cores: 60 iterations took 17 s, of which
# 7.1 s were communication. Its Omni-Path carries 100 Gb/s for a node of 64 ranks.
PAPER = {"ranks": 512, "cells": 64**3, "iterations": 60, "solve": 17.0, "communication": 7.1}
BYTES_PER_SECOND = 100e9 / 8 / 64


def stages_of(ranks: int) -> list[int]:
    """The ranks that each stage of gathering joins, for a power of two."""
    count = math.ceil(math.log2(ranks) / 6)
    fan_in = 2 ** math.ceil(math.log2(ranks) / count)
    return [fan_in] * (count - 1) + [ranks // fan_in ** (count - 1)]


def rounds_of(name: str, ranks: int, cells: int, gather_cells: int = GATHER_CELLS) -> int:
    """Some on each level that is shared, two for each stage, and one for PCG's product."""
    levels = round(math.log2(ranks * cells))
    if name == "stock":
        return 4 * levels + 1
    if name == "compact":  # its levels shrink eightfold, and one rank takes those under 2^14 cells
        return 3 * ((levels - 11) // 3) + 2
    stages = stages_of(ranks)
    return 4 * (levels - round(math.log2(gather_cells * stages[-1]))) + 2 * len(stages) + 1


def overlapped_seconds(point: Json, work: float, latency: float) -> float:
    """Each of a large level's four rounds hides behind a quarter of that level's work."""
    if not point["name"].startswith("patched") or "no gathering or overlap" in point["name"]:
        return 0
    levels = int(math.log2(point["side"] ** 3 / 2 / OVERLAP_CELLS)) + 1
    return sum(4 * min(latency, work / 2 ** (level + 1) / 4) for level in range(levels))


def check(points: list[Json], links: list[Json]) -> list[Json]:
    """Predicts each delayed solve from the one without delay and a ping-pong. Nothing is fitted."""
    one_way = {link["delay_microseconds"]: link["one_way_seconds"] for link in links}
    undelayed = {
        (point["name"], point["side"]): point["solve_seconds"]["median"] / point["iterations"]
        for point in points
        if point["delay_microseconds"] == 0
    }
    errors = []
    for point in filter(itemgetter("delay_microseconds"), points):
        work = undelayed[point["name"], point["side"]]
        latency = one_way[point["delay_microseconds"]] - one_way[0]
        waits = (point["rounds"] + point["reductions"]) * latency
        seconds = point["iterations"] * (work + waits - overlapped_seconds(point, work, latency))
        errors.append(
            {key: point[key] for key in ("name", "side", "delay_microseconds")}
            | {"error": seconds / point["solve_seconds"]["median"] - 1}
        )
    return errors


def gathering_costs(seconds_per_cell: float) -> list[Json]:
    """An iteration's time for each threshold over that for the best, with 32^3 cells on a rank."""
    costs = []
    for ranks, latency in itertools.product((64, 16384), (2e-6, 2e-5, 1e-4, 1e-3)):
        times = {
            cells: (32**3 + cells * sum(stages_of(ranks))) * seconds_per_cell
            + (rounds_of("patched", ranks, 32**3, cells) + 2 * math.log2(ranks)) * latency
            for cells in (2**power for power in range(1, 13))
        }
        ratios = {str(cells): time / min(times.values()) for cells, time in times.items()}
        costs.append({"ranks": ranks, "latency_seconds": latency, "by_threshold": ratios})
    return costs


def fit(points: list[Json], name: str) -> Json:
    """Least squares of the relative error, on two ranks."""
    own = [point for point in points if point["name"] == name]
    terms = numpy.array(
        [
            [
                point["side"] ** 3 / 2,
                point["rounds"] + point["reductions"],
                (point["rounds"] + point["reductions"]) * 1e-6 * point["delay_microseconds"],
            ]
            for point in own
        ]
    )
    times = numpy.array([point["solve_seconds"]["median"] / point["iterations"] for point in own])
    factors = numpy.linalg.lstsq(terms / times[:, None], numpy.ones(len(own)), rcond=None)[0]
    return {
        "iterations": own[-1]["iterations"],
        "seconds_per_cell": float(factors[0]),
        "seconds_per_round": float(factors[1]),
        "share_of_delay": float(factors[2]),
        "worst_error": float(max(abs(terms @ factors / times - 1))),
    }


def predict(fits: Json, counts: list[Json], ranks: int, cells: int) -> Json:
    """For the paper's machine. Its own figures give the cost of a cell and of a round."""
    for count in counts:
        if rounds_of(count["name"], count["ranks"], PATCH_CELLS) != count["rounds"]:
            raise CheckError(f"the model's rounds are not the measured ones: {count}")
    widest = {count["name"]: count for count in counts}

    def waits(name: str, ranks: int, cells: int) -> float:
        return float(rounds_of(name, ranks, cells) + widest[name]["reductions"] * math.log2(ranks))

    def transfer(name: str, cells: int) -> float:
        return float(widest[name]["bytes"] * (cells / PATCH_CELLS) ** (2 / 3) / BYTES_PER_SECOND)

    known_ranks, known_cells, iterations = (
        int(PAPER[key]) for key in ("ranks", "cells", "iterations")
    )
    per_cell = (PAPER["solve"] - PAPER["communication"]) / iterations / known_cells
    per_round = PAPER["communication"] / iterations - transfer("stock", known_cells)
    per_round /= waits("stock", known_ranks, known_cells)
    prediction: Json = {"ranks": ranks, "cells_per_rank": cells, "seconds_per_round": per_round}
    for name in widest:
        gathered = GATHER_CELLS * sum(stages_of(ranks)) if name == "patched" else 0
        iterations = round(
            PAPER["iterations"] * fits[name]["iterations"] / fits["stock"]["iterations"]
        )
        speed = fits[name]["seconds_per_cell"] / fits["stock"]["seconds_per_cell"]
        prediction[name] = {
            "iterations": iterations,
            "rounds": rounds_of(name, ranks, cells),
            "work_seconds": iterations * (cells + gathered) * per_cell * speed,
            "latency_seconds": iterations * waits(name, ranks, cells) * per_round,
            "transfer_seconds": iterations * transfer(name, cells),
        }
    return prediction
