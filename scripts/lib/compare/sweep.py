# SPDX-License-Identifier: Apache-2.0 OR MIT
"""Makes the runs that the results still lack, and saves after each."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable

from ..figures import CheckError, Json
from .jobs import time_limit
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


def sweep(results: Json, timeout: int | None, save: Callable[[], None]) -> None:
    runs = missing_runs(results)
    start = time.monotonic()
    longest_runs: dict[int, float] = {}
    for done, (comparison, round_number, entry) in enumerate(runs):
        began = time.monotonic()
        minutes = (began - start) / max(done, 1) * (len(runs) - done) / 60
        name = (
            f"{comparison['name']} on {comparison['nodes']} x {comparison['cores']} cores,"
            f" round {round_number}: {entry['name']}"
        )
        left = f" (about {minutes:.0f} min left)" if minutes >= 1 else ""
        print(f"[{done + 1}/{len(runs)}] {name}{left}", file=sys.stderr, flush=True)
        longest = longest_runs.get(id(comparison), 0)
        # Where stock has an answer, every contender must have the same. Tuning may lose it.
        baseline = comparison["contenders"][0]
        must_agree = bool(baseline["runs"]) and converged(baseline) and not entry["tuned"]
        try:
            limit = timeout or time_limit(entry["command"], longest)
            result = run_once(entry, comparison["nodes"], must_agree, limit)
            if must_agree:
                check_agreement(baseline["runs"][0], sample_of(result), entry)
        except CheckError as error:
            raise CheckError(f"{error} (run {done + 1} of {len(runs)}, {name})") from error
        longest_runs[id(comparison)] = max(longest, time.monotonic() - began)
        record(comparison, entry, result)
        save()
