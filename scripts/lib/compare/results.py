# SPDX-License-Identifier: Apache-2.0 OR MIT
"""The results: what is kept of each run, the summaries, and reading them back."""

from __future__ import annotations

import json
from pathlib import Path

from ..figures import CheckError, Json, spread

FORMAT_VERSION = 1
MEASURES = ("setup_seconds", "solve_seconds", "waiting_seconds", "peak_megabytes")
PROVENANCE = ("version", "hypre_version", "flags", "compiler", "mpi", "processor")


def sample_of(result: Json) -> Json:
    sample = {key: result[key] for key in ("iterations", "true_residual", *MEASURES)}
    sample["steps"] = [
        {key: step[key] for key in ("step", "iterations", "solution_norm")}
        for step in result["steps"]
    ]
    return sample


def record(comparison: Json, entry: Json, result: Json) -> None:
    """A speed-up is the median of the rounds' ratios, so that a slow spell hits both sides."""
    baseline = comparison["contenders"][0]
    if entry is baseline:
        comparison |= {"cells": result["cells"], "patches": result["patches"]}
    entry |= {key: result[key] for key in (*PROVENANCE, "iterations", "notes")}
    entry["runs"].append(sample_of(result))
    entry["true_residual"] = max(run["true_residual"] for run in entry["runs"])
    for measure in MEASURES:
        entry[measure] = spread([run[measure] for run in entry["runs"]])
    for other in measured(comparison):
        pairs = list(zip(baseline["runs"], other["runs"]))
        for phase in ("setup", "solve"):
            key = f"{phase}_seconds"
            other[f"{phase}_speedup"] = spread([old[key] / new[key] for old, new in pairs])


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
