"""A model, and the questions that it answers."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, Union

from ._errors import InputError, Rule
from ._functions import Function, tabulated
from ._native import Design
from ._results import Answer, Check, Explanation, Fault, Finding, Verification, WrongOutput
from ._space import Space, Values, name_of
from ._suite import Suite, Table, Test

Path = Union[str, "os.PathLike[str]"]
Rules = Union[str, Function, Iterable[Union[str, Function]]]
Tests = Union[Path, Iterable[Mapping[str, Any]]]
Solver = Literal["auto", "batsat", "varisat", "z3"]


def _json(**options: object) -> str:
    return json.dumps(options)


def _rules(cited: Iterable[dict[str, Any]]) -> list[Rule]:
    return [Rule(own["line"], own["text"], own.get("copy"), own.get("name")) for own in cited]


def _texts(one_or_more: str | Sequence[str]) -> list[str]:
    return [one_or_more] if isinstance(one_or_more, str) else list(one_or_more)


def plain_text(column: str, value: Any) -> str | None:
    return None if value is None else name_of(value) or str(value)


def suite_json(
    tests: Tests,
    text: Callable[[str, Any], str | None],
    encoding: str | None = None,
    rename: Mapping[str, str] | None = None,
    removed: Sequence[str] = (),
) -> str:
    """As the native module takes a suite."""
    path, rows = None, []
    if isinstance(tests, (str, os.PathLike)):
        path = os.fspath(tests)
    else:
        for test in tests:
            if not isinstance(test, Mapping):
                raise InputError(f"a test is a mapping, and {test!r} is not")
            rows.append({"values": {name: text(name, test[name]) for name in test}})
    return _json(
        path=path,
        text=_json(version=1, tests=rows),
        encoding=encoding,
        rename=[f"{old}={new}" for old, new in (rename or {}).items()],
        removed=removed,
    )


class Model:
    """A file in any format, or a mapping from parameters to their values with `rules` beside it.

    The other options are the command's, for reading a file.
    """

    def __init__(
        self,
        source: Path | Space,
        rules: Rules = (),
        *,
        format: str | None = None,
        encoding: str | None = None,
        header_row: int | None = None,
        ignore_sheets: Sequence[str] = (),
        function: str | None = None,
        whitelist: Sequence[str] = (),
        blacklist: Sequence[str] = (),
        use_choice_names: bool = False,
    ) -> None:
        listed = [rules] if isinstance(rules, str) or callable(rules) else list(rules)
        self._space: dict[str, Values] = {}
        self._encoding = encoding
        reading = {
            "format": format,
            "encoding": encoding,
            "header_row": header_row,
            "ignore_sheets": ignore_sheets,
            "function": function,
            "whitelist": whitelist,
            "blacklist": blacklist,
            "use_choice_names": use_choice_names,
        }
        if isinstance(source, Mapping):
            self._design = self._of_space(source, listed)
        elif listed:
            raise InputError("`rules` go with a mapping; a file holds its own")
        else:
            self._design = Design.read(source, None, _json(**reading))
        for warning in self._design.warnings():
            warnings.warn(warning, stacklevel=2)

    @classmethod
    def parse(cls, text: str, format: str = "tcsat") -> Model:
        """From the text of a model."""
        model = cls.__new__(cls)
        model._space, model._encoding = {}, None
        model._design = Design.read("model", text, _json(format=format))
        return model

    def _of_space(self, space: Space, rules: list[str | Function]) -> Design:
        self._space = {name: Values(name, values) for name, values in space.items()}
        design = Design.of_space(
            [(name, list(zip(own.objects, own.invalid))) for name, own in self._space.items()],
            [rule if isinstance(rule, str) else tabulated(rule, self._space) for rule in rules],
        )
        for name in design.skippable():
            if any(value is None for value in self._space[name].objects.values()):
                raise InputError(f"`{name}` can be skipped and can be None, and both would be None")
        return design

    @property
    def parameters(self) -> dict[str, list[Any]]:
        return {
            name: [self._value(name, text) for text in texts]
            for name, texts in self._design.parameters()
        }

    @property
    def outputs(self) -> list[str]:
        return self._design.outputs()

    def _value(self, parameter: str, text: str) -> Any:
        return self._space[parameter].objects[text] if self._space else text

    def _values(self, texts: Mapping[str, str]) -> dict[str, Any]:
        return {name: self._value(name, text) for name, text in texts.items()}

    def _text(self, column: str, value: Any) -> str | None:
        if column in self._space:
            return self._space[column].name(value)
        return plain_text(column, value)

    def _suite(self, tests: Tests, rename: Mapping[str, str] | None, removed: Sequence[str]) -> str:
        return suite_json(tests, self._text, self._encoding, rename, removed)

    def solve(
        self,
        *,
        strength: int | None = None,
        effort: Literal["fast", "normal", "best"] | None = None,
        time_limit: float | None = None,
        seed: int = 0,
        freeze: Tests | None = None,
        rename: Mapping[str, str] | None = None,
        removed: Sequence[str] = (),
        max_tests: int | None = None,
        coverage: float | None = None,
        tests: int | None = None,
        exhaustive: bool = False,
        where: str | Sequence[str] = (),
        group_by: str | Sequence[str] = (),
        ids: bool = False,
        algorithm: str | None = None,
        constraints: str | None = None,
        solver: Solver = "auto",
        threads: int = 0,
    ) -> Suite:
        """A small suite that holds every possible combination of `strength` values."""
        settings = _json(
            strength=strength,
            effort=effort,
            time_limit=time_limit,
            seed=seed,
            max_tests=max_tests,
            coverage=coverage,
            tests=tests,
            exhaustive=exhaustive,
            algorithm=algorithm,
            constraints=constraints,
            solver=solver,
        )
        frozen = None if freeze is None else self._suite(freeze, rename, removed)
        extras = _json(where=_texts(where), group_by=_texts(group_by), ids=ids)
        return Suite._of(self._design.solve(settings, threads, frozen, extras), self._space)

    def break_rules(self, *, ids: bool = False, solver: Solver = "auto") -> Table:
        """For each rule that can be broken alone, a test that does, with the rule as `Breaks`."""
        return Table._of(self._design.break_rules(_json(solver=solver), ids), self._space)

    def reduce(
        self,
        suite: Tests,
        *,
        strength: int | None = None,
        rename: Mapping[str, str] | None = None,
        removed: Sequence[str] = (),
        solver: Solver = "auto",
        threads: int = 0,
    ) -> Table:
        """The fewest of the suite's tests that cover all that it covers."""
        settings, tests = (
            _json(strength=strength, solver=solver),
            self._suite(suite, rename, removed),
        )
        return Table._of(self._design.reduce(settings, threads, tests), self._space)

    def review(
        self,
        suite: Path,
        results: Path | None = None,
        *,
        strength: int | None = None,
        limit: int = 20,
        rename: Mapping[str, str] | None = None,
        removed: Sequence[str] = (),
        solver: Solver = "auto",
    ) -> Answer:
        """The verdicts on a suite's results. A plan holds its own."""
        settings, names = (
            _json(strength=strength, solver=solver),
            self._suite(suite, rename, removed),
        )
        return Answer(
            **json.loads(self._design.review(settings, names, [suite, results or suite], limit))
        )

    def all_tests(
        self, *, time_limit: float | None = None, solver: Solver = "auto", threads: int = 0
    ) -> list[Test]:
        """Every valid test, as `--exhaustive` lists them."""
        tests = self._design.all_tests(_json(time_limit=time_limit, solver=solver), threads)
        return [Test._of(written, self._space) for written in json.loads(tests)]

    def verify(
        self,
        suite: Tests,
        *,
        strength: int | None = None,
        min_coverage: float | None = None,
        where: str | Sequence[str] = (),
        limit: int = 20,
        rename: Mapping[str, str] | None = None,
        removed: Sequence[str] = (),
        solver: Solver = "auto",
        threads: int = 0,
    ) -> Verification:
        """Whether anyone's suite is valid, and what it misses."""
        settings, tests = (
            _json(strength=strength, solver=solver),
            self._suite(suite, rename, removed),
        )
        extras = _json(where=_texts(where), min_coverage=min_coverage)
        answer = json.loads(self._design.verify(settings, threads, tests, limit, extras))
        data = answer["data"]
        return Verification(
            **answer,
            valid=data["valid"],
            complete=data["complete"],
            faults=[
                Fault(**{**own, "rule": own["rule"] and Rule(**own["rule"])})
                for own in data["faults"]
            ],
            wrong_outputs=[WrongOutput(**own) for own in data["wrong_outputs"]],
            missing_count=data["missing_count"],
            missing=[self._values(texts) for texts in data["missing"]],
            unmet_forced=_rules(data["unmet_forced"]),
            missing_outcomes=data["missing_outcomes"],
            missing_boundaries=data["missing_boundaries"],
        )

    def check(
        self,
        *,
        strength: int | None = None,
        limit: int = 20,
        solver: Solver = "auto",
        threads: int = 0,
    ) -> Check:
        """Contradictions, dead values, and implied and redundant rules."""
        settings = _json(strength=strength, solver=solver)
        answer = json.loads(self._design.check(settings, threads, limit))
        data = answer["data"]

        def finding(own: dict[str, Any]) -> Finding:
            texts = {own["parameter"]: own["value"]} if "value" in own else own.get("tuple", {})
            line = _rules([own])[0] if "line" in own else None
            return Finding(self._values(texts), line, _rules(own["rules"]))

        def findings(kind: str) -> list[Finding]:
            return [finding(own) for own in data.get(kind, {}).get("items", [])]

        return Check(
            **answer,
            has_tests=data["has_tests"],
            contradiction=_rules(data.get("contradiction", {}).get("rules", [])),
            dead_values=findings("dead_values"),
            unforceable=findings("unforceable"),
            implied=findings("implied"),
            redundant=findings("redundant"),
            idle_skips=findings("idle_skips"),
            idle_assignments=findings("idle_assignments"),
            unreachable_outcomes=[
                own["outcome"] for own in data.get("unreachable_outcomes", {}).get("items", [])
            ],
        )

    def explain(self, statement: str, *, solver: Solver = "auto") -> Explanation:
        """A test in which the statement holds, or the rules that forbid one."""
        answer = json.loads(self._design.explain(_json(solver=solver), statement))
        data = answer["data"]
        test = Test._of(data["test"], self._space) if data["possible"] else None
        return Explanation(
            **answer, possible=data["possible"], test=test, rules=_rules(data.get("rules", []))
        )


def as_model(source: Model | Path | Space, rules: Rules) -> Model:
    if not isinstance(source, Model):
        return Model(source, rules)
    if rules:
        raise InputError("`rules` go with a mapping; a Model has its own")
    return source


def solve(source: Model | Path | Space, rules: Rules = (), **options: Any) -> Suite:
    """`Model(source, rules).solve(**options)`."""
    return as_model(source, rules).solve(**options)
