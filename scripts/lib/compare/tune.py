# SPDX-License-Identifier: Apache-2.0 OR MIT
"""Searches for the fastest settings, of stock and of the patched library, within a time budget."""

from __future__ import annotations

import argparse
import sys
import time
from dataclasses import dataclass, field, replace

from ..figures import CheckError, Json
from .contenders import Contender, Field, Layout, all_layouts
from .jobs import FailedRunError
from .launchers import Launcher
from .plan import entry_of, problems_of, sizes_of
from .results import setup_and_solve_seconds
from .runs import run_once

Settings = dict[str, str]
METHODS: list[Settings] = [
    {"solver": "cg", "preconditioner": "pfmg"},
    {"solver": "pfmg"},
    {"solver": "gmres", "preconditioner": "pfmg"},
    {"solver": "cg", "preconditioner": "smg"},
    {"solver": "cg", "preconditioner": "diagonal"},
]
SMOOTHERS: list[Settings] = [{"skip": "1"}, {"relax_type": "2"}, {"skip": "0"}, {"relax_type": "1"}]
# What a caller can set whose own Krylov loop calls single cycles, and how far that loop must get.
CYCLES: list[Settings] = [{"solver": "pfmg"}, {"solver": "smg"}]
CYCLE_SMOOTHERS: list[Settings] = [
    *SMOOTHERS,
    {"relax_type": "3"},
    {"npre": "2", "npost": "2"},
    {"npre": "1", "npost": "1"},
]
LOOP_TOLERANCE = "1e-6"
# As the mini-app allows over the tolerance.
RESIDUAL_SLACK = 1.5
# The parts of the budget by which each search ends. The rest times the winners again.
STOCK_ENDS, PATCHED_ENDS = 0.45, 0.8


@dataclass
class Trial:
    contender: Contender
    settings: Settings
    result: Json
    seconds: list[float] = field(default_factory=list)  # of the final rounds

    def uses(self, method: str) -> bool:
        solver = self.result["solver"]
        alone = solver in ("pfmg", "smg", "sparsemsg", "jacobi")
        return bool(method == (solver if alone else self.result["preconditioner"]))


class Tuner:
    """Changes one thing at a time, and keeps it if that is faster and as accurate."""

    def __init__(self, options: argparse.Namespace) -> None:
        problems = problems_of(options)
        if len(problems) > 1:
            raise CheckError("tune takes one problem")
        (self.problem,) = problems.values()
        ((self.nodes, self.cores),) = sizes_of(options)
        self.options = options
        self.launcher = Launcher(options.launcher)
        self.field = Field(options.programs, self.cores, options.gpus, options.layouts)
        self.start = time.monotonic()
        self.tried: list[list[str]] = []
        self.untried = 0
        self.ends = 1.0

        # The input's own settings may be what fails, so stock need not converge with them.
        stock = self.field.stock()
        self.given = Trial(stock, {}, self.run(stock, {}, must_converge=False))
        if self.given.result.get("single_cycles"):
            self.problem = [*self.problem, "--converge-to", LOOP_TOLERANCE]
            self.given = Trial(stock, {}, self.run(stock, {}, must_converge=False))
        self.has_own_loop = "cycle_seconds" in self.given.result
        self.methods = CYCLES if self.has_own_loop else METHODS
        self.run_limit = 3 * self.spent() + 2
        self.tried.append(self.entry(stock, {})["command"])
        residual = self.given.result["true_residual"] if self.given.result["correct"] else 0
        tolerance = self.given.result["tolerance"]
        self.residual_limit = RESIDUAL_SLACK * max(tolerance, residual)
        # A captured solver may stop by a test that the others lack. They must get as far.
        stops_early = residual > RESIDUAL_SLACK * tolerance
        self.same_accuracy = {"tolerance": f"{residual:.2e}"} if stops_early else {}

    def spent(self) -> float:
        return time.monotonic() - self.start

    def entry(self, contender: Contender, settings: Settings) -> Json:
        words = [word for name, value in settings.items() for word in (f"--{name}", value)]
        comparison = {"arguments": self.problem + words, "nodes": self.nodes, "cores": self.cores}
        return entry_of(contender, comparison, self.options.gpus, self.launcher)

    def run(self, contender: Contender, settings: Settings, must_converge: bool) -> Json:
        limit = self.options.timeout or 0
        return run_once(self.entry(contender, settings), self.nodes, must_converge, limit)

    def seconds_of(self, result: Json) -> float:
        """A caller's own loop gets no faster, and makes as many cycles for each Setup as it did."""
        if not self.has_own_loop:
            return setup_and_solve_seconds(result)
        given = self.given.result
        calls = max(1, given["iterations"])
        loop = (given["solve_seconds"] - given["cycle_seconds"]) / calls * result["iterations"]
        share = given["solves_per_setup"] / calls
        return float(result["setup_seconds"] + share * (result["cycle_seconds"] + loop))

    def cost(self, trial: Trial) -> float:
        result = trial.result
        is_right = result["correct"] and result["true_residual"] <= self.residual_limit
        return self.seconds_of(result) if is_right else float("inf")

    def attempt(self, best: Trial, contender: Contender, change: Settings) -> Trial:
        """Returns the better of the two."""
        settings = best.settings | change
        if settings.get("solver") not in (None, self.given.result["solver"]):
            settings |= self.same_accuracy
        entry = self.entry(contender, settings)
        current = best.result | (
            {"solver": best.result["preconditioner"]} if self.has_own_loop else {}
        )
        is_same = all(str(current[name]) == value for name, value in change.items())
        if entry["command"] in self.tried or (is_same and contender == best.contender):
            return best
        left = self.ends * self.options.budget - self.spent()
        if left <= 0:
            self.untried += 1
            return best
        self.tried.append(entry["command"])
        label = label_of(contender, settings)
        try:
            result = run_once(
                entry, self.nodes, must_converge=False, limit=min(left, self.run_limit), quiet=True
            )
        except FailedRunError as failure:
            print(f"{label}: {failure.cause}", file=sys.stderr)
            return best
        trial = Trial(contender, settings, result)
        cost = self.cost(trial)
        outcome = f"{cost:.4f} s" if cost < float("inf") else "misses the tolerance"
        print(f"{label}: {outcome}", file=sys.stderr)
        return trial if cost < self.cost(best) else best

    def with_settings(self, best: Trial, changes: list[Settings]) -> Trial:
        for change in changes:
            best = self.attempt(best, best.contender, change)
        return best

    def with_smoothers(self, best: Trial) -> Trial:
        smoothers = CYCLE_SMOOTHERS if self.has_own_loop else SMOOTHERS
        return self.with_settings(best, smoothers) if best.uses("pfmg") else best

    def tune_stock(self) -> Trial:
        self.ends = STOCK_ENDS
        best = self.with_smoothers(self.with_settings(self.given, self.methods[:1]))
        return self.with_smoothers(self.with_settings(best, self.methods[1:]))

    def layouts(self) -> list[Layout]:
        has_threads = self.field.has_threads and not self.has_own_loop
        return self.options.layouts or (all_layouts(self.cores) if has_threads else [])

    def tune_patched(self, stock: Trial) -> Trial:
        self.ends = PATCHED_ENDS

        def patched(cycle: str, precision: str = "double") -> Contender:
            switches = {"HYPRE_EP_CYCLE": cycle, "HYPRE_EP_PRECISION": precision}
            return self.field.patched("patched", self.field.plain, switches)

        # Until a run has succeeded, there is nothing to beat.
        start = replace(stock, result=stock.result | {"correct": False})
        compact = self.attempt(start, patched("compact"), self.methods[0])
        relinked = self.attempt(start, patched("stock"), {})
        relinked = self.attempt(relinked, patched("stock", "single"), {})
        if relinked is not start:
            relinked = self.with_smoothers(relinked)
        for method in [] if self.has_own_loop else METHODS[1:3]:
            compact = self.attempt(compact, patched("compact"), method)
        best = min(relinked, compact, key=self.cost)
        for layout in self.layouts() if best is not start else []:
            best = self.attempt(best, replace(best.contender, layout=layout), {})
        return best

    def time_again(self, trials: list[Trial]) -> None:
        """A search's winner has had luck with the noise, so its figure comes from new runs."""
        round_seconds = 0.0
        for _ in range(self.options.rounds):
            if round_seconds and self.spent() + round_seconds > self.options.budget:
                break
            began = self.spent()
            for trial in trials:
                result = self.run(trial.contender, trial.settings, must_converge=True)
                trial.seconds.append(self.seconds_of(result))
            round_seconds = self.spent() - began

    def tune(self) -> Json:
        """Leaves out what does not meet the tolerance."""
        stock = self.tune_stock()
        trials = {"stock, as given": self.given, "stock, tuned": stock}
        trials["patched, tuned"] = self.tune_patched(stock)
        right = {name: trial for name, trial in trials.items() if self.cost(trial) < float("inf")}
        if not right:
            raise CheckError(
                "no setting that was tried meets the tolerance; try a larger --budget or"
                " --maxiterations"
            )
        self.time_again(list({id(trial): trial for trial in right.values()}.values()))
        return {
            "untried": self.untried,
            "winners": [
                {
                    "name": name,
                    "label": label_of(trial.contender, trial.settings),
                    "command": self.entry(trial.contender, trial.settings)["command"],
                    "layout": trial.contender.layout._asdict(),
                    "switches": trial.contender.switches,
                    "seconds": trial.seconds,
                    "result": trial.result,
                }
                for name, trial in right.items()
            ],
        }


def label_of(contender: Contender, settings: Settings) -> str:
    switches = contender.switches.items()
    words = [f"{name.removeprefix('HYPRE_EP_').lower()} {value}" for name, value in switches]
    words += [f"{name} {value}" for name, value in settings.items()]
    return ", ".join([f"{contender.name} {contender.layout}", *words])
