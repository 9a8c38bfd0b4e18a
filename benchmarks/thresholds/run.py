"""Tries each threshold of the search at half and at double its default, on models that reach it.

    run.py TCSAT [NAME…]

A NAME is a threshold, a group of them, or such as `bound.most_packed_tests=0` to try one value.
trials.tsv lists the models and flags for each threshold. Every figure is a geometric mean of ratios
to the default run. The rows `seed` show how much those ratios move by chance.
"""

from __future__ import annotations

import csv
import json
import resource
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOTS = {"shared": HERE.parents[2] / "shared", "checkout": HERE.parents[1]}


@dataclass(frozen=True)
class Outcome:
    suite: str
    #: Tests, or the cost if the model has one, or the uncovered tuples under a budget.
    size: float
    bound: float
    seconds: float


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def size_and_bound(stats: dict[str, Any]) -> tuple[float, float]:
    if not stats["complete"]:
        return 1 + stats["tuples"] - stats["covered"], stats["lower_bound"]
    if "cost" in stats:
        return stats["cost"], stats["cost_bound"]
    return stats["tests"], stats["lower_bound"]


@cache
def solve(tcsat: str, arguments: tuple[str, ...]) -> Outcome:
    with tempfile.TemporaryDirectory() as folder:
        stats = Path(folder, "stats.json")
        command = [tcsat, "solve", *arguments, "--threads", "1", "--stats", str(stats)]
        start = processor_seconds()
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        seconds = processor_seconds() - start
        if run.returncode:
            sys.exit(f"{' '.join(command)}\n{run.stderr}")
        return Outcome(run.stdout, *size_and_bound(json.loads(stats.read_text())), seconds)


def runs_of(name: str) -> list[tuple[str, ...]]:
    """The arguments of the trials that name the threshold or, if none does, its group."""
    with (HERE / "trials.tsv").open() as file:
        trials = list(csv.DictReader(file, delimiter="\t"))
    for key in (name, name.partition(".")[0]):
        runs = [
            (trial["model"].format(**ROOTS), *trial["flags"].split())
            for trial in trials
            if key in trial["thresholds"].split()
        ]
        if runs:
            return runs
    return []


def compare(tcsat: str, label: str, runs: list[tuple[str, ...]], change: tuple[str, str]) -> None:
    pairs = [(solve(tcsat, run + change), solve(tcsat, run)) for run in runs]
    changed = sum((new.suite, new.bound) != (old.suite, old.bound) for new, old in pairs)
    ratios = (
        statistics.geometric_mean(getattr(new, figure) / getattr(old, figure) for new, old in pairs)
        for figure in ("size", "bound", "seconds")
    )
    figures = "\t".join(f"{ratio:.3f}" for ratio in ratios)
    print(
        f"{label}\t{change[1].rpartition('=')[2]}\t{changed} of {len(runs)}\t{figures}", flush=True
    )


def values_to_try(threshold: dict[str, Any], names: list[str]) -> list[int]:
    name, default = threshold["name"], threshold["default"]
    values = [int(given.partition("=")[2]) for given in names if given.startswith(f"{name}=")]
    if not names or name in names or name.partition(".")[0] in names:
        values += [default // 2, 2 * default]
    return [min(max(value, threshold["least"]), threshold["most"]) for value in values]


def main(tcsat: str, *names: str) -> None:
    listing = subprocess.run([tcsat, "thresholds", "--json"], capture_output=True, check=True)
    print("threshold\tvalue\tchanged\tsize\tbound\ttime")
    seeded = set()
    for threshold in json.loads(listing.stdout):
        name = threshold["name"]
        runs = runs_of(name)
        for value in values_to_try(threshold, list(names)) if runs else []:
            if tuple(runs) not in seeded:
                seeded.add(tuple(runs))
                compare(tcsat, "seed", runs, ("--seed", "1"))
            compare(tcsat, name, runs, ("--set", f"{name}={value}"))


if __name__ == "__main__":
    main(*sys.argv[1:])
