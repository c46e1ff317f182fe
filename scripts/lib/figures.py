# SPDX-License-Identifier: Apache-2.0 OR MIT
"""What the measuring scripts share: their errors, their statistics and their files."""

from __future__ import annotations

import json
import os
import statistics
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# Open MPI refuses to run as root, as in a container, unless told twice.
ALLOW_ROOT = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}


class CheckError(Exception):
    """Its message is all that the user sees."""


def spread(values: list[float]) -> Json:
    return {"median": statistics.median(values), "min": min(values), "max": max(values)}


def check_writable(path: Path) -> None:
    if path.is_dir() or not os.access(path.parent, os.W_OK):
        raise CheckError(f"cannot write {path}")


def write_whole(path: Path, content: bytes) -> None:
    """A link stays a link, and a pipe or device is written into."""
    target = path.resolve()
    draft = target.with_name(f"{target.name}.draft-{os.getpid()}")
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(content)
            return
        try:
            draft.write_bytes(content)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise CheckError(f"cannot write {path}: {error.strerror}") from error


def write_json(path: Path, results: Json) -> None:
    write_whole(path, (json.dumps(results, indent=1) + "\n").encode())
