"""Suites on their way to the native module."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, Union

from ._errors import InputError
from ._names import is_missing, name_of
from ._space import Space
from ._suite import Row

Path = Union[str, "os.PathLike[str]"]
Tests = Union[Path, Iterable[Mapping[Any, Any]], Iterable[Sequence[Any]]]
DoubtfulRows = Literal["skip", "keep"]


def as_json(**options: object) -> str:
    return json.dumps(options)


def is_path(source: object) -> bool:
    return isinstance(source, (str, os.PathLike))


def _cells(test: object, space: Space) -> dict[str, Any]:
    """Maps each column's name to its cell. Lists, and data frames of lists, go by position."""
    if isinstance(test, Row):
        test = {**test.texts, **dict(zip(test._parameters, test))}
    elif space.is_positional and isinstance(test, (list, tuple)):
        if len(test) != len(space):
            raise InputError(f"a test has {len(space)} values, and {test!r} has not")
        test = dict(zip(space, test))
    if not isinstance(test, Mapping):
        raise InputError(f"a test is a mapping, and {test!r} is not")
    if not space.is_positional:
        return dict(test)
    names = dict(enumerate(space))
    return {str(names.get(column, column)): cell for column, cell in test.items()}


def _text(column: str, cell: Any, space: Space) -> str | None:
    if column in space:
        return space[column].text_of(cell)
    return None if is_missing(cell) else name_of(cell) or str(cell)


def renames(rename: Mapping[str, str] | None) -> list[str]:
    return [f"{old}={new}" for old, new in (rename or {}).items()]


def suite_json(
    tests: Tests,
    space: Space,
    reading: Mapping[str, object] | None = None,
    rename: Mapping[str, str] | None = None,
    removed: Sequence[str] = (),
) -> str:
    path = None
    rows = []
    if isinstance(tests, (str, os.PathLike)):
        path = os.fspath(tests)
    else:
        # Going through a data frame would give the names of its columns.
        to_dict = getattr(tests, "to_dict", None) if hasattr(tests, "columns") else None
        for test in to_dict("records") if to_dict else tests:
            cells = _cells(test, space).items()
            rows.append({"values": {column: _text(column, cell, space) for column, cell in cells}})
    return as_json(
        path=path,
        text=as_json(version=1, tests=rows),
        reading=reading or {},
        rename=renames(rename),
        removed=removed,
    )
