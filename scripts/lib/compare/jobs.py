# SPDX-License-Identifier: Apache-2.0 OR MIT
"""Runs a launcher to its end, or to a time limit, and says why it failed."""

from __future__ import annotations

import contextlib
import os
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import IO

from ..figures import ALLOW_ROOT, CheckError

ERROR_MARK = b"hypre-miniapp: error: "
SECONDS_TO_STOP = 15
FIRST_NOTICE = 30.0


class FailedRunError(CheckError):
    """A command ended with an error, perhaps after it had printed a result."""

    def __init__(self, cause: str, command: list[str], printed: str) -> None:
        super().__init__(f"{cause}: {shlex.join(command)}")
        self.cause = cause
        self.printed = printed


class ErrorLog:
    """A file, not a pipe, which a process on an unreachable node could hold open for ever."""

    def __init__(self, file: IO[bytes], quiet: bool) -> None:
        self.file = file
        self.quiet = quiet
        self.text = b""

    def pass_on(self) -> None:
        while new := os.pread(self.file.fileno(), 1 << 20, len(self.text)):
            self.text += new
            if not self.quiet:
                sys.stderr.buffer.write(new)
                sys.stderr.buffer.flush()

    def first_error(self) -> str:
        """The mini-app's, which MPI's text may bury."""
        line = self.text.partition(ERROR_MARK)[2].partition(b"\n")[0]
        return line.decode(errors="replace").strip()


def ends_within(process: subprocess.Popen[bytes], seconds: float, log: ErrorLog) -> bool:
    deadline = time.monotonic() + seconds
    while process.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(0.2)
        log.pass_on()
    log.pass_on()
    return process.poll() is not None


def stop(process: subprocess.Popen[bytes], log: ErrorLog) -> None:
    """A launcher that is asked first takes its ranks along, if it can reach them."""
    process.terminate()
    if not ends_within(process, SECONDS_TO_STOP, log):
        process.kill()
        process.wait()


def ends_with_notices(
    process: subprocess.Popen[bytes], limit: float, log: ErrorLog, what: str
) -> bool:
    """Each notice comes after twice the time of the last."""
    waited, until = 0.0, min(FIRST_NOTICE, limit / 2)
    while not ends_within(process, until - waited, log):
        if until >= limit:
            return False
        waited, until = until, min(2 * until, limit)
        print(
            f"waiting for {what}: {waited:.0f} s so far, of at most {limit:.0f} (--timeout)",
            file=sys.stderr,
            flush=True,
        )
    return True


def time_limit(command: list[str], longest_run: float = 0) -> float:
    """MPI waits for ever on a link that is down. Outside a job, srun also waits in the queue."""
    hour = 3600
    if Path(command[0]).name == "srun" and "SLURM_JOB_ID" not in os.environ:
        return 24 * hour
    return 60 + 50 * longest_run if longest_run else hour


def output_of(command: list[str], what: str = "", limit: float = 0, quiet: bool = False) -> str:
    what, limit = what or command[0], limit or time_limit(command)
    with tempfile.TemporaryFile() as printed, tempfile.TemporaryFile() as errors:
        log = ErrorLog(errors, quiet)
        try:
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=printed,
                stderr=errors,
                env=ALLOW_ROOT | os.environ,
            )
        except OSError as error:
            raise CheckError(f"cannot run {command[0]}: {error.strerror}") from error
        try:
            ended = ends_with_notices(process, limit, log, what)
        finally:
            stop(process, log)
        printed.seek(0)
        text = printed.read().decode(errors="replace")
    if not ended:
        advice = "" if quiet else "; a link or a node may be down, or it needs a longer --timeout"
        raise FailedRunError(f"stopped after {limit:.0f} s{advice}", command, "")
    if process.returncode == 0:
        return text
    cause = log.first_error()
    if not cause and process.returncode in (-signal.SIGKILL, 128 + signal.SIGKILL):
        cause = "a process was killed, as happens when a node or a job runs out of memory"
    status = f"this failed with status {process.returncode}"
    raise FailedRunError(f"{cause}; {status}" if cause else status, command, text)
