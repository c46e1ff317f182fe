# SPDX-License-Identifier: Apache-2.0 OR MIT
"""One run of the mini-app, and the check that it agrees with stock's."""

from __future__ import annotations

import json
import os
import shlex
import signal
import subprocess
import sys
import tempfile
import threading

from ..figures import ALLOW_ROOT, CheckError, Json

ERROR_MARK = b"hypre-miniapp: error: "


class FailedRunError(CheckError):
    """A command ended with an error, perhaps after it had printed a result."""

    def __init__(self, message: str, printed: str) -> None:
        super().__init__(message)
        self.printed = printed


def pass_on_errors(process: subprocess.Popen[bytes], quiet: bool) -> str:
    """Copies stderr as it comes. Returns the mini-app's first error, which MPI's text may bury."""
    cause = b""
    for line in process.stderr or ():
        if not quiet:
            sys.stderr.buffer.write(line)
            sys.stderr.buffer.flush()
        cause = cause or line.partition(ERROR_MARK)[2]
    return cause.decode(errors="replace").strip()


def output_of(command: list[str], limit: float | None = None) -> str:
    """A run with a limit in seconds is a trial: it may fail, so its stderr is not shown."""
    quiet = limit is not None
    with tempfile.TemporaryFile() as printed:
        try:
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=printed,
                stderr=subprocess.PIPE,
                env=ALLOW_ROOT | os.environ,
            )
        except OSError as error:
            raise CheckError(f"cannot run {command[0]}: {error.strerror}") from error
        timer = threading.Timer(limit or threading.TIMEOUT_MAX, process.terminate)
        with process:
            try:
                timer.start()
                cause = pass_on_errors(process, quiet)
                status = process.wait()
                if quiet and timer.finished.is_set():
                    cause = f"stopped after {limit:.1f} s"
            finally:
                timer.cancel()
                process.terminate()  # not killed, so that a launcher takes its ranks along
                pass_on_errors(process, quiet)  # a closed pipe would kill it before it has done so
        printed.seek(0)
        text = printed.read().decode(errors="replace")
    if status == 0 and not (quiet and cause):
        return text
    if not cause and status in (-signal.SIGKILL, 128 + signal.SIGKILL):
        cause = "a process was killed, as happens when a node or a job runs out of memory"
    failure = f"this failed with status {status}: {shlex.join(command)}"
    raise FailedRunError(f"{cause}; {failure}" if cause else failure, text)


def result_in(printed: str) -> Json:
    """A site's prologue, or an MPI's warning, may stand before or after the result."""
    try:
        start = ("\n" + printed).index('\n{\n  "format_version"')
        result: Json = json.JSONDecoder().raw_decode(printed, start)[0]
    except ValueError:
        return {}
    return result


def run_once(entry: Json, must_converge: bool, limit: float | None = None) -> Json:
    command = shlex.join(entry["command"])
    try:
        result = result_in(output_of(entry["command"], limit))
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
    return result


def check_agreement(baseline: Json, run: Json, entry: Json) -> None:
    """Each run has checked its own residual. This checks that both took the same way there."""
    if entry["cycle"] == "compact":  # another way, and another of a singular system's solutions
        return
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
