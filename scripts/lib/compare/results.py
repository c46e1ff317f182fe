# SPDX-License-Identifier: Apache-2.0 OR MIT
"""The results: what is kept of each run, the summaries, and reading them back."""

from __future__ import annotations

import json
from collections.abc import Callable
from operator import itemgetter
from pathlib import Path

from ..figures import CheckError, Json, spread

FORMAT_VERSION = 1
MEASURES = ("setup_seconds", "solve_seconds", "waiting_seconds", "peak_megabytes")
# Earlier releases wrote format 1 without these, and without "correct".
STEP_MEASURES = ("write_seconds", "read_seconds", "step_seconds")
PROVENANCE = ("version", "hypre_version", "flags", "compiler", "mpi", "processor")


def sample_of(result: Json) -> Json:
    sample = {key: result[key] for key in ("iterations", "true_residual", *MEASURES)}
    sample |= {key: result[key] for key in (*STEP_MEASURES, "correct") if key in result}
    sample["method"] = [result["solver"], result["preconditioner"]]
    sample["single_cycles"] = result.get("single_cycles", False)
    sample["steps"] = [
        {key: step[key] for key in ("step", "iterations", "solution_norm")}
        for step in result["steps"]
    ]
    return sample


def record(comparison: Json, entry: Json, result: Json) -> None:
    baseline = comparison["contenders"][0]
    if entry is baseline:
        comparison |= {"cells": result["cells"], "patches": result["patches"]}
    entry |= {key: result[key] for key in (*PROVENANCE, "iterations", "notes")}
    entry["runs"].append(sample_of(result))
    residuals = [run["true_residual"] for run in entry["runs"]]
    entry["true_residual"] = None if None in residuals else max(residuals)  # None is not a number
    for measure in (*MEASURES, *STEP_MEASURES):
        if all(measure in run for run in entry["runs"]):
            entry[measure] = spread([run[measure] for run in entry["runs"]])
    for other in measured(comparison):
        for phase in ("setup", "solve", "step"):
            key = f"{phase}_seconds"
            if key in baseline and key in other:
                other[f"{phase}_speedup"] = speedup(baseline, other, itemgetter(key))


def speedup(baseline: Json, entry: Json, seconds_of: Callable[[Json], float]) -> Json:
    """The median of the rounds' ratios, so that a slow spell hits both sides."""
    pairs = zip(baseline["runs"], entry["runs"])
    return spread([seconds_of(old) / seconds_of(new) for old, new in pairs])


def setup_and_solve_seconds(run: Json) -> float:
    return float(run["setup_seconds"] + run["solve_seconds"])


def iteration_seconds(run: Json) -> float:
    return float(run["solve_seconds"] / max(1, sum(step["iterations"] for step in run["steps"])))


def converged(entry: Json) -> bool:
    return all(run.get("correct", True) for run in entry["runs"])


def stock_converged(comparison: Json) -> bool:
    return converged(comparison["contenders"][0])


def measured(comparison: Json) -> list[Json]:
    return [entry for entry in comparison["contenders"] if entry["runs"]]


def by_problem(results: Json) -> dict[str, list[Json]]:
    """Leaves out the comparisons that have not begun."""
    problems: dict[str, list[Json]] = {}
    for comparison in filter(measured, results["comparisons"]):
        problems.setdefault(comparison["name"], []).append(comparison)
    return problems


def layout_of(entry: Json) -> str:
    return f"{entry['processes']}x{entry['endpoints']}x{entry['team_size']}"


def read_results(path: Path) -> Json:
    try:
        results: Json = json.loads(path.read_bytes())
        version = results["format_version"]
        if version == FORMAT_VERSION:
            identity_of(results)
    except OSError as error:
        raise CheckError(f"cannot read {path}: {error.strerror}") from error
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise CheckError(f"{path} is not a result file of hypre-compare: {error!r}") from error
    if version != FORMAT_VERSION:
        raise CheckError(f"{path} has format {version!r}; this release reads {FORMAT_VERSION}")
    return results


def identity_of(results: Json) -> list[object]:
    """Runs belong together only if the same programs made them in the same way."""
    return [
        (results["study"], entry["name"], entry["command"], entry["sha256"])
        for comparison in results["comparisons"]
        for entry in comparison["contenders"]
    ]
