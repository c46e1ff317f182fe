# SPDX-License-Identifier: Apache-2.0 OR MIT
"""One run of the mini-app, and the check that it agrees with stock's."""

from __future__ import annotations

import json
import os
import shlex
import subprocess

from ..figures import ALLOW_ROOT, CheckError, Json


def output_of(command: list[str]) -> str:
    try:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, env=ALLOW_ROOT | os.environ
        )
    except OSError as error:
        raise CheckError(f"cannot run {command[0]}: {error.strerror}") from error
    with process:
        try:
            printed = process.communicate()[0]
        finally:
            process.terminate()  # not killed, so that a launcher takes its ranks along
    if process.returncode != 0:
        raise CheckError(f"this failed with status {process.returncode}: {shlex.join(command)}")
    return printed.decode(errors="replace")


def run_once(entry: Json) -> Json:
    """A site's prologue, or an MPI's warning, may stand before or after the result."""
    command = shlex.join(entry["command"])
    printed = "\n" + output_of(entry["command"])
    try:
        start = printed.index('\n{\n  "format_version"')
        result: Json = json.JSONDecoder().raw_decode(printed, start + 1)[0]
    except ValueError as error:
        raise CheckError(f"this did not print the mini-app's JSON: {command}") from error
    if not result.get("steps"):
        raise CheckError(f"this solved nothing, so there is nothing to time: {command}")
    if result["processes"] != entry["processes"]:
        raise CheckError(
            f"MPI saw {result['processes']} of {entry['processes']} processes; the launcher may not"
            f" suit this MPI (try --launcher 'srun --mpi=pmix'): {command}"
        )
    return result


def check_agreement(baseline: Json, run: Json, entry: Json) -> None:
    """Each run has checked its own residual. This checks that both took the same way there."""
    slack = 2 if entry["precision"] == "single" else 1
    accuracy = max(1e-9, 100 * baseline["true_residual"], 100 * run["true_residual"])
    for expected, step in zip(baseline["steps"], run["steps"]):
        # Rounding may tip the last iteration, and builds up over a long Krylov solve.
        extra = abs(step["iterations"] - expected["iterations"])
        if entry["stocks_algorithm"] and extra > max(slack, expected["iterations"] // 20):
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
