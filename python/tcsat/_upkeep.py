"""Comparing suites and models, and making a model of a table."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence

from . import _native
from ._errors import InputError
from ._model import Model
from ._results import Answer
from ._space import Space
from ._tables import DoubtfulRows, Tests, as_json, renames, suite_json


def diff(
    old: Model | Tests,
    new: Model | Tests,
    *,
    rename: Mapping[str, str] | None = None,
    limit: int = 20,
    format: str | None = None,
    encoding: str | None = None,
    header_row: int | None = None,
    header_column: int | None = None,
    no_header: bool = False,
    doubtful_rows: DoubtfulRows | None = None,
    ignore_sheets: Sequence[str] = (),
) -> Answer:
    """How two suites differ, or two models. It is true where they do not."""
    if isinstance(old, Model) and isinstance(new, Model):
        return Answer(**json.loads(old._design.diff(new._design, renames(rename), limit)))
    if isinstance(old, Model) or isinstance(new, Model):
        raise InputError("a Model is compared with another Model")
    reading = as_json(
        format=format,
        encoding=encoding,
        header_row=header_row,
        header_column=header_column,
        no_header=no_header,
        doubtful_rows=doubtful_rows,
        ignore_sheets=ignore_sheets,
    )
    suites = suite_json(old, Space(), rename=rename), suite_json(new, Space())
    return Answer(**json.loads(_native.diff(*suites, reading, limit)))


def infer(
    suite: Tests,
    *,
    encoding: str | None = None,
    header_row: int | None = None,
    header_column: int | None = None,
    no_header: bool = False,
    doubtful_rows: DoubtfulRows | None = None,
    ignore_sheets: Sequence[str] = (),
) -> str:
    """The text of a first model for a table of tests."""
    reading = as_json(
        encoding=encoding,
        header_row=header_row,
        header_column=header_column,
        no_header=no_header,
        doubtful_rows=doubtful_rows,
        ignore_sheets=ignore_sheets,
    )
    return _native.infer(suite_json(suite, Space()), reading)
