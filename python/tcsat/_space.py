"""Python's objects as the values of a model, each under a name that is the same in every run."""

from __future__ import annotations

import enum
import numbers
import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Union

from ._errors import InputError, warn
from ._names import PRINTED, digest_of, is_missing, name_of

NamedLists = Mapping[str, Iterable[Any]]
Lists = Sequence[Iterable[Any]]
Parameters = Union[NamedLists, Lists]


@dataclass(frozen=True)
class Invalid:
    """Marks a value that the system should refuse. A test holds at most one such."""

    value: Any


@dataclass(frozen=True)
class Named:
    """Gives a value the name by which rules, IDs and saved suites know it."""

    name: str
    value: Any


@dataclass
class Value:
    """One value of a parameter, taken out of its wrappers."""

    object: Any
    #: What rules and IDs call it. It is empty until the value's neighbours are known.
    name: str = ""
    #: What a saved suite holds. It differs from a name that depends on the value's position.
    text: str = ""
    is_invalid: bool = False
    #: The name that `Named` gave it.
    given_name: str | None = None
    #: The marks and the ID that `pytest.param` gave it.
    marks: tuple[Any, ...] = ()
    pytest_id: str | None = None
    #: False where nothing but its position tells it from another value.
    is_recognisable: bool = True


def _is_pytest_param(given: Any) -> bool:
    pytest = sys.modules.get("pytest")
    return pytest is not None and isinstance(given, tuple) and type(given) is type(pytest.param())


def _unwrapped(parameter: str, given: Any) -> Value:
    if isinstance(given, Invalid):
        value = _unwrapped(parameter, given.value)
        value.is_invalid = True
    elif isinstance(given, Named):
        if not isinstance(given.name, str):
            raise InputError(f"`Named` takes a string first, and {given.name!r} is none")
        value = _unwrapped(parameter, given.value)
        value.given_name = given.name
    elif _is_pytest_param(given):
        if len(given.values) != 1:
            raise InputError(f"a `pytest.param` among the values of `{parameter}` holds one value")
        value = _unwrapped(parameter, given.values[0])
        value.marks += tuple(given.marks)
        if isinstance(given.id, str):
            value.pytest_id = given.id
    else:
        value = Value(given)
    return value


def _is_equal(first: Any, second: Any) -> bool:
    """Arrays and the like do not answer with one truth value, and so count as different."""
    try:
        return str(first == second) == "True"
    except (TypeError, ValueError):
        return False


def _is_quantity(value: Any) -> bool:
    return isinstance(value, numbers.Number) and not isinstance(value, bool)


class Values:
    """One parameter's values."""

    def __init__(self, parameter: str, values: Iterable[Any]) -> None:
        if not isinstance(parameter, str):
            raise InputError(f"a parameter's name is a string, and {parameter!r} is not")
        is_list = isinstance(values, Iterable) and not _is_pytest_param(values)
        if isinstance(values, (str, bytes, set, frozenset)) or not is_list:
            kind = type(values).__name__
            raise InputError(f"give the values of `{parameter}` as a list, not as a {kind}")
        self.parameter = parameter
        self.all = [_unwrapped(parameter, given) for given in values]
        self._give_names()
        self._by_text = {text: value for value in self.all for text in (value.name, value.text)}
        if len({value.name for value in self.all}) < len(self.all):
            raise InputError(f"two values of `{parameter}` have the same name")

    def __getitem__(self, name_or_text: str) -> Value:
        return self._by_text[name_or_text]

    @property
    def objects(self) -> list[Any]:
        return [value.object for value in self.all]

    def _give_names(self) -> None:
        stems = [self._stem(value) for value in self.all]
        self._refuse_repeats(stems)
        counts = Counter(stems)
        seen: set[str] = set()
        for position, (stem, value) in enumerate(zip(stems, self.all)):
            if stem is None:
                value.name = f"{self.parameter}{position}"
            elif counts[stem] > 1 and isinstance(value.object, str):
                value.name = repr(value.object)
            else:
                value.name = f"{stem}_{position}" if stem in seen else stem
                seen.add(stem)
            value.text = value.name
        self._give_lasting_texts(stems)

    @staticmethod
    def _stem(value: Value) -> str | None:
        """The name that it has where no other value has the same."""
        names = (value.given_name, name_of(value.object), value.pytest_id)
        return next((name for name in names if name is not None), None)

    def _refuse_repeats(self, stems: list[str | None]) -> None:
        counts = Counter(stems)
        counts_by_type = Counter(zip(stems, map(type, self.objects)))
        for stem, value in zip(stems, self.all):
            is_given_twice = value.given_name is not None and counts[stem] > 1
            is_printed_twice = counts_by_type[stem, type(value.object)] > 1
            if is_given_twice or (is_printed_twice and isinstance(value.object, PRINTED)):
                raise InputError(f"`{self.parameter}` has `{stem}` twice")

    def _give_lasting_texts(self, stems: list[str | None]) -> None:
        """A name that counts positions would lead to another object once the list has changed."""
        objects = [
            (stem, value)
            for stem, value in zip(stems, self.all)
            if isinstance(value.object, enum.Enum)
            or not isinstance(value.object, (str, numbers.Number))
        ]
        namesakes = Counter(stem for stem, _ in objects)
        positional = [(stem, value) for stem, value in objects if not stem or namesakes[stem] > 1]
        for stem, value in positional:
            value.text = f"{stem or self.parameter}-{digest_of(value.object)}"
        counts = Counter(value.text for _, value in positional)
        for _, value in positional:
            if counts[value.text] > 1:
                value.text = f"{value.name}-unnamed"
                value.is_recognisable = False

    def check_saved_texts(self, texts: set[str]) -> None:
        """Makes sure that the cells of a saved suite lead to the objects that they were saved for."""
        advice = "name the values with `tcsat.Named`"
        self._refuse_contested_texts(texts, advice)
        by_position = []
        for value in self.all:
            if not value.is_recognisable and value.text in texts:
                raise InputError(
                    f"only its position tells `{self.parameter}[{value.name}]` from another value, "
                    f"so a saved suite cannot say which it holds; {advice}"
                )
            if value.text != value.name and value.name in texts:
                by_position.append(value)
        for value in by_position:
            namesakes = [other for other in by_position if self._stem(other) == value.name]
            if len(namesakes) == 1:
                raise InputError(
                    f"the suite's `{self.parameter}[{value.name}]` could be any of the values "
                    f"with that name; {advice}"
                )
        if by_position:
            warn(
                f"the suite knows the values of `{self.parameter}` only by position, which is "
                f"right only if their list is unchanged; {advice}"
            )

    def _refuse_contested_texts(self, texts: set[str], advice: str) -> None:
        """Values that print alike, such as 1 and "1", take each other's names as the list changes."""
        namesakes: dict[str | None, list[Value]] = {}
        for value in self.all:
            if value.text == value.name:
                namesakes.setdefault(self._stem(value), []).append(value)
        for stem, values in namesakes.items():
            strings = [value for value in values if isinstance(value.object, str)]
            # A suite that holds the quoted string was saved while both values were there.
            is_settled = len(values) - len(strings) == 1 and all(
                string.text in texts for string in strings
            )
            if len(values) > 1 and stem in texts and not is_settled:
                raise InputError(
                    f"the suite's `{self.parameter}[{stem}]` could be any of the values "
                    f"that print so; {advice}"
                )

    def text_of(self, cell: Any) -> str | None:
        """The text of someone's cell, which may have been through pandas. None is empty."""
        for value in self.all:
            if value.object is cell:
                return value.text
        if is_missing(cell):
            return self._text_of_missing(cell)
        equal = [value for value in self.all if _is_equal(value.object, cell)]
        for value in equal:
            if type(value.object) is type(cell):
                return value.text
        # A column of a data frame may turn 1 into 1.0, and a date into a timestamp.
        converted = [value for value in equal if _is_quantity(value.object) == _is_quantity(cell)]
        if len(converted) == 1:
            return converted[0].text
        return name_of(cell) or f"{self.parameter}-{digest_of(cell)}"

    def _text_of_missing(self, cell: Any) -> str | None:
        missing = [value for value in self.all if is_missing(value.object)]
        if len(missing) > 1 and cell is not None:
            names = " or ".join(value.name for value in missing)
            raise InputError(f"{cell!r} in the column `{self.parameter}` could be {names}")
        # None itself is an empty cell where it is no value.
        return missing[0].text if missing and cell is not None else None


class Space(dict[str, Values]):
    """The parameters of a model that was made of objects. A model from a file has an empty one."""

    #: Whether they came as a list of lists, so that each test is a list too.
    is_positional = False

    @classmethod
    def of(cls, source: Parameters) -> Space:
        if isinstance(source, Mapping):
            return cls({name: Values(name, values) for name, values in source.items()})
        if source and all(_is_item(entry) for entry in source):
            raise InputError("these look like names with their values; pass them to `dict` first")
        space = cls.of({f"p{position}": values for position, values in enumerate(source)})
        space.is_positional = True
        return space


def _is_item(entry: Any) -> bool:
    is_pair = isinstance(entry, (tuple, list)) and len(entry) == 2
    return is_pair and isinstance(entry[0], str) and isinstance(entry[1], (tuple, list, range))
