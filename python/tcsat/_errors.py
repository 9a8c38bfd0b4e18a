"""Exceptions, and what they carry."""

from __future__ import annotations

import inspect
import json
import warnings
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Rule:
    """A line of a model. A function's text is its name, or the source of a lambda."""

    line: int
    text: str
    copy: str | None = None
    name: str | None = None


@dataclass(frozen=True)
class Diagnostic:
    message: str
    help: str | None = None
    file: str | None = None
    line: int | None = None
    column: int | None = None


class ModelWarning(UserWarning):
    """Something in a model or a suite is probably not what was meant."""


def warn(message: str) -> None:
    """The warning points at the caller's own line, however deep in the package it arises."""
    frame = inspect.currentframe()
    level = 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        level += 1
    warnings.warn(message, ModelWarning, stacklevel=level)


class Error(Exception):
    """The base of tcsat's exceptions."""


class InputError(Error, ValueError):
    """A model, a suite or an option is at fault."""

    def __init__(self, message: str, diagnostics: Sequence[Diagnostic] = ()) -> None:
        super().__init__(message)
        self.diagnostics = list(diagnostics) or [Diagnostic(message)]

    @classmethod
    def _of_json(cls, message: str, details: str) -> InputError:
        return cls(message, [Diagnostic(**fields) for fields in json.loads(details)])


class NoResultError(Error):
    """The `rules` clash, or a forced interaction cannot hold. See also `UndecidedError`."""

    def __init__(self, message: str, rules: Sequence[Rule] = ()) -> None:
        super().__init__(message)
        self.rules = list(rules)

    @classmethod
    def _of_json(cls, message: str, details: str) -> NoResultError:
        return cls(message, [Rule(**fields) for fields in json.loads(details)])


class UndecidedError(NoResultError):
    """The time ran out, or the solver gave up on the `rules`. There may well be a result."""
