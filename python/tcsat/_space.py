"""Python's objects as the values of a model, each under a name that is the same in every run."""

from __future__ import annotations

import datetime
import enum
import inspect
import numbers
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from ._errors import InputError

Space = Mapping[str, Iterable[Any]]

_PRINTED = (str, numbers.Number, datetime.date, datetime.time, datetime.timedelta, PurePath)


@dataclass(frozen=True)
class Invalid:
    """Marks a value that the system should refuse. A test holds at most one such."""

    value: Any


def name_of(value: Any) -> str | None:
    """None where the object's own text could hold an address, or depend on hashing."""
    if isinstance(value, enum.Enum):
        return value.name
    if value is None or isinstance(value, _PRINTED):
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


class Values:
    """One parameter's objects, by name."""

    def __init__(self, parameter: str, values: Iterable[Any]) -> None:
        if not isinstance(parameter, str):
            raise InputError(f"a parameter's name is a string, and {parameter!r} is not")
        if isinstance(values, (str, bytes, set, frozenset)) or not isinstance(values, Iterable):
            kind = type(values).__name__
            raise InputError(f"give the values of `{parameter}` as a list, not as a {kind}")
        given = list(values)
        self.parameter = parameter
        self.invalid = [isinstance(own, Invalid) for own in given]
        objects = [own.value if isinstance(own, Invalid) else own for own in given]
        self.objects = dict(zip(self._names(objects), objects))
        if len(self.objects) < len(objects):
            raise InputError(f"two values of `{parameter}` have the same name")

    def _names(self, objects: list[Any]) -> list[str]:
        names = [name_of(own) for own in objects]
        counts, seen = Counter(names), set()
        for position, (name, own) in enumerate(zip(names, objects)):
            if name is not None and isinstance(own, _PRINTED) and (type(own), name) in seen:
                raise InputError(f"`{self.parameter}` has `{name}` twice")
            seen.add((type(own), name))
            if name is None:
                names[position] = f"{self.parameter}{position}"
            elif counts[name] > 1 and isinstance(own, str):
                names[position] = repr(own)
            elif counts[name] > 1 and name in names[:position]:
                names[position] = f"{name}_{position}"
        return [str(name) for name in names]

    def name(self, value: Any) -> str | None:
        """For a value in someone's suite. None is an empty cell."""
        for name, own in self.objects.items():
            if own is value:
                return name
        for name, own in self.objects.items():
            if type(own) is type(value) and (own == value) is True:
                return name
        return None if value is None else name_of(value) or repr(value)
