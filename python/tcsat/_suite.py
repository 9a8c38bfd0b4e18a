"""Tests and suites: dictionaries and lists that know a little more."""

from __future__ import annotations

import hashlib
import html
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ._errors import InputError
from ._native import Listed
from ._space import Values

_LONGEST_ID = 60
_MOST_ROWS_SHOWN = 200


class Test(dict[str, Any]):
    """From each parameter and output to its value, which is None where it is skipped."""

    __test__ = False

    #: The name of each value, as the command would print it.
    texts: dict[str, str | None]
    #: The parameter that holds an invalid value.
    invalid: str | None
    is_frozen: bool
    #: The forced interactions that it meets.
    forced: list[str]
    _parameters: list[str]

    @classmethod
    def _of(cls, written: dict[str, Any], space: Mapping[str, Values]) -> Test:
        texts = {**written.get("extra", {}), **written["values"], **written.get("outputs", {})}
        test = cls(texts)
        for name, values in space.items():
            test[name] = values.objects.get(texts[name])
        test.texts, test._parameters = texts, list(written["values"])
        test.invalid, test.is_frozen = written.get("invalid"), written.get("frozen", False)
        test.forced = written.get("forced", [])
        return test

    @property
    def id(self) -> str:
        """Short, and made of nothing but the test's own values."""
        names = [self.texts[name] for name in self._parameters]
        whole = "-".join("skipped" if name is None else name for name in names)
        if len(whole) <= _LONGEST_ID:
            return whole
        digest = hashlib.sha256(json.dumps(names).encode()).hexdigest()[:8]
        return f"{whole[: _LONGEST_ID - len(digest) - 1]}-{digest}"


@dataclass(frozen=True)
class Stats:
    """The figures of `tcsat solve --stats`."""

    tests: int
    tuples: int
    covered: int
    coverage: float
    complete: bool
    lower_bound: int
    minimal: bool
    strength: int
    tuples_by_size: dict[int, int]
    first_suite: int
    frozen: int
    dead_values: int
    solver_calls: int
    seed: int
    reason: str | None
    cost: int | None = None
    cost_bound: int | None = None


class Table(list[Test]):
    """Tests that can be written in any of the command's formats."""

    #: What the command says on stderr. The summary comes last.
    notes: list[str]
    _listed: Listed | None = None

    def _fill(self, listed: Listed, space: Mapping[str, Values]) -> dict[str, Any]:
        data: dict[str, Any] = json.loads(listed.data())
        self.extend(Test._of(written, space) for written in data["tests"])
        self.notes, self._listed = data["notes"], listed
        return data

    @classmethod
    def _of(cls, listed: Listed, space: Mapping[str, Values]) -> Table:
        table = cls()
        table._fill(listed, space)
        return table

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_listed"}

    def _as_listed(self) -> Listed:
        if self._listed is None:
            raise InputError("only the suite that tcsat returned can do this, not a copy")
        return self._listed

    def dump(self, format: str = "csv", *, template: str | None = None) -> bytes:
        """The tests as they were returned, in one of the command's formats."""
        return self._as_listed().write(format, template)

    def _repr_html_(self) -> str:
        def row(tag: str, cells: Iterable[str | None]) -> str:
            texts = (html.escape(cell or "") for cell in cells)
            return "<tr>" + "".join(f"<{tag}>{text}</{tag}>" for text in texts) + "</tr>"

        def cells(test: Test) -> list[str | None]:
            return [f"~{own}" if name == test.invalid else own for name, own in test.texts.items()]

        head = row("th", self[0].texts if self else [])
        body = "".join(row("td", cells(test)) for test in self[:_MOST_ROWS_SHOWN])
        cut = f"The first {_MOST_ROWS_SHOWN} of " if len(self) > _MOST_ROWS_SHOWN else ""
        summary = html.escape(cut + self.notes[-1])
        return f"<table><thead>{head}</thead><tbody>{body}</tbody></table><p>{summary}</p>"


class Suite(Table):
    """The frozen tests, and then the most useful first."""

    stats: Stats

    @classmethod
    def _of(cls, listed: Listed, space: Mapping[str, Values]) -> Suite:
        suite = cls()
        stats = suite._fill(listed, space)["stats"]
        sizes = {int(size): count for size, count in stats["tuples_by_size"].items()}
        suite.stats = Stats(**{**stats, "tuples_by_size": sizes})
        return suite

    def proof(self) -> dict[str, Any]:
        """The evidence for the lower bound, as `--proof` writes it."""
        proof: dict[str, Any] = json.loads(self._as_listed().proof())
        return proof
