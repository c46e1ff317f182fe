# SPDX-License-Identifier: Apache-2.0 OR MIT
"""Runs a program, and names it if it fails."""

from __future__ import annotations

import os
import shlex
import subprocess

from ..figures import CheckError


def output_of(
    command: list[str], env: dict[str, str], seconds: float | None = None
) -> tuple[str, str]:
    """Returns stdout and stderr. The user's switches would change what is checked, so they go."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("HYPRE_EP_") or name == "HYPRE_EP_CACHE"
    }
    try:
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=inherited | env,
            text=True,
            errors="replace",
        )
    except OSError as error:
        raise CheckError(f"cannot run {command[0]}: {error.strerror}") from error
    try:
        out, errors = process.communicate(timeout=seconds)
    except subprocess.TimeoutExpired as error:
        process.terminate()  # not killed, so that a launcher takes its ranks along
        raise CheckError(f"no end after {seconds} s: {shlex.join(command)}") from error
    if process.returncode != 0:
        raise CheckError(f"{shlex.join(command)} failed:\n{out[-1500:]}{errors[-1500:]}")
    return out, errors
