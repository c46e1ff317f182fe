# SPDX-License-Identifier: Apache-2.0 OR MIT
"""Runs a program, and names it if it fails."""

from __future__ import annotations

import os
import shlex
import subprocess
from typing import Any

Json = dict[str, Any]


class CheckError(Exception):
    pass


def output_of(command: list[str], env: dict[str, str], seconds: float | None = None) -> str:
    """On a timeout the launcher is asked to stop, not killed, so that it takes its ranks along."""
    try:
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=os.environ | env,
            text=True,
            errors="replace",
        )
    except OSError as error:
        raise CheckError(f"cannot run {command[0]}: {error.strerror}") from error
    try:
        out, errors = process.communicate(timeout=seconds)
    except subprocess.TimeoutExpired as error:
        process.terminate()
        raise CheckError(f"no end after {seconds} s: {shlex.join(command)}") from error
    if process.returncode != 0:
        raise CheckError(f"{shlex.join(command)} failed:\n{out[-1500:]}{errors[-1500:]}")
    return out
