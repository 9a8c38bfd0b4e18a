"""Times the Python module beside allpairspy, covertable and pypict, on a set of CASA models.

    python_tools.py ../shared/sets/casa-2.tsv [SECONDS]

Each run has a process of its own and a time limit. Its time leaves out starting Python and imports.
tcsat verifies every suite.
"""

from __future__ import annotations

import csv
import itertools
import multiprocessing
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import allpairspy
import covertable
import pypict.capi

import tcsat

Row = list[int]


@dataclass
class Problem:
    sizes: list[int]
    #: Each rule lists parameters, with the values that break it together.
    forbidden: list[list[tuple[int, set[int]]]]

    @classmethod
    def read(cls, path: Path) -> Problem:
        sizes = [int(word) for word in path.read_text().split()[2:]]
        owners = [(param, value) for param, size in enumerate(sizes) for value in range(size)]
        rules = path.with_suffix(".constraints").read_text()
        words = iter(rules.replace("-", "- ").replace("+", "+ ").split())
        forbidden = []
        for _ in range(int(next(words))):
            breaking: dict[int, set[int]] = {}
            for _ in range(int(next(words))):
                sign = next(words)
                param, value = owners[int(next(words))]
                every = set(range(sizes[param]))
                breaking_values = {value} if sign == "-" else every - {value}
                breaking[param] = breaking.get(param, every) & breaking_values
            if all(breaking.values()):
                forbidden.append(sorted(breaking.items()))
        return cls(sizes, forbidden)

    def allows(self, cell: Callable[[int], int | None]) -> bool:
        return not any(
            all(cell(param) in values for param, values in rule) for rule in self.forbidden
        )

    def model(self) -> tcsat.Model:
        def test(param: int, values: set[int]) -> str:
            return f"p{param}[{', '.join(map(str, values))}]"

        rules = ["never " + " and ".join(test(*term) for term in rule) for rule in self.forbidden]
        parameters = {f"p{param}": range(size) for param, size in enumerate(self.sizes)}
        return tcsat.Model(parameters, rules)


def with_tcsat(problem: Problem) -> list[Row]:
    return [list(test.values()) for test in problem.model().solve()]


def with_tcsat_fast(problem: Problem) -> list[Row]:
    return [list(test.values()) for test in problem.model().solve(effort="fast")]


def with_allpairspy(problem: Problem) -> list[Row]:
    def allows(row: Row) -> bool:
        return problem.allows(lambda param: row[param] if param < len(row) else None)

    lists = [list(range(size)) for size in problem.sizes]
    return [list(row) for row in allpairspy.AllPairs(lists, filter_func=allows)]


def with_covertable(problem: Problem) -> list[Row]:
    def differs(param: int, value: int) -> dict[str, object]:
        return {"operator": "ne", "left": f"p{param}", "value": value}

    def avoids(param: int, values: set[int]) -> dict[str, object]:
        return {"operator": "and", "conditions": [differs(param, value) for value in values]}

    rules = [
        {"operator": "or", "conditions": [avoids(*term) for term in rule]}
        for rule in problem.forbidden
    ]
    factors = {f"p{param}": list(range(size)) for param, size in enumerate(problem.sizes)}
    return [[row[name] for name in factors] for row in covertable.make(factors, constraints=rules)]


def with_pypict(problem: Problem) -> list[Row]:
    task = pypict.capi.createTask()
    model = pypict.capi.createModel()
    pypict.capi.setRootModel(task, model)
    handles = [pypict.capi.addParameter(model, size, 2) for size in problem.sizes]
    for rule in problem.forbidden:
        for values in itertools.product(*(breaking for _, breaking in rule)):
            items = tuple((handles[param], value) for (param, _), value in zip(rule, values))
            pypict.capi.addExclusion(task, items)
    pypict.capi.generate(task)
    buffer = pypict.capi.allocateResultBuffer(task)
    rows = []
    pypict.capi.resetResultFetching(task)
    while pypict.capi.getNextResultRow(task, buffer):
        rows.append(list(buffer))
    return rows


TOOLS = [with_tcsat, with_tcsat_fast, with_allpairspy, with_covertable, with_pypict]


def timed(tool: Callable[[Problem], list[Row]], problem: Problem) -> tuple[float, list[Row]]:
    start = time.perf_counter()
    rows = tool(problem)
    return time.perf_counter() - start, rows


def main(table: Path, limit: float) -> None:
    with table.open() as file:
        cases = list(csv.DictReader(file, delimiter="\t"))
    problems = [Problem.read(table.parent / case["model"]) for case in cases]
    smallest = [len(with_tcsat(problem)) for problem in problems]
    print("tool         complete  incomplete  no result  size  seconds")
    for tool in TOOLS:
        ratios = []
        incomplete = 0
        failed = 0
        total = 0.0
        for problem, size in zip(problems, smallest):
            start = time.perf_counter()
            with multiprocessing.get_context("fork").Pool(1) as pool:
                try:
                    seconds, rows = pool.apply_async(timed, (tool, problem)).get(limit)
                except Exception:  # noqa: BLE001
                    failed += 1
                    total += time.perf_counter() - start
                    continue
            total += seconds
            tests = [{f"p{param}": value for param, value in enumerate(row)} for row in rows]
            if problem.model().verify(tests):
                ratios.append(len(rows) / size)
            else:
                incomplete += 1
        ratio = statistics.geometric_mean(ratios) if ratios else float("nan")
        name = tool.__name__.removeprefix("with_")
        print(f"{name:12} {len(ratios):8} {incomplete:11} {failed:10} {ratio:5.3f} {total:8.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]) if len(sys.argv) > 2 else 10)
