# SPDX-License-Identifier: Apache-2.0 OR MIT
"""One run of the mini-app, and the check that it agrees with stock's."""

from __future__ import annotations

import json
import shlex

from ..figures import CheckError, Json
from .jobs import FailedRunError, output_of


def result_in(printed: str) -> Json:
    """A site's prologue, or an MPI's warning, may stand before or after the result."""
    try:
        start = ("\n" + printed).index('\n{\n  "format_version"')
        result: Json = json.JSONDecoder().raw_decode(printed, start)[0]
    except ValueError:
        return {}
    return result


def check_placement(result: Json, nodes: int) -> None:
    """A launcher may drop or misread the options that spread the processes."""
    hosts = result.get("hosts", [])  # an earlier release's mini-app only counts the nodes
    each = result["processes"] // nodes
    if result["nodes"] == nodes and all(len(host["ranks"]) == each for host in hosts):
        return
    found = ", ".join(f"{len(host['ranks'])} on {host['name']}" for host in hosts[:8])
    raise CheckError(
        f"{each} process(es) were asked for on each of {nodes} node(s), but they ran on"
        f" {result['nodes']}{f' ({found})' if found else ''}; check --nodes and --cores, or give"
        " --launcher the hosts and the options that place processes"
    )


def run_once(
    entry: Json, nodes: int, must_converge: bool, limit: float, quiet: bool = False
) -> Json:
    command = shlex.join(entry["command"])
    what = f"{entry['command'][0]} to run '{entry['name']}' on {entry['processes']} process(es)"
    try:
        result = result_in(output_of(entry["command"], what, limit, quiet))
    except FailedRunError as failure:
        result = result_in(failure.printed)
        if must_converge or result.get("correct", True):
            raise
    if not result:
        raise CheckError(f"this did not print the mini-app's JSON: {command}")
    if not result.get("steps"):
        raise CheckError(f"this solved nothing, so there is nothing to time: {command}")
    if result["processes"] != entry["processes"]:
        raise CheckError(
            f"MPI saw {result['processes']} of {entry['processes']} processes; the launcher may not"
            f" suit this MPI (try --launcher 'srun --mpi=pmix'): {command}"
        )
    check_placement(result, nodes)
    return result


def check_agreement(baseline: Json, run: Json, entry: Json) -> None:
    """Each run has checked its own residual. This checks that both took the same way there."""
    if entry["cycle"] == "compact":  # another way, and another of a singular system's solutions
        return
    slack = 2 if entry["precision"] == "single" else 1
    accuracy = max(1e-9, 100 * baseline["true_residual"], 100 * run["true_residual"])
    same_method = (
        entry["stocks_algorithm"] and baseline.get("method", run["method"]) == run["method"]
    )
    if run["single_cycles"]:  # there is no answer to converge to, so only the same cycle agrees
        if not same_method:
            return
        accuracy = 1e-3 if entry["precision"] == "single" else 1e-6
    for expected, step in zip(baseline["steps"], run["steps"]):
        # Rounding may tip the last iteration, and builds up over a long Krylov solve.
        extra = abs(step["iterations"] - expected["iterations"])
        if same_method and extra > max(slack, expected["iterations"] // 20):
            raise CheckError(
                f"at step {step['step']}, '{entry['name']}' took {step['iterations']} iterations"
                f" but stock took {expected['iterations']}"
            )
        difference = abs(step["solution_norm"] - expected["solution_norm"])
        if not difference <= accuracy * expected["solution_norm"]:
            raise CheckError(
                f"at step {step['step']}, the solution of '{entry['name']}' has norm"
                f" {step['solution_norm']} but stock's has {expected['solution_norm']}"
            )
