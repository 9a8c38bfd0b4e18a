"""What a Python object is called in rules and in suites."""

from __future__ import annotations

import copyreg
import datetime
import enum
import hashlib
import inspect
import itertools
import numbers
import sys
from collections.abc import Iterable
from pathlib import PurePath
from typing import Any

PRINTED = (str, numbers.Number, datetime.date, datetime.time, datetime.timedelta, PurePath)

# A digest reads this much of an object, which may lead on to all the others of a program.
_MOST_DEPTH = 12
_MOST_PARTS = 20_000


def name_of(value: Any) -> str | None:
    """There is no name where the object's own text could hold an address, or depend on hashing."""
    if isinstance(value, enum.Enum):
        return value.name
    if value is None or isinstance(value, PRINTED) or is_numpy_boolean(value):
        return str(value)
    if isinstance(value, bytes):
        return repr(value)
    if inspect.isclass(value) or inspect.isroutine(value) or inspect.ismodule(value):
        name = getattr(value, "__name__", "<")
        return None if name.startswith("<") else name
    if isinstance(value, (tuple, list)) and all(
        part is None or isinstance(part, (str, int, float)) for part in value
    ):
        return repr(value)
    return None


def is_numpy_boolean(value: Any) -> bool:
    numpy = sys.modules.get("numpy")
    return numpy is not None and isinstance(value, numpy.bool_)


def is_missing(value: Any) -> bool:
    """Whether it is None, or one of the things that pandas turns None into."""
    pandas = sys.modules.get("pandas")
    if value is None or (pandas is not None and (value is pandas.NA or value is pandas.NaT)):
        return True
    return isinstance(value, numbers.Real) and str(value) == "nan"


def digest_of(value: Any) -> str:
    """Eight digits that follow from what the object holds, and so are the same in every run."""
    description = _Describer().describe(value, depth=0)
    return hashlib.sha256(description.encode("utf-8", "backslashreplace")).hexdigest()[:8]


class _Describer:
    def __init__(self) -> None:
        self._parts_left = _MOST_PARTS

    def describe(self, value: Any, depth: int) -> str:
        self._parts_left -= 1
        if value is None or type(value) in (str, bytes, bool, int, float):
            return repr(value)
        if isinstance(value, (*PRINTED, enum.Enum)):
            return f"{type(value).__name__} {name_of(value)!r}"
        if depth > _MOST_DEPTH or self._parts_left < 0:
            return "..."
        parts = itertools.islice(_parts_of(value), self._parts_left)
        described = [self.describe(part, depth + 1) for part in parts]
        if type(value) in (set, frozenset, dict):
            described.sort()
        return f"{type(value).__name__}({', '.join(described)})"


def _parts_of(value: Any) -> Iterable[Any]:
    if type(value) in (list, tuple, set, frozenset):
        return list(value)
    if type(value) is dict:
        return list(value.items())
    if inspect.ismethod(value):
        return [value.__self__, value.__func__]
    if inspect.isfunction(value):
        return _parts_of_function(value)
    if inspect.iscode(value):
        return [value.co_code, value.co_consts, value.co_names]
    if inspect.isclass(value) or inspect.isroutine(value) or inspect.ismodule(value):
        return [getattr(value, name, None) for name in ("__module__", "__qualname__", "__name__")]
    return _pickled_parts(value)


def _parts_of_function(function: Any) -> list[Any]:
    captured = inspect.getclosurevars(function).nonlocals if function.__closure__ else {}
    # Only its code tells one lambda from another.
    is_lambda = function.__name__ == "<lambda>"
    identity = function.__code__ if is_lambda else (function.__module__, function.__qualname__)
    return [identity, function.__defaults__, captured]


def _pickled_parts(value: Any) -> list[Any]:
    """The state that pickle would save, or else the object's attributes."""
    try:
        reduce: Any = copyreg.dispatch_table.get(type(value))
        reduced = reduce(value) if reduce else value.__reduce_ex__(2)
        if isinstance(reduced, str):
            return [reduced]
        arguments, *rest = reduced[1:]
        # The class is left out, as its module's name depends on how the program was started.
        arguments = [argument for argument in arguments if argument is not type(value)]
        state = rest[:1]
        items = rest[1:3]
        return [arguments, *state, *(list(part) for part in items if part is not None)]
    except Exception:  # noqa: BLE001 - an object may refuse pickling in any way.
        return [getattr(value, "__dict__", None)]
