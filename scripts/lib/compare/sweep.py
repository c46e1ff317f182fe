# SPDX-License-Identifier: Apache-2.0 OR MIT
"""Makes the runs that the results still lack, and saves after each."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable

from ..figures import Json
from .results import converged, record, sample_of
from .runs import check_agreement, run_once


def missing_runs(results: Json) -> list[tuple[Json, int, Json]]:
    """Each round starts one contender further on, since a run may feel the one before it."""
    runs = []
    for comparison in results["comparisons"]:
        entries = comparison["contenders"]
        for turn in range(results["rounds"]):
            first = turn % len(entries)
            for entry in entries[first:] + entries[:first]:
                if len(entry["runs"]) <= turn:
                    runs.append((comparison, turn + 1, entry))
    return runs


def sweep(results: Json, save: Callable[[], None]) -> None:
    runs = missing_runs(results)
    start = time.monotonic()
    for done, (comparison, round_number, entry) in enumerate(runs):
        minutes = (time.monotonic() - start) / max(done, 1) * (len(runs) - done) / 60
        print(
            f"[{done + 1}/{len(runs)}] {comparison['name']} on {comparison['nodes']} x"
            f" {comparison['cores']} cores, round {round_number}: {entry['name']}"
            + (f" (about {minutes:.0f} min left)" if minutes >= 1 else ""),
            file=sys.stderr,
            flush=True,
        )
        # Where stock has an answer, every contender must have the same. Tuning may lose it.
        baseline = comparison["contenders"][0]
        must_agree = bool(baseline["runs"]) and converged(baseline) and not entry["tuned"]
        result = run_once(entry, must_converge=must_agree)
        if must_agree:
            check_agreement(baseline["runs"][0], sample_of(result), entry)
        record(comparison, entry, result)
        save()
