# SPDX-License-Identifier: Apache-2.0 OR MIT
"""Times stock and patched hypre in turn, and checks that they agree."""

from __future__ import annotations

import argparse
import datetime
import importlib.util
import shlex
import signal
import sys

from ..figures import CheckError, Json, check_writable, write_json, write_whole
from . import tuned_text
from .arguments import parse_arguments
from .plan import plan
from .results import FORMAT_VERSION, identity_of, read_results, stock_converged
from .sweep import missing_runs, sweep
from .tables import as_csv, as_text
from .tune import Tuner


def heading(options: argparse.Namespace) -> Json:
    return {
        "format_version": FORMAT_VERSION,
        "study": options.study,
        "command": ["hypre-compare", *sys.argv[1:]],
        "started": datetime.datetime.now(datetime.timezone.utc).isoformat(timespec="seconds"),
        "rounds": options.rounds,
        "comparisons": [],
    }


def results_to_fill(options: argparse.Namespace) -> Json:
    results = heading(options) | {"comparisons": plan(options)}
    if options.overwrite or options.dry_run or not (options.json and options.json.is_file()):
        return results
    try:
        stored = read_results(options.json)
        if identity_of(stored) != identity_of(results):
            raise CheckError(f"{options.json} holds runs of other commands or other programs")
    except CheckError as error:
        raise CheckError(f"{error}; give another path, or --overwrite") from error
    stored["rounds"] = options.rounds
    print(f"resuming {options.json}: {len(missing_runs(stored))} runs are missing", file=sys.stderr)
    return stored


def check_outputs(options: argparse.Namespace) -> None:
    """Before the runs, which may take hours."""
    written = [options.csv, options.plot]
    paths = [path for path in (options.json, *written) if path]
    if len({path.resolve() for path in paths}) < len(paths):
        raise CheckError("the JSON, the CSV and the plot each need a path of their own")
    for path in filter(None, written if options.study == "report" else paths):
        check_writable(path)
    if options.plot and importlib.util.find_spec("matplotlib") is None:
        raise CheckError(f"--plot needs matplotlib, which {sys.executable} does not have")


def present(results: Json, options: argparse.Namespace) -> None:
    if results["study"] == "tune":
        if options.csv or options.plot:
            raise CheckError("the results of tune make no CSV and no plot")
        print(tuned_text.as_text(results), end="")
        return
    sys.stdout.buffer.write(as_text(results).encode(errors="surrogateescape"))
    if options.csv:
        write_whole(options.csv, as_csv(results))
    if options.plot:
        from .plots import plot  # only a plot needs matplotlib

        plot(results, options.plot)


def report(options: argparse.Namespace) -> None:
    try:
        present(read_results(options.json), options)
    except (LookupError, TypeError, ValueError, ArithmeticError) as error:
        raise CheckError(f"{options.json} is damaged: {error!r}") from error


def measure(options: argparse.Namespace) -> None:
    results = results_to_fill(options)
    if options.dry_run:
        for comparison in results["comparisons"]:
            print(*(shlex.join(entry["command"]) for entry in comparison["contenders"]), sep="\n")
        return

    def save() -> None:
        if options.json:
            write_json(options.json, results)
        if options.csv:
            write_whole(options.csv, as_csv(results))

    try:
        sweep(results, options.timeout, save)
    except (CheckError, KeyboardInterrupt):
        options.csv = options.plot = None
        raise
    finally:
        present(results, options)
    for comparison in results["comparisons"]:
        if not stock_converged(comparison):
            raise CheckError(f"stock did not converge on {comparison['name']}")


def tune(options: argparse.Namespace) -> None:
    if options.json and options.json.is_file() and not options.overwrite:
        raise CheckError(
            f"{options.json} exists, and tune does not resume; give another path, or --overwrite"
        )
    results = heading(options) | Tuner(options).tune()
    try:
        if options.json:
            write_json(options.json, results)
    finally:
        present(results, options)


def main() -> None:
    # A batch system ends a job in this way.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    options = parse_arguments(sys.argv[1:])
    try:
        check_outputs(options)
        {"report": report, "tune": tune}.get(options.study, measure)(options)
    except CheckError as failure:
        sys.exit(f"hypre-compare: {failure}")
    except KeyboardInterrupt:
        sys.exit("hypre-compare: interrupted")
