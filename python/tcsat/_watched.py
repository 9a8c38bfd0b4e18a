"""Rows that note which of their values a rule reads."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any


class Reads:
    """What has been read of one test."""

    def __init__(self, test: Mapping[str, Any], parameters: Sequence[str]) -> None:
        self._test = test
        self.parameters = parameters
        self.values: dict[str, Any] = {}
        #: The keys that were asked for, and name no parameter.
        self.unknown: list[object] = []

    def by_name(self, parameter: str) -> Any:
        if parameter not in self._test:
            self.unknown.append(parameter)
        self.values[parameter] = self._test[parameter]
        return self.values[parameter]

    def by_position(self, position: int | slice) -> Any:
        if isinstance(position, slice):
            return [self.by_name(parameter) for parameter in self.parameters[position]]
        return self.by_name(self.parameters[position])


class WatchedMapping(Mapping[str, Any]):
    """It also takes positions, as the filters of allpairspy use those."""

    def __init__(self, reads: Reads) -> None:
        self._reads = reads

    def __getitem__(self, key: str | int | slice) -> Any:
        if isinstance(key, (int, slice)):
            return self._reads.by_position(key)
        return self._reads.by_name(key)

    def __iter__(self) -> Iterator[str]:
        return iter(self._reads.parameters)

    def __len__(self) -> int:
        return len(self._reads.parameters)


class WatchedList(Sequence[Any]):
    def __init__(self, reads: Reads) -> None:
        self._reads = reads

    def __getitem__(self, position: int | slice) -> Any:
        return self._reads.by_position(position)

    def __len__(self) -> int:
        return len(self._reads.parameters)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, (list, tuple)) and list(self) == list(other)
